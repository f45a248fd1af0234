"""Thlithi and others' DCAP: a vote among the segmentations that a range of penalties gives."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vampbic.base.arrays import Floats
from vampbic.core.changes import Changes
from vampbic.core.papers.growing import Growing
from vampbic.core.papers.series import CURVE_STEP, Series

QUORUM = 15 / 41  # Rounded, this gives the paper's 2 of 5, 3 of 9 and 15 of 41.


@dataclass(frozen=True, kw_only=True)
class Dcap(Growing):
    """Each voter is a `Growing` search, with a penalty within `spread` of the central one."""

    spread: float
    voters: int
    votes: int

    def search(self, series: Series) -> Changes:
        offsets = np.linspace(-self.spread, self.spread, self.voters) if self.voters > 1 else [0.0]
        passes = self.passes(series, [self.penalty * (1 + float(offset)) for offset in offsets])
        ballots = [[cut.frame for cut in cuts] for cuts in passes]
        reach = int(self.tolerance / series.grid.hop + 1e-9)
        quorum = self.votes or max(1, round(QUORUM * self.voters))
        elected = vote(ballots, reach, quorum, margin=series.grid.count(self.margin))

        frames, counts = np.array(elected, np.int64).reshape(-1, 2).T
        step = series.grid.count(CURVE_STEP)
        curve = _share_of_votes(ballots, reach, step, len(series))
        return Changes(series.grid, frames, counts / self.voters, curve, step)


def _share_of_votes(ballots: Sequence[Sequence[int]], reach: int, step: int, length: int) -> Floats:
    """At every `step`th frame, the share of the ballots that have a boundary within `reach`."""
    share = np.zeros(length // step + 1)
    for ballot in ballots:
        near = np.add.outer(np.array(ballot, int), np.arange(-reach, reach + 1, step)) // step
        share[near.clip(0, len(share) - 1)] += 1 / len(ballots)
    return share


def vote(
    ballots: Sequence[Sequence[int]], reach: int, quorum: int, margin: int
) -> list[tuple[int, int]]:
    """Boundaries with their votes. The strongest group goes first, and its median stands for it.

    Each ballot keeps its own boundaries `margin` frames apart, and so does the result.
    """
    voters_at: dict[int, list[int]] = {}
    for voter, ballot in enumerate(ballots):
        for frame in ballot:
            voters_at.setdefault(frame, []).append(voter)
    frames = sorted(voters_at)

    def around(centre: int, reach: int = reach) -> list[int]:
        return frames[bisect_left(frames, centre - reach) : bisect_right(frames, centre + reach)]

    def group(centre: int) -> list[int]:
        """Each voter's nearest boundary."""
        farthest_first = sorted(around(centre), key=lambda frame: -abs(frame - centre))
        return sorted({v: frame for frame in farthest_first for v in voters_at[frame]}.values())

    elected = []
    queue = sorted((-len(group(centre)), centre) for centre in frames)
    while queue and -queue[0][0] >= quorum:
        claimed, centre = heapq.heappop(queue)
        members = group(centre) if voters_at[centre] else []
        if len(members) < -claimed:
            heapq.heappush(queue, (-len(members), centre))
            continue
        median = members[(len(members) - 1) // 2]
        elected.append((median, len(members)))
        for frame in around(centre) + around(median, max(reach, margin - 1)):
            voters_at[frame] = []
    return sorted(elected)
