"""Scenes: a few minutes of sound, calibrated on their own, in which sources are told apart.

Working scene by scene keeps time linear, and makes a long file behave like a short one.
"""

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.base.streams import FrameGrid
from vampbic.core.auto.source_models import block_statistics
from vampbic.core.auto.tuning import Tuning
from vampbic.core.search.pelt import optimal_partition
from vampbic.core.stats import gaussian
from vampbic.core.stats.calibration import correlation_time, standardised


def scene_edges(frames: Frames, grid: FrameGrid, tuning: Tuning) -> Indices:
    """The frames at which to cut a recording into scenes: its best partition on a coarse grid."""
    step = grid.count(tuning.scene_step)
    shortest, longest = map(
        grid.coarsened(step).count, (tuning.shortest_scene, tuning.longest_scene)
    )
    if len(frames) < 2 * shortest * step:
        return np.array([0, len(frames)])
    sums = gaussian.running(block_statistics(frames, step))
    edges = optimal_partition(sums, tuning.scene_penalty, shortest, longest, tuning.ridge)
    return np.minimum(edges * step, len(frames))


class Scene:
    """The frames numbered `at` in a recording. They are NaN where too quiet to judge."""

    def __init__(
        self, at: Indices, frames: Frames, level: Floats, grid: FrameGrid, tuning: Tuning
    ) -> None:
        self.at, self.grid, self.tuning = at, grid, tuning
        self.frames, self.level = standardised(frames[at]), level[at]
        self.block_size = grid.count(tuning.block)
        self.blocks = block_statistics(self.frames, self.block_size)
        self.tau = correlation_time(self.frames, grid.hop)

    def by_frame(self, by_block: np.ndarray) -> np.ndarray:
        return by_block.repeat(self.block_size)[: len(self.frames)]
