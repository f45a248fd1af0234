"""Links from each frame to the frames that sound most like it elsewhere in the scene.

A source repeats its notes and vowels, so two of its stretches share many links even when their
Gaussians differ.
"""

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.auto.sources import BLOCK
from vampbic.core.jit import kernel

GROUP = 2  # Frames that are averaged into one point.
APART = 100  # Frames. Closer ones sound alike just for being the same note or word.
TILE, STRIDE = 48, 64  # Rows that fit in the cache, and columns tested at once.
SHARE = 0.0015  # Of all frames are a frame's neighbours, so that length changes nothing.


class Links:
    """The links of a scene, counted between its blocks."""

    def __init__(self, frames: Frames) -> None:
        self.blocks = -(-len(frames) // BLOCK)
        points = frames[: len(frames) // GROUP * GROUP].reshape(-1, GROUP, frames.shape[1]).mean(1)
        steps = np.diff(points, axis=0)
        steps = steps[~np.isnan(steps[:, 0])].astype(np.float64)
        heard = np.flatnonzero(~np.isnan(points[:, 0]))
        # What changes from moment to moment says least about the source.
        noise = steps.T @ steps / max(len(steps), 1) + 1e-3 * np.eye(frames.shape[1])
        points = points[heard] @ np.linalg.cholesky(np.linalg.inv(noise)).astype(np.float32)

        times, count = heard * GROUP, max(1, round(SHARE * len(frames) / GROUP))
        near = np.searchsorted(times, times[:, None] + np.array([1 - APART, APART]))
        # Frames in crowded regions would be everyone's neighbour, so they get a handicap.
        nearness = _nearest(points, np.zeros(len(points)), near, count)[1]
        crowding = np.maximum(nearness.mean(axis=1), -1e3)
        found, nearness = _nearest(points, crowding / 2, near, count)
        rows, ranks = np.nonzero(nearness > -np.inf)
        ends = times[rows] // BLOCK, times[found[rows, ranks]] // BLOCK
        self.here, self.there = np.concatenate(ends), np.concatenate(ends[::-1])

    def tallies(self, labels: Indices) -> tuple[Floats, Floats]:
        """Links between each two clusters, and how many chance would give."""
        k = int(labels.max()) + 1
        seen = np.bincount(labels[self.here] * k + labels[self.there], minlength=k * k)
        degrees = np.bincount(self.here, minlength=self.blocks).astype(np.float64)
        reach = APART // BLOCK
        spread = np.eye(k)[labels] * degrees[:, None]
        sums, at = np.vstack([np.zeros(k), spread.cumsum(axis=0)]), np.arange(self.blocks)
        close = sums[np.minimum(at + reach, self.blocks)] - sums[(at - reach + 1).clip(0)]
        chance = spread.T @ (sums[-1] - close)  # Close blocks can't be linked.
        chance *= len(self.here) / max(chance.sum(), 1)
        return seen.reshape(k, k).astype(np.float64), chance

    def affinity(self, seen: Floats, chance: Floats) -> Floats:
        """Links against chance, drawn towards 1 where there are few of either."""
        prior = (len(self.here) + 1) / self.blocks / 2
        return np.asarray((seen + prior) / (chance + prior))


def _nearest(
    points: Frames, handicaps: Floats, near: Indices, count: int
) -> tuple[Indices, Frames]:
    """Each point's neighbours, and their nearness: minus half the squared distance and handicap."""
    halves, ones = 0.5 * (points**2).sum(axis=1), np.ones(len(points))
    rows = np.c_[points, -halves, ones].astype(np.float32)
    columns = np.c_[points, ones, -halves - handicaps].T.astype(np.float32, order="C")
    found = np.zeros((len(points), count), np.int64)
    nearness = np.full((len(points), count), -np.inf, np.float32)
    for first in range(0, len(points), TILE):
        tile = slice(first, first + TILE)
        _keep_greatest(rows[tile] @ columns, near[tile], found[tile], nearness[tile])
    return found, nearness


@kernel
def _keep_greatest(table: Frames, skipped: Indices, found: Indices, values: Frames) -> None:
    """Each row's greatest values and their columns, outside the row's `skipped` range."""
    last = values.shape[1] - 1
    for row in range(len(table)):
        table[row, skipped[row, 0] : skipped[row, 1]] = -np.inf
        for first in range(0, table.shape[1], STRIDE):
            part, least, better = table[row, first : first + STRIDE], values[row, last], False
            for k in range(len(part)):  # This loop vectorises, and seldom finds anything.
                better |= part[k] > least
            for k in range(len(part) if better else 0):
                if part[k] > values[row, last]:
                    rank = last
                    while rank > 0 and values[row, rank - 1] < part[k]:
                        values[row, rank] = values[row, rank - 1]
                        found[row, rank] = found[row, rank - 1]
                        rank -= 1
                    values[row, rank], found[row, rank] = part[k], first + k
