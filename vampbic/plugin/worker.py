"""The process that a host's bridge starts: audio in and marks out."""

import os
import socket
import struct
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from vampbic.errors import VampbicError, describe
from vampbic.methods import METHODS
from vampbic.plugin import descriptors
from vampbic.processes import children
from vampbic.processes.memory import economise
from vampbic.processes.threads import ahead
from vampbic.segmentation import Segmentation, label_numbers

REQUEST = struct.Struct("=f3I32f")  # These two mirror bridge.c.
MARK = struct.Struct("=2q2IfI")
READ = 1 << 22  # Bytes at a time: each read has to win the interpreter lock back from Essentia.


class Bridge:
    """The connection, which carries a heartbeat so that the bridge can tell busy from hung."""

    outgoing: IO[bytes]
    receive: Callable[[int], bytes]

    def __init__(self) -> None:
        if sys.platform == "win32":
            incoming, self.outgoing = children.own_standard_streams()
            self.receive = incoming.read
        else:
            os.closerange(3, 1 << 16)  # A host may wait for its own pipes to close.
            children.exit_with_parent(os.getppid())
            connection = socket.socket(fileno=0)
            self.outgoing = connection.makefile("wb")
            self.receive = lambda size: connection.recv(size, socket.MSG_WAITALL)
        self.lock = threading.Lock()
        threading.Thread(target=self._beat, daemon=True).start()

    def send(self, kind: bytes, body: bytes = b"") -> None:
        self._write(kind + struct.pack("=I", len(body)) + body)

    def read(self, size: int) -> bytes:
        """Fewer bytes only at the end."""
        data = b""
        while len(data) < size and (more := self.receive(size - len(data))):
            data += more
        return data

    def chunks(self, size: int) -> Iterator[bytes]:
        """Read ahead, so that the host decodes while frames are computed."""
        return ahead(iter(partial(self.read, size), b""), 4)

    def _beat(self) -> None:
        while True:
            self._write(b".")
            time.sleep(0.5)

    def _write(self, data: bytes) -> None:
        try:
            with self.lock:
                self.outgoing.write(data)
                self.outgoing.flush()
        except OSError:
            os._exit(1)  # The host has gone.


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ["HF_HUB_OFFLINE"] = "1"  # A host never waits on a download.
    economise()
    bridge = Bridge()
    try:
        bridge.send(b"R", serve(bridge, *sys.argv[1:]))
    except Exception as error:
        bridge.send(b"E", describe(error).encode(errors="replace"))
    os._exit(0)


def serve(bridge: Bridge, name: str, signature: str, model: str = "") -> bytes:
    method = METHODS.get(name)
    if not method or signature != descriptors.signature(method):
        raise VampbicError("the plugin is out of date. Run: vampbic plugin install")
    rate, channels, step, block, *values = REQUEST.unpack(bridge.read(REQUEST.size))
    offered = zip(descriptors.offered(method), values, strict=False)
    chosen = {p.name: descriptors.from_host(p, value) for p, value in offered}
    if method.needs_model:
        chosen["model"] = model
    settings = method.settings({k: value for k, value in chosen.items() if value is not None})

    import numpy as np

    from vampbic.audio.blocks import BLOCK_SIZE, Block
    from vampbic.base.limits import check_audio
    from vampbic.pipeline import segment_blocks

    def blocks() -> Iterator[Block]:
        for data in bridge.chunks(READ // (4 * channels) * 4 * channels):
            samples = np.frombuffer(data, np.float32, len(data) // (4 * channels) * channels)
            samples = samples.reshape(-1, channels).T
            for start in range(0, samples.shape[1], BLOCK_SIZE):
                yield Block(samples[:, start : start + BLOCK_SIZE], round(rate))

    check_audio(rate, channels, 0)
    bridge.send(b"R")
    result = segment_blocks(blocks(), method, settings, padding=block / rate)
    # A step longer than the block skips audio, and a host's rate needn't be whole.
    return b"".join(_marks(result, max(1, step / block) * round(rate) / rate))


def _marks(result: Segmentation, stretch: float) -> Iterator[bytes]:
    import numpy as np

    def mark(output: int, start: float, end: float, value: float, label: str) -> bytes:
        first, last = round(start * 1e9), round(end * 1e9)
        return (
            MARK.pack(first, last - first, output, len(label) + 1, value, 0)
            + label.encode()
            + b"\0"
        )

    numbers = label_numbers(result)
    for part in result if result.sample_rate else ():
        start, end = part.start * stretch, part.end * stretch
        yield mark(0, start, end, numbers[part.label], part.label)
        if start:
            yield mark(1, start, start, 0, part.label)
    if result.curve.values:
        times = np.arange(0, result.duration * stretch, 1 / descriptors.CURVE_RATE)
        values = np.interp(times / stretch, result.curve.times, result.curve.values)
        yield from (mark(2, t, t, v, "") for t, v in zip(times, values, strict=True))
