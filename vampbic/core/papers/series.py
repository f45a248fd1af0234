"""A recording's frames as the papers' methods see them."""

from collections.abc import Callable, Sequence

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.changes import Changes
from vampbic.core.stats import gaussian
from vampbic.core.stats.calibration import correlation_time, standardised

Distance = Callable[[Floats, Floats, float], Floats]
Cut = tuple[int, float]  # A frame, and the λ at which its ΔBIC would be zero.
BATCH = 2048


class Series:
    """Standardised frames, with ΔBIC's penalty multiplied by τ if `scaled`."""

    def __init__(self, frames: Frames, hop: float, ridge: float, scaled: bool) -> None:
        self.frames, self.hop, self.ridge = standardised(frames), hop, ridge
        self.tau = correlation_time(self.frames, hop) if scaled else 1.0

    def __len__(self) -> int:
        return len(self.frames)

    def count(self, seconds: float) -> int:
        """Frames in a duration: at least one."""
        return max(1, round(seconds / self.hop))

    def price(self, frames: int) -> float:
        """The penalty at λ = 1 for a change among so many frames."""
        return self.tau * gaussian.penalty(self.frames.shape[1], frames)

    def best_cut(self, start: int, candidates: range, stop: int) -> Cut:
        """The candidate with the greatest ΔBIC in a window, which doesn't depend on λ."""
        if not candidates:
            return start, -np.inf
        edges = np.arange(-1, len(candidates) + 1) * candidates.step + candidates.start
        edges[0], edges[-1] = start, stop
        gains = gaussian.split_gains(self.frames, edges, self.ridge)
        best = int(gains.argmax())
        return candidates[best], float(gains[best]) / self.price(stop - start)

    def changes(self, cuts: Sequence[Cut], penalty: float, window: float) -> Changes:
        """Cuts as a result, with the ΔBIC between adjacent windows as its curve."""
        step = self.count(0.1)
        width = max(1, self.count(window) // step)
        gains = adjacent_distances(self.frames, step, width, gaussian.glr, self.ridge)
        return Changes(*rated(cuts, penalty), gains - penalty * self.price(2 * width * step), step)


def rated(cuts: Sequence[Cut], penalty: float) -> tuple[Indices, Floats]:
    """Frames, and as confidences the share of each GLR that the penalty leaves."""
    frames, strengths = np.array(cuts).reshape(-1, 2).T
    return frames.astype(np.int64), 1 - penalty / np.maximum(strengths, penalty)


def adjacent_distances(
    frames: Frames, step: int, width: int, distance: Distance, ridge: float
) -> Floats:
    """At every `step`th frame, the distance between the `width` steps before it and after it.

    It is 0 where a window doesn't fit.
    """
    steps = len(frames) // step
    curve = np.zeros(steps + 1)
    for first in range(width, steps - width + 1, BATCH):
        last = min(first + BATCH, steps - width + 1)
        edges = np.arange(first - width, last + width) * step
        sums = gaussian.running(gaussian.statistics(frames, edges))
        windows = sums[width:] - sums[:-width]
        curve[first:last] = distance(windows[:-width], windows[width:], ridge)
    return curve
