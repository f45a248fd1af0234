"""A few minutes of sound, calibrated on their own, in which sources are told apart."""

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.auto import loudness
from vampbic.core.auto.loudness import PER_SECOND
from vampbic.core.auto.neighbours import Links
from vampbic.core.auto.sources import BLOCK, RIDGE, block_statistics, held_out_scores, source_models
from vampbic.core.runs import renumbered
from vampbic.core.search.pelt import optimal_partition
from vampbic.core.search.viterbi import best_path
from vampbic.core.stats import gaussian
from vampbic.core.stats.calibration import correlation_time, standardised

SCENES = (60, 200)  # Seconds: the shortest and the longest.
SCENE_PRICE = 7000.0  # Nats: about what a wholly new cast of voices gains.
GRID = 2  # Blocks between the places where the partition may cut.
PIECES = (4, 50)  # Steps of that grid: the shortest and the longest piece.
PIECE_PRICE = 0.13  # λ/τ, low so that the partition misses no change.
SWITCH = 75.0  # Nats of independent evidence that a switch costs; half of it in a pause.
HASTE = 0.6  # The share of that price while clustering.


def scene_edges(frames: Frames) -> Indices:
    """Where to cut a recording into scenes: its own best partition, on a grid of 2 s.

    Working scene by scene keeps time linear, and makes a long file behave like a short one.
    """
    size, (shortest, longest) = 2 * PER_SECOND, (seconds // 2 for seconds in SCENES)
    if len(frames) < 2 * shortest * size:
        return np.array([0, len(frames)])
    sums = gaussian.running(block_statistics(frames, size))
    edges = optimal_partition(sums, SCENE_PRICE, shortest, longest, RIDGE)
    return np.minimum(edges * size, len(frames))


class Scene:
    """Made from frames that are NaN where too quiet. A label is the cluster of each block."""

    def __init__(self, frames: Frames, level: Floats, eagerness: float) -> None:
        frames = standardised(frames)
        self.blocks = block_statistics(frames)
        self.tau = correlation_time(frames, 1 / PER_SECOND)
        self.links = Links(frames)
        self.pauses = loudness.pauses(level, PER_SECOND // 4)[::BLOCK]
        self.prices = SWITCH / eagerness * (1 - loudness.pauses(level, BLOCK // 2 + 1) / 2)

    def partition(self) -> Indices:
        """Labels with a cluster for each piece of the best partition."""
        sums = gaussian.running(self.blocks)[np.r_[0 : len(self.blocks) : GRID, len(self.blocks)]]
        if len(sums) <= PIECES[0]:
            return np.zeros(len(self.blocks), np.int64)
        price = PIECE_PRICE * self.tau * gaussian.penalty(gaussian.side_of(sums) - 1, 1000)
        edges = optimal_partition(sums, price, *PIECES, RIDGE)
        return np.arange(len(edges) - 1).repeat(GRID * np.diff(edges))[: len(self.blocks)]

    def resegmented(self, labels: Indices, final: bool = False) -> Indices:
        """The likeliest labels under the clusters' models."""
        prices = self.prices[::BLOCK] * (1.0 if final else HASTE)
        return renumbered(best_path(self.scores(labels, final), prices))

    def scores(self, labels: Indices, final: bool) -> Floats:
        """Each block's log-likelihood under each cluster, counting τ frames as one."""
        stats = gaussian.pooled(self.blocks, labels)
        scores = self.blocks @ source_models(stats, stats.sum(axis=0)).T
        if not final:  # A model that has seen a stretch clings to it, however wrongly.
            scores = (scores + held_out_scores(self.blocks, labels)) / 2
        return scores / self.tau

    def advice(self, labels: Indices) -> Floats | float:
        """The odds, from outside evidence, that each two clusters are different sources."""
        return 1.0
