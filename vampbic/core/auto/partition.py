"""The first partition of a scene, which cuts too often so that it misses no change."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.scene import Scene
from vampbic.core.runs import renumbered, sliding
from vampbic.core.search.pelt import optimal_partition
from vampbic.core.stats import gaussian

NOMINAL_FRAMES = 1000  # BIC's N, fixed so that a scene's length doesn't change the penalty.


def partition(scene: Scene, boundary_prior: Floats) -> Indices:
    """Labels with a cluster for each piece: BIC's best partition, cut at the prior's peaks too."""
    reach = scene.tuning.enough_speech // 2
    peaks = boundary_prior == sliding(np.maximum, boundary_prior, reach, reach)
    cuts = peaks & (boundary_prior > scene.tuning.handover_share)
    return renumbered(_best_by_bic(scene) + np.cumsum(cuts))


def _best_by_bic(scene: Scene) -> Indices:
    tuning, count = scene.tuning, len(scene.blocks)
    step = round(tuning.partition_step / tuning.block)
    shortest = round(tuning.shortest_piece / tuning.partition_step)
    longest = round(tuning.longest_piece / tuning.partition_step)
    sums = gaussian.running(scene.blocks)[np.r_[0:count:step, count]]
    if len(sums) <= shortest:
        return np.zeros(count, np.int64)
    bic_penalty = gaussian.bic_penalty(scene.frames.shape[1], NOMINAL_FRAMES)
    penalty = tuning.partition_weight * scene.tau * bic_penalty
    edges = optimal_partition(sums, penalty, shortest, longest, tuning.ridge)
    return np.arange(len(edges) - 1).repeat(step * np.diff(edges))[:count]
