"""Dropping boundaries until no segment is too short."""

import numpy as np

from vampbic.base.arrays import Floats, Indices


def joined_until_long(edges: Indices, strengths: Floats, shortest: int) -> list[int]:
    """The indices of the edges that stay. Each inner edge has a strength, and the weakest go first.

    A boundary goes only while a segment beside it is too short.

    >>> joined_until_long(np.array([0, 10, 12, 30, 50]), np.array([0.9, 0.5, 0.1]), shortest=5)
    [0, 1, 3, 4]
    """
    before, after = list(range(-1, len(edges) - 1)), list(range(1, len(edges) + 1))
    kept = set(range(len(edges)))
    for at in (np.argsort(strengths, kind="stable") + 1).tolist():
        if min(edges[at] - edges[before[at]], edges[after[at]] - edges[at]) < shortest:
            after[before[at]], before[after[at]] = after[at], before[at]
            kept.remove(at)
    return sorted(kept)
