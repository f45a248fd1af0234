"""Distances between adjacent windows, Delacourt's significant peaks, and DISTBIC."""

from dataclasses import replace

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.changes import Changes
from vampbic.core.papers.series import Cut, Distance, Series, adjacent_distances, rated
from vampbic.core.stats import gaussian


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


def metric(
    series: Series, *, distance: str, alpha: float, window: float, step: float, smoothing: float
) -> Changes:
    stride = series.count(step)
    width = max(1, series.count(window) // stride)
    curve = adjacent_distances(series.frames, stride, width, DISTANCES[distance], series.ridge)
    inner = curve[width : len(curve) - width]
    if len(inner) < 3:
        return Changes(np.zeros(0, np.int64), np.zeros(0), curve, stride)
    half = round(smoothing / step / 2)
    taper = np.hanning(2 * half + 3)[1:-1]
    inner[:] = np.convolve(np.pad(inner, half, mode="edge"), taper / taper.sum(), "valid")
    peaks, heights = peak_heights(inner)
    threshold = alpha * max(float(inner.std()), 1e-3)  # A flat curve has only rounding noise.
    kept = heights > threshold
    return Changes((peaks[kept] + width) * stride, 1 - threshold / heights[kept], curve, stride)


def peak_heights(curve: Floats) -> tuple[Indices, Floats]:
    """Each local maximum, and how far it stands above the higher of its neighbouring minima."""
    rising = np.diff(curve) > 0
    turns = np.r_[0, np.flatnonzero(rising[1:] != rising[:-1]) + 1, len(curve) - 1]
    heights = curve[turns[1:-1]] - np.maximum(curve[turns[:-2]], curve[turns[2:]])
    return turns[1:-1][heights > 0], heights[heights > 0]


def distbic(series: Series, *, penalty: float, **rules: float) -> Changes:
    """Keep the peaks with a positive ΔBIC between the last one kept and the next candidate."""
    found = metric(series, **rules)  # type: ignore[arg-type]
    edges = np.r_[0, found.boundaries, len(series)]
    pieces = gaussian.statistics(series.frames, edges)[:, None]
    cuts: list[Cut] = []
    before = pieces[0]
    for frame, after in zip(found.boundaries, pieces[1:], strict=True):
        gain = gaussian.glr(before, after, series.ridge)[0]
        strength = gain / series.price(before[0, 0] + after[0, 0])
        if strength > penalty:
            cuts.append((frame, strength))
        before = after if strength > penalty else before + after
    boundaries, confidences = rated(cuts, penalty)
    return replace(found, boundaries=boundaries, confidences=confidences)
