"""What the papers' methods share: a recording's frames, and ΔBIC within a window of them.

All of them cut where ΔBIC = GLR − λ·τ·P is positive. GLR is the log-likelihood that two Gaussians
gain over one, P is BIC's penalty for the second, λ is its weight, and τ the number of frames that
make one independent observation. Parameters are in seconds, and positions in frames.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.base.streams import FrameGrid, Stream
from vampbic.core.changes import Changes
from vampbic.core.stats import gaussian
from vampbic.core.stats.calibration import correlation_time, standardised
from vampbic.core.stats.distances import adjacent_distances

CURVE_STEP = 0.1  # Seconds.
CURVE_WINDOW = 2.0  # Seconds, for the methods that have no fixed window of their own.


class Cut(NamedTuple):
    frame: int
    strength: float  # The λ at which its ΔBIC would be zero.


class Window(NamedTuple):
    """The frames from `start` to `stop`, and those among them at which a cut is tried."""

    start: int
    candidates: range
    stop: int


@dataclass(frozen=True)
class Series:
    """Standardised frames. `ridge` is added to each variance."""

    frames: Frames
    grid: FrameGrid
    ridge: float
    tau: float

    def __len__(self) -> int:
        return len(self.frames)

    def bic_penalty(self, frames: int) -> float:
        """τ·P, for a change among so many frames."""
        return self.tau * gaussian.bic_penalty(self.frames.shape[1], frames)

    def best_cut(self, window: Window) -> Cut:
        """The candidate with the greatest ΔBIC, which doesn't depend on λ."""
        start, candidates, stop = window
        if not candidates:
            return Cut(start, -np.inf)
        edges = np.arange(-1, len(candidates) + 1) * candidates.step + candidates.start
        edges[0], edges[-1] = start, stop
        gains = gaussian.split_gains(self.frames, edges, self.ridge)
        best = int(gains.argmax())
        return Cut(candidates[best], float(gains[best]) / self.bic_penalty(stop - start))

    def changes(self, cuts: Sequence[Cut], penalty: float, window: float = CURVE_WINDOW) -> Changes:
        """Cuts as a result, with the ΔBIC between adjacent windows as its curve."""
        step = self.grid.count(CURVE_STEP)
        width = max(1, self.grid.count(window) // step)
        gains = adjacent_distances(self.frames, step, width, gaussian.glr, self.ridge)
        curve = gains - penalty * self.bic_penalty(2 * width * step)
        return Changes(self.grid, *with_confidences(cuts, penalty), curve, step)


def with_confidences(cuts: Sequence[Cut], penalty: float) -> tuple[Indices, Floats]:
    """Frames, and as confidences the share of each GLR that the penalty leaves."""
    frames, strengths = np.array(cuts).reshape(-1, 2).T
    return frames.astype(np.int64), 1 - penalty / np.maximum(strengths, penalty)


@dataclass(frozen=True, kw_only=True)
class PaperMethod(ABC):
    """Unless `scaled`, τ is 1, as the papers have it."""

    ridge: float
    scaled: bool

    def find_changes(self, stream: Stream) -> Changes:
        frames = standardised(stream.frames)
        tau = correlation_time(frames, stream.grid.hop) if self.scaled else 1.0
        return self.search(Series(frames, stream.grid, self.ridge, tau))

    @abstractmethod
    def search(self, series: Series) -> Changes: ...
