"""A few minutes of sound, calibrated on their own, in which sources are told apart."""

from dataclasses import dataclass

import numpy as np

from vampbic.arrays import Floats, Frames, Indices
from vampbic.core import gaussian, loudness
from vampbic.core.calibration import correlation_time, standardised
from vampbic.core.neighbours import Links
from vampbic.core.partition import optimal_partition
from vampbic.core.runs import renumbered
from vampbic.core.viterbi import best_path
from vampbic.methods import VOICE

BLOCK = 5  # Frames: statistics are summed over 0.1 s.
RIDGE = 0.03
PIECES = (7, 100)  # Blocks: the shortest and the longest piece of the partition.
PIECE_PRICE = 0.13  # λ/τ, low so that the partition misses no change.
SWITCH = 100.0  # Nats of independent evidence that a switch costs in mid-sound,
PAUSE_DISCOUNT = 0.7  # and the share of that which a pause takes off.
PRIOR = 30  # Frames of the whole scene in each model, so that a small cluster can't fit itself.
SCENES = (60, 200)  # Seconds.
SCENE_PRICE = 7000.0
GROUP = 2
APART = 100
REACH = 3


def block_statistics(frames: Frames, size: int = BLOCK) -> Floats:
    return gaussian.statistics(frames, np.r_[0 : len(frames) : size, len(frames)])


def source_models(stats: Floats, whole: Floats) -> Floats:
    return gaussian.models(stats + whole * PRIOR / max(whole[0], 1), RIDGE)


def scene_edges(frames: Frames) -> Indices:
    """Where to cut a recording into scenes: its own best partition, on a coarse grid.

    Working scene by scene keeps time linear, and makes a long file behave like a short one.
    """
    size = 2 * loudness.PER_SECOND
    shortest, longest = (seconds // 2 for seconds in SCENES)
    if len(frames) < 2 * shortest * size:
        return np.array([0, len(frames)])
    sums = gaussian.running(block_statistics(frames, size))
    edges = optimal_partition(sums, np.full(len(sums), SCENE_PRICE), shortest, longest, RIDGE)
    return np.minimum(edges * size, len(frames))


@dataclass
class Scene:
    blocks: Floats  # Statistics.
    tau: float
    links: Links
    frame_prices: Floats  # Of a switch at each frame.
    pauses: Floats  # How much of a pause lies near each block, from 0 to 1.

    @classmethod
    def of(cls, frames: Frames, level: Floats, eagerness: float) -> "Scene":
        """From frames that are NaN where too quiet. `eagerness` divides the price of a switch."""
        frames = standardised(frames)
        discount = PAUSE_DISCOUNT * loudness.pauses(level, REACH)
        return cls(
            block_statistics(frames),
            correlation_time(frames, VOICE.hop),
            Links(frames, BLOCK, GROUP, APART),
            SWITCH / eagerness * (1 - discount),
            loudness.pauses(level, loudness.PER_SECOND // 4)[::BLOCK],
        )

    def partition(self) -> Indices:
        """The piece that each block falls in."""
        if len(self.blocks) < PIECES[0]:
            return np.zeros(len(self.blocks), np.int64)
        price = PIECE_PRICE * self.tau * gaussian.penalty(gaussian.side_of(self.blocks) - 1, 1000)
        prices = np.full(len(self.blocks), price)
        edges = optimal_partition(gaussian.running(self.blocks), prices, *PIECES, RIDGE)
        return np.repeat(np.arange(len(edges) - 1), np.diff(edges))

    def scores(self, labels: Indices) -> Floats:
        """Each block's log-likelihood under each cluster, counting τ frames as one."""
        stats = gaussian.pooled(self.blocks, labels)
        return self.blocks @ source_models(stats, stats.sum(axis=0)).T / self.tau

    def resegmented(self, labels: Indices, rate: float = 1.0) -> Indices:
        return renumbered(best_path(self.scores(labels), rate * self.frame_prices[::BLOCK]))
