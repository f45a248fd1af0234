"""Samples in, streams of frames out: the only place that knows Essentia or a model's file."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

import numpy as np

from vampbic.audio.blocks import Block
from vampbic.base.arrays import Frames
from vampbic.base.streams import RATE, FrameGrid, Stream, StreamSpec
from vampbic.features import cepstra, chroma, plp
from vampbic.features.activity import Activity
from vampbic.features.chunks import Chunk, Inputs, chunks_of
from vampbic.features.network import Network
from vampbic.features.spectra import Input

AHEAD = 8  # Chunks by which the reading may lead the slowest extractor.


class Extractor(Protocol):
    """Computes one stream. It is made from its `StreamSpec`, and used for one recording."""

    @property
    def input(self) -> Input | None:
        """Which spectra it reads and how they are prepared, or None if it reads samples."""

    def push(self, data: Any, /) -> None:
        """Take what its preparation gave next, or the next samples (channels, time) at 16 kHz.

        They are never empty, and there may be none at all.
        """

    def finish(self) -> Frames:
        """Called once, after the last samples. Gives a frame for each whole hop."""


EXTRACTORS: dict[str, Callable[[StreamSpec], Extractor]] = {
    "voice": cepstra.voice,
    "mfcc": cepstra.mfcc,
    "mel": cepstra.mel,
    "plp": plp.plp,
    "rasta-plp": plp.rasta_plp,
    "chroma": chroma.chroma,
    "network": Network,
    "activity": Activity,
}


@dataclass(frozen=True)
class Recording:
    """What is kept of some audio: its streams, and what was wrong with it."""

    streams: Mapping[StreamSpec, Stream]
    duration: float
    sample_rate: int
    warnings: tuple[str, ...] = ()


def extract(
    blocks: Iterable[Block], specs: Iterable[StreamSpec], channel: int = 0, padding: float = 0.0
) -> Recording:
    """Compute all the streams in one pass over the audio.

    `channel` counts from 1, and 0 hears them all. Up to `padding` seconds of the zeros at the end
    are taken not to be the recording's, since a host fills its last block with them.
    """
    return extract_from(partial(chunks_of, blocks, channel), specs, padding)


def extract_from(
    read: Callable[[Inputs], Generator[Chunk]], specs: Iterable[StreamSpec], padding: float = 0.0
) -> Recording:
    """The same, from chunks. `read` is told what they must hold."""
    extractors = _extractors(specs)
    with closing(read({extractor.input for extractor in extractors.values()})) as chunks:
        last = _feed(list(extractors.values()), chunks)
    duration = min(max(last.stop, last.duration - padding), last.duration)
    streams = {}
    for spec, extractor in extractors.items():
        frames = _with_derivatives(extractor.finish(), spec.derivatives)
        stream = Stream(frames, FrameGrid(last.start, spec.hop_samples / RATE))
        streams[spec] = _padded(stream, duration) if spec.padded else stream
    return Recording(streams, duration, last.sample_rate)


def _extractors(specs: Iterable[StreamSpec]) -> dict[StreamSpec, Extractor]:
    """pyannote's model comes last, since it listens only where our own network hears speech."""
    made: dict[StreamSpec, Extractor] = {}
    for spec in sorted(set(specs), key=lambda spec: spec.features == "activity"):
        made[spec] = extractor = EXTRACTORS[spec.features](spec)
        if isinstance(extractor, Activity):
            networks = (
                e for s, e in made.items() if s.model == "network" and isinstance(e, Network)
            )
            extractor.guide = next(networks, None)
    return made


def _feed(extractors: list[Extractor], chunks: Iterable[Chunk]) -> Chunk:
    """Each extractor works in a thread of its own. Gives the last chunk."""
    pending = deque[Future[None]]()
    with ExitStack() as stack:
        threads = [stack.enter_context(ThreadPoolExecutor(1)) for _ in extractors]
        for chunk in chunks:
            for extractor, thread in zip(extractors, threads, strict=True):
                if (data := chunk.data[extractor.input]) is not None:
                    pending.append(thread.submit(extractor.push, data))
            while len(pending) > AHEAD * len(extractors):
                pending.popleft().result()
        for push in pending:
            push.result()
    return chunk


def _with_derivatives(frames: Frames, order: int) -> Frames:
    """Append the slope of a line through five frames, then the slope of that."""
    if not order or not len(frames):
        return frames
    parts = [frames]
    for _ in range(order):
        x = np.pad(parts[-1], ((2, 2), (0, 0)), mode="edge")
        parts.append((x[3:-1] - x[1:-3] + 2 * (x[4:] - x[:-4])) / 10)
    return np.hstack(parts)


def _padded(stream: Stream, duration: float) -> Stream:
    """The stream from 0 to `duration`, on the same grid, with NaN where it had no frames."""
    start, hop = stream.grid.origin, stream.grid.hop
    lead = int(start / hop + 1e-6)
    grid = replace(stream.grid, origin=max(0.0, start - lead * hop))
    count = max(1, int((duration - grid.origin) / hop + 1e-6))
    frames = stream.frames[: count - lead]
    if len(frames) < count:
        ends = (min(lead, count), max(0, count - lead - len(frames)))
        frames = np.pad(frames, (ends, (0, 0)), constant_values=np.nan)
    return Stream(frames, grid)
