"""The most likely sequence of sources, when each switch has a penalty."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.jit import kernel


@kernel
def best_path(scores: Floats, penalties: Floats) -> Indices:
    """The source of each block, given `scores` (blocks, sources) and a switch's penalty there."""
    blocks, sources = scores.shape
    previous, totals = np.zeros((blocks, sources), np.int64), scores[0].copy()
    for block in range(1, blocks):
        leader = totals.argmax()
        switched = totals[leader] - penalties[block]
        for source in range(sources):
            previous[block, source] = source if totals[source] >= switched else leader
            totals[source] = max(totals[source], switched) + scores[block, source]
    path = np.full(blocks, totals.argmax())
    for block in range(blocks - 1, 0, -1):
        path[block - 1] = previous[block, path[block]]
    return path
