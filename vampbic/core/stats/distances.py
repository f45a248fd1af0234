"""Distances between Gaussians, each given as rows of statistics, and curves of them over time."""

from collections.abc import Callable

import numpy as np

from vampbic.base.arrays import Floats, Frames
from vampbic.core.stats import gaussian

Distance = Callable[[Floats, Floats, float], Floats]  # Two sets of rows, and the ridge.
BATCH = 512  # Points of a curve at a time, which bounds the memory.


def kl2(a: Floats, b: Floats, ridge: float) -> Floats:
    """Both Kullback-Leibler divergences, added."""
    a, b = a / a[:, :1], b / b[:, :1]
    return np.asarray(((gaussian.models(a, ridge) - gaussian.models(b, ridge)) * (a - b)).sum(1))


def mahalanobis(a: Floats, b: Floats, ridge: float) -> Floats:
    """The squared distance of the means under the average covariance."""
    # Pooling two equal sets multiplies the average covariance's determinant by 1 + distance / 4.
    a, b = a / a[:, :1], b / b[:, :1]
    excess = gaussian.costs(a + b, ridge) - gaussian.costs(_centred(a) + _centred(b), ridge)
    return 4 * np.expm1(excess)


def bhattacharyya(a: Floats, b: Floats, ridge: float) -> Floats:
    spread = gaussian.glr(_centred(a), _centred(b), ridge) / (a[:, 0] + b[:, 0])
    return np.asarray(mahalanobis(a, b, ridge) / 8 + spread)


def _centred(stats: Floats) -> Floats:
    i, j = np.tril_indices(gaussian.side_of(stats))
    sums = stats[:, j == 0]
    centred = stats - sums[:, i] * sums[:, j] / stats[:, :1]
    centred[:, 0] = stats[:, 0]
    return np.asarray(centred)


DISTANCES: dict[str, Distance] = {
    "glr": gaussian.glr,
    "kl2": kl2,
    "mahalanobis": mahalanobis,
    "bhattacharyya": bhattacharyya,
}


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
