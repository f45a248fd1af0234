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
    starts, alive = np.empty(n + 1, np.int64), 0
    expiry = np.arange(n + 1) + longest
    for stop in range(shortest, n + 1):
        if best[stop - shortest] < np.inf:
            starts[alive] = stop - shortest
            alive += 1
        totals = span_costs(sums, starts[:alive], np.full(alive, stop), ridge)
        for k in range(alive):
            square = 0.0
            for j in range(directions.shape[1]):
                square += (directions[stop, j] - directions[starts[k], j]) ** 2
            totals[k] += best[starts[k]] + penalty - np.sqrt(square)
            if totals[k] < best[stop]:
                best[stop], previous[stop] = totals[k], starts[k]
        kept = 0
        for k in range(alive):
            start = starts[k]
            # A start beaten by a cut here stays beaten, but only once that cut is allowed.
            if totals[k] > best[stop] + penalty:
                expiry[start] = min(expiry[start], stop + shortest - 1)
            if expiry[start] > stop:
                starts[kept] = start
                kept += 1
        alive = kept
    edges = [n]
    while edges[-1] > 0:
        edges.append(previous[edges[-1]])
    return np.array(edges[::-1])
