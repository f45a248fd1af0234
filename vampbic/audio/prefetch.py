"""Decoding in a child process, while this one computes frames.

A thread wouldn't do: Essentia holds the interpreter lock, and FFmpeg wants it back at each packet.
"""

import os
import pickle
import queue
import sys
import threading
from collections.abc import Generator
from pathlib import Path

from vampbic.audio.blocks import Block
from vampbic.audio.decoding import Warn, read_blocks
from vampbic.base.paths import UserPath
from vampbic.errors import AudioError, describe
from vampbic.processes import children

AHEAD = 64  # Blocks.

# A block, a warning, the error that ended the decoding, or None at the end of the file.
Message = Block | str | AudioError | None


def prefetched_blocks(path: Path, track: int = 0, warn: Warn = lambda _: None) -> Generator[Block]:
    """The same blocks and warnings as `read_blocks`."""
    with children.running(__name__, os.fspath(path), str(track)) as child:
        children.enlarge_output_pipe(child)
        try:
            while (message := children.receive(child)) is not None:
                if isinstance(message, Block):
                    yield message
                elif isinstance(message, str):
                    warn(message)
                else:
                    raise message
        except (EOFError, pickle.UnpicklingError):
            raise AudioError("the decoder crashed") from None


def main() -> None:
    ready: queue.Queue[Message] = queue.Queue(AHEAD)

    def decode() -> None:
        try:
            for block in read_blocks(UserPath(sys.argv[1]), int(sys.argv[2]), ready.put):
                ready.put(block)
        except Exception as error:
            ready.put(AudioError(describe(error)))
        ready.put(None)

    parent = children.Parent()
    threading.Thread(target=decode, daemon=True).start()
    while (message := ready.get()) is not None:
        parent.send(message)
    parent.send(None)
