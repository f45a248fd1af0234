"""The partition with the best BIC of all, by pruned dynamic programming (PELT)."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.jit import kernel
from vampbic.core.stats.gaussian import span_costs


@kernel
def optimal_partition(
    sums: Floats, directions: Floats, penalty: float, shortest: int, longest: int, ridge: float
) -> Indices:
    """Edges, 0 and the end included, that minimise the pieces' costs plus a penalty for each.

    `sums` and `directions` are running sums over blocks, of Gaussian statistics and of vectors. A
    piece costs its Gaussian's negative log-likelihood, less the length of its vectors' sum, which
    is their von Mises-Fisher log-likelihood. Pieces have `shortest` to `longest` blocks, where
    `longest >= 2 * shortest`.
    """
    n = len(sums) - 1
    best, previous = np.full(n + 1, np.inf), np.zeros(n + 1, np.int64)
    best[0] = 0.0
    expiry = np.full(n + 1, n)  # The last stop that each start may have.
    starts, stops = np.empty(shortest * longest, np.int64), np.empty(shortest * longest, np.int64)
    # Stops that are less than a piece apart don't depend on each other, so they are costed at once.
    for first in range(shortest, n + 1, shortest):
        count = 0
        for stop in range(first, min(first + shortest, n + 1)):
            for start in range(max(0, stop - longest), stop - shortest + 1):
                if best[start] < np.inf and stop <= expiry[start]:
                    starts[count], stops[count] = start, stop
                    count += 1
        totals = span_costs(sums, starts[:count], stops[:count], ridge)
        for k in range(count):
            start, stop, square = starts[k], stops[k], 0.0
            for j in range(directions.shape[1]):
                square += (directions[stop, j] - directions[start, j]) ** 2
            totals[k] += best[start] + penalty - np.sqrt(square)
            if totals[k] < best[stop]:
                best[stop], previous[stop] = totals[k], start
        for k in range(count):
            # A start beaten by a cut here stays beaten, but only once that cut is allowed.
            if totals[k] > best[stops[k]] + penalty:
                expiry[starts[k]] = min(expiry[starts[k]], stops[k] + shortest - 1)
    edges = [n]
    while edges[-1] > 0:
        edges.append(previous[edges[-1]])
    return np.array(edges[::-1])
