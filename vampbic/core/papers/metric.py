"""The metric methods: significant peaks in the distance between two adjacent windows."""

from dataclasses import dataclass

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.changes import Changes
from vampbic.core.papers.series import PaperMethod, Series
from vampbic.core.stats.distances import DISTANCES, adjacent_distances

LEAST_SPREAD = 1e-3  # A curve that is flatter than this has only rounding noise.


@dataclass(frozen=True, kw_only=True)
class Metric(PaperMethod):
    """A peak counts if it stands `alpha` standard deviations above the minima on both sides."""

    distance: str
    alpha: float
    window: float
    smoothing: float
    step: float

    def search(self, series: Series) -> Changes:
        stride = series.grid.count(self.step)
        width = max(1, series.grid.count(self.window) // stride)
        distance = DISTANCES[self.distance]
        curve = adjacent_distances(series.frames, stride, width, distance, series.ridge)
        inner = curve[width : len(curve) - width]  # Where both windows fit.
        if len(inner) < 3:
            return Changes(series.grid, np.zeros(0, np.int64), np.zeros(0), curve, stride)
        inner[:] = _smoothed(inner, reach=round(self.smoothing / self.step / 2))
        peaks, heights = peak_heights(inner)
        threshold = self.alpha * max(float(inner.std()), LEAST_SPREAD)
        kept = heights > threshold
        confidences = 1 - threshold / heights[kept]
        return Changes(series.grid, (peaks[kept] + width) * stride, confidences, curve, stride)


def _smoothed(curve: Floats, reach: int) -> Floats:
    taper = np.hanning(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(curve, reach, mode="edge"), taper / taper.sum(), "valid")


def peak_heights(curve: Floats) -> tuple[Indices, Floats]:
    """Each local maximum, and how far it stands above the higher of its neighbouring minima."""
    rising = np.diff(curve) > 0
    turns = np.r_[0, np.flatnonzero(rising[1:] != rising[:-1]) + 1, len(curve) - 1]
    heights = curve[turns[1:-1]] - np.maximum(curve[turns[:-2]], curve[turns[2:]])
    return turns[1:-1][heights > 0], heights[heights > 0]
