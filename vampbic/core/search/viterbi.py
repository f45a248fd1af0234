"""The most likely sequence of states, when each switch has a penalty."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.jit import kernel


@kernel
def best_path(scores: Floats, penalties: Floats) -> Indices:
    """The state of each block, given `scores` (blocks, states) and a switch's penalty there."""
    blocks, states = scores.shape
    previous, totals = np.zeros((blocks, states), np.int64), scores[0].copy()
    for block in range(1, blocks):
        leader = totals.argmax()
        switched = totals[leader] - penalties[block]
        for state in range(states):
            previous[block, state] = state if totals[state] >= switched else leader
            totals[state] = max(totals[state], switched) + scores[block, state]
    path = np.full(blocks, totals.argmax())
    for block in range(blocks - 1, 0, -1):
        path[block - 1] = previous[block, path[block]]
    return path
