"""Full-covariance Gaussian statistics, shared by every method.

The *statistics* of a set of frames are the sum of [1, x][1, x]ᵀ, stored as one row that holds the
lower triangle: the count, the sums and the products. Joining two sets adds their rows.
"""

import math

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.jit import kernel

LANES = 64


def parameter_count(dimensions: int) -> int:
    """Free parameters of a mean and a full covariance."""
    return dimensions + dimensions * (dimensions + 1) // 2


def bic_penalty(dimensions: int, frames: float) -> float:
    """BIC's penalty for one more Gaussian, at λ = 1."""
    return 0.5 * parameter_count(dimensions) * math.log(frames)


@kernel
def side_of(stats: Floats) -> int:
    """Rows of the triangle that `stats` packs: the dimensions plus one."""
    return int(math.sqrt(2 * stats.shape[-1]))


@kernel
def statistics(frames: Frames, edges: Indices) -> Floats:
    """Statistics of the frames between each edge and the next. Frames of NaN don't count."""
    side = frames.shape[1] + 1
    stats = np.empty((len(edges) - 1, side * (side + 1) // 2))
    # A square padded to whole vectors is quicker to update than the ragged triangle.
    width = (side + 15) // 16 * 16
    square, x = np.empty((side, width)), np.zeros((5, width))
    for piece in range(len(stats)):
        square[:] = 0.0
        for first in range(edges[piece], edges[piece + 1], 5):  # Five frames, a to e, a pass.
            for t in range(first, first + 5):
                is_heard = t < edges[piece + 1] and not np.isnan(frames[t, 0])
                x[t - first, 0] = is_heard
                for i in range(1, side):
                    x[t - first, i] = frames[t, i - 1] if is_heard else 0.0
            for i in range(side):
                a, b, c, d, e = x[0, i], x[1, i], x[2, i], x[3, i], x[4, i]
                for j in range((i + 16) // 16 * 16):
                    square[i, j] += (
                        a * x[0, j] + b * x[1, j] + c * x[2, j] + d * x[3, j] + e * x[4, j]
                    )
        for i in range(side):
            for j in range(i + 1):
                stats[piece, i * (i + 1) // 2 + j] = square[i, j]
    return stats


@kernel
def running(stats: Floats) -> Floats:
    """Running sums, from zero: pieces i to j have the statistics `sums[j] - sums[i]`."""
    sums = np.zeros((len(stats) + 1, stats.shape[1]))
    for piece in range(len(stats)):
        for k in range(stats.shape[1]):
            sums[piece + 1, k] = sums[piece, k] + stats[piece, k]
    return sums


def moving_sums(rows: Floats, start: int, stop: int) -> Floats:
    """For each row i, the sum of those of rows i + start to i + stop that exist, stop excluded."""
    sums, at = running(rows), np.arange(len(rows))
    return np.asarray(sums[(at + stop).clip(0, len(at))] - sums[(at + start).clip(0, len(at))])


@kernel
def span_costs(sums: Floats, starts: Indices, stops: Indices, ridge: float) -> Floats:
    """½·n·ln|Σ + ridge·I| for each span of the running sums: its negative log-likelihood.

    A start of -1 subtracts nothing.

    The ridge keeps silence and pure tones finite. Matrices lie side by side, a lane each, so that
    every step of the Cholesky factorisation is one vector loop.
    """
    side, result = side_of(sums), np.zeros(len(starts))
    work = np.empty((sums.shape[1], LANES + 8))  # Padded, or rows collide in the cache.
    inverse, value = np.empty((side, LANES)), np.empty(LANES)
    count, determinant, nothing = np.empty(LANES), np.empty(LANES), np.zeros(sums.shape[1])
    for first in range(0, len(starts), LANES):
        used = min(LANES, len(starts) - first)
        lanes = (used + 15) // 16 * 16
        for lane in range(lanes):
            span = first + min(lane, used - 1)
            low, high = sums[starts[span]] if starts[span] >= 0 else nothing, sums[stops[span]]
            count[lane], determinant[lane] = high[0] - low[0], 1.0
            scale = 1.0 / max(count[lane], 1e-9)
            for k in range(len(low)):
                work[k, lane] = (high[k] - low[k]) * scale
        for i in range(1, side):
            row = i * (i + 1) // 2
            for j in range(1, i + 1):
                other = j * (j + 1) // 2
                for lane in range(lanes):
                    value[lane] = work[row + j, lane]
                # Column 0 holds the means, so its term centres the products.
                for k in range(0, j - 3, 4):  # Four terms a pass spare most of the stores.
                    a, b = row + k, other + k
                    for lane in range(lanes):
                        value[lane] -= (
                            work[a, lane] * work[b, lane]
                            + work[a + 1, lane] * work[b + 1, lane]
                            + work[a + 2, lane] * work[b + 2, lane]
                            + work[a + 3, lane] * work[b + 3, lane]
                        )
                for k in range(j - j % 4, j):
                    for lane in range(lanes):
                        value[lane] -= work[row + k, lane] * work[other + k, lane]
                if j < i:
                    for lane in range(lanes):
                        work[row + j, lane] = value[lane] * inverse[j, lane]
            for lane in range(lanes):
                pivot = max(value[lane], 0.0) + ridge
                determinant[lane] *= pivot
                inverse[i, lane] = 1.0 / math.sqrt(pivot)
            if i % 32 == 0 or i == side - 1:  # Logarithms are slow, but a long product underflows.
                for lane in range(used):
                    result[first + lane] += 0.5 * count[lane] * math.log(determinant[lane])
                determinant[:] = 1.0
    return result


@kernel
def split_gains(frames: Frames, edges: Indices, ridge: float) -> Floats:
    """The GLR of cutting the frames from the first edge to the last at each edge between."""
    sums, last = running(statistics(frames, edges)), len(edges) - 1
    starts, stops = np.zeros(2 * last - 1, np.int64), np.full(2 * last - 1, last)
    for cut in range(1, last):
        stops[cut] = starts[last - 1 + cut] = cut
    cost = span_costs(sums, starts, stops, ridge)
    return np.asarray(cost[0] - cost[1:last] - cost[last:])


def costs(stats: Floats, ridge: float) -> Floats:
    """The cost of each row of statistics."""
    rows = np.arange(len(stats))
    return span_costs(np.ascontiguousarray(stats), np.full_like(rows, -1), rows, ridge)


def glr(a: Floats, b: Floats, ridge: float) -> Floats:
    """Log-likelihood gained by giving each row of `a` and of `b` a Gaussian of its own."""
    return costs(a + b, ridge) - costs(a, ridge) - costs(b, ridge)


@kernel
def pooled(stats: Floats, groups: Indices) -> Floats:
    """The sum of the rows in each group, for groups numbered from 0."""
    sums = np.zeros((groups.max() + 1, stats.shape[1]))
    for row in range(len(stats)):
        total, part = sums[groups[row]], stats[row]
        for k in range(len(part)):
            total[k] += part[k]
    return sums


def means(stats: Floats) -> Floats:
    return np.asarray(stats[:, np.arange(1, side_of(stats)).cumsum()] / stats[:, :1])


def covariance(stats: Floats) -> Floats:
    """The covariance matrix of one row of statistics."""
    square = np.empty((side_of(stats), side_of(stats)))
    _unpack(stats, square)
    return square[1:, 1:] - np.outer(square[0, 1:], square[0, 1:])


@kernel
def _unpack(stats: Floats, square: Floats) -> None:
    scale = 1.0 / max(stats[0], 1e-9)
    for i in range(len(square)):
        for j in range(i + 1):
            square[i, j] = square[j, i] = stats[i * (i + 1) // 2 + j] * scale
    square[0, 0] = 1.0


@kernel
def models(stats: Floats, ridge: float) -> Floats:
    """A row for each Gaussian, whose product with any statistics is their log-likelihood.

    The inverse of the moments of [1, x] is, but for its corner, the Gaussian's quadratic form.
    """
    side, result = side_of(stats), np.empty_like(stats)
    width = (side + 15) // 16 * 16
    square, pivot_row = np.zeros((side, width)), np.empty(width)
    for row in range(len(stats)):
        _unpack(stats[row], square)
        for i in range(1, side):
            square[i, i] += ridge
        corner = -1.0
        for k in range(side):  # Gauss-Jordan, in place.
            pivot = max(square[k, k], 1e-12)
            corner += math.log(pivot)
            square[k, k] = 1.0
            for j in range(width):
                pivot_row[j] = square[k, j] / pivot
            for i in range(side):
                factor = square[i, k]
                square[i, k] = 0.0
                for j in range(width):
                    square[i, j] -= factor * pivot_row[j]
            for j in range(width):
                square[k, j] = pivot_row[j]
        for i in range(side):
            # Frames are blurred by the ridge just as the model is, which agrees with `costs`.
            corner += ridge * square[i, i] * (i > 0)
            for j in range(i + 1):
                result[row, i * (i + 1) // 2 + j] = square[i, j] * (-0.5 if i == j else -1.0)
        result[row, 0] -= 0.5 * corner
    return result


@kernel
def likelihoods(stats: Floats, models: Floats, chosen: Indices) -> Floats:
    """The log-likelihood of each row of statistics under the model that is chosen for it."""
    result, lanes = np.empty(len(stats)), np.empty(16)
    whole = stats.shape[1] // 16 * 16
    for row in range(len(stats)):
        own, model = stats[row], models[chosen[row]]
        lanes[:] = 0.0
        for first in range(0, whole, 16):
            for lane in range(16):
                lanes[lane] += own[first + lane] * model[first + lane]
        for k in range(whole, len(own)):
            lanes[0] += own[k] * model[k]
        result[row] = lanes.sum()
    return result
