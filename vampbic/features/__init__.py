"""Blocks in, frames out: the only place that imports Essentia."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vampbic.audio.blocks import Block
from vampbic.audio.signal import RATE, Signal
from vampbic.base.arrays import Frames, Samples
from vampbic.features import cepstra, chroma, plp
from vampbic.features.activity import Activity
from vampbic.features.spectra import NO_LEVEL
from vampbic.methods import Extraction


class Extractor(Protocol):
    def push(self, samples: Samples) -> None: ...
    def finish(self) -> Frames: ...


EXTRACTORS: dict[str, Callable[[Extraction], Extractor]] = {
    "voice": cepstra.voice,
    "mfcc": cepstra.mfcc,
    "mel": cepstra.mel,
    "plp": plp.plp,
    "rasta-plp": plp.rasta_plp,
    "chroma": chroma.chroma,
    "activity": Activity,
}


@dataclass(frozen=True)
class Recording:
    """The frames of the audio from `start` to `stop`, outside which every sample is zero."""

    frames: dict[Extraction, Frames]
    start: float
    stop: float
    duration: float
    sample_rate: int
    warnings: tuple[str, ...] = ()

    @staticmethod
    def hop(kind: Extraction) -> float:
        """The hop as whole samples allow it."""
        return round(kind.hop * RATE) / RATE

    def whole(self, kinds: list[Extraction]) -> tuple[float, list[Frames]]:
        """Frames of one hop that cover the zeros too, and the time of the first."""
        hop = self.hop(kinds[0])
        lead = int(self.start / hop + 1e-6)
        origin = max(0.0, self.start - lead * hop)
        count = max(1, int((self.duration - origin) / hop + 1e-6))
        padded = []
        for kind in kinds:
            frames = self.frames[kind][: count - lead]
            if len(frames) < count:
                ends = (min(lead, count), max(0, count - lead - len(frames)))
                frames = np.pad(frames, (ends, (0, 0)), constant_values=NO_LEVEL)
            padded.append(frames)
        return origin, padded


def extract(blocks: Iterable[Block], wanted: Iterable[Extraction], channel: int = 0) -> Recording:
    """Compute all the wanted kinds of frames in one pass over the audio."""
    extractors = {w: EXTRACTORS[w.kind](w) for w in set(wanted)}
    signal = Signal(blocks, channel)
    for samples in signal:
        for extractor in extractors.values():
            extractor.push(samples)
    frames = {w: _with_derivatives(e.finish(), w.derivatives) for w, e in extractors.items()}
    return Recording(frames, signal.start, signal.stop, signal.duration, signal.first_rate)


def _with_derivatives(frames: Frames, order: int) -> Frames:
    """Append the slope of a line through five frames, then the slope of that."""
    if not order or not len(frames):
        return frames
    parts = [frames]
    for _ in range(order):
        x = np.pad(parts[-1], ((2, 2), (0, 0)), mode="edge")
        parts.append((x[3:-1] - x[1:-3] + 2 * (x[4:] - x[:-4])) / 10)
    return np.hstack(parts)
