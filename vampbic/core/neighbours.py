"""Links from each frame to the frames that sound most like it elsewhere in the scene.

A source repeats its notes and vowels, so two of its stretches share many links even when their
Gaussians differ.
"""

import numpy as np

from vampbic.arrays import Floats, Frames, Indices
from vampbic.core.jit import kernel

SHARE = 0.002  # Of all frames are a frame's neighbours, so that length changes nothing.


class Links:
    """Links between blocks of `block` frames, made from means of `group` frames."""

    def __init__(self, frames: Frames, block: int, group: int, apart: int) -> None:
        self.blocks, self.apart = -(-len(frames) // block), apart // block
        points = frames[: len(frames) // group * group].reshape(-1, group, frames.shape[1]).mean(1)
        steps = np.diff(points, axis=0)
        steps = steps[~np.isnan(steps[:, 0])].astype(np.float64)
        heard = np.flatnonzero(~np.isnan(points[:, 0]))
        # What changes from moment to moment says least about the source.
        noise = steps.T @ steps / max(len(steps), 1) + 1e-3 * np.eye(frames.shape[1])
        points = points[heard] @ np.linalg.cholesky(np.linalg.inv(noise)).astype(np.float32)

        times, count = heard * group, max(1, round(SHARE * len(frames) / group))
        near = np.searchsorted(times, [times - apart + 1, times + apart])
        products, halves = points @ points.T, 0.5 * (points**2).sum(axis=1)
        # Frames in crowded regions would be everyone's neighbour, so they get a handicap.
        nearness = _nearest(products, halves, near, count)[1]
        reach = np.minimum(halves - nearness.mean(axis=1), 1e3)
        found, nearness = _nearest(products, halves - 0.5 * reach, near, count)
        rows, ranks = np.nonzero(nearness > -np.inf)
        ends = times[rows] // block, times[found[rows, ranks]] // block
        self.here, self.there = np.concatenate(ends), np.concatenate(ends[::-1])

    def tallies(self, labels: Indices) -> tuple[Floats, Floats]:
        """Links between each two clusters, and how many chance would give."""
        k = int(labels.max()) + 1
        seen = np.bincount(labels[self.here] * k + labels[self.there], minlength=k * k)
        degrees = np.bincount(self.here, minlength=self.blocks).astype(np.float64)
        totals = np.bincount(labels, degrees)
        chance = np.outer(totals, totals)
        for gap in range(1 - self.apart, self.apart):  # Close blocks can't be linked.
            a = np.arange(max(0, -gap), self.blocks - max(0, gap))
            close = np.bincount(labels[a] * k + labels[a + gap], degrees[a] * degrees[a + gap], k * k)
            chance -= close.reshape(k, k)
        chance *= len(self.here) / max(chance.sum(), 1)
        return seen.reshape(k, k).astype(np.float64), chance

    def affinity(self, seen: Floats, chance: Floats) -> Floats:
        """Links against chance, drawn towards 1 where there are few of either."""
        prior = (len(self.here) + 1) / self.blocks / 2
        return np.asarray((seen + prior) / (chance + prior))


@kernel
def _nearest(products: Frames, offsets: Frames, near: Indices, count: int) -> tuple[Indices, Frames]:
    """Each row's greatest `products - offsets`, leaving out columns `near[0]` to `near[1]`."""
    found = np.zeros((len(products), count), np.int64)
    values = np.full((len(products), count), -np.inf, np.float32)
    for row in range(len(products)):
        line, best, least = products[row], values[row], np.float32(-np.inf)
        for column in range(len(line)):
            value = line[column] - offsets[column]
            if value > least and not near[0, row] <= column < near[1, row]:
                rank = count - 1
                while rank > 0 and best[rank - 1] < value:
                    best[rank], found[row, rank] = best[rank - 1], found[row, rank - 1]
                    rank -= 1
                best[rank], found[row, rank] = value, column
                least = best[count - 1]
    return found, values
