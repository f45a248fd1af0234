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

from vampbic import children
from vampbic.audio import Block, read_blocks
from vampbic.errors import AudioError, describe

AHEAD = 64  # Blocks.


def prefetched_blocks(path: Path) -> Generator[Block]:
    """The same blocks as `read_blocks`."""
    with children.running("vampbic.prefetch", os.fspath(path)) as child:
        try:
            while isinstance(item := children.receive(child), Block):
                yield item
        except (EOFError, pickle.UnpicklingError):
            item = "the decoder crashed"
    if item is not None:
        raise AudioError(item)


def main() -> None:
    ready: queue.Queue[Block | str | None] = queue.Queue(AHEAD)

    def decode() -> None:
        try:
            for block in read_blocks(Path(sys.argv[1])):
                ready.put(block)
            ready.put(None)
        except Exception as error:
            ready.put(describe(error))

    parent = children.Parent()
    threading.Thread(target=decode, daemon=True).start()
    while isinstance(item := ready.get(), Block):
        parent.send(item)
    parent.send(item)
