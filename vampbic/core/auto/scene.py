"""Scenes: a few minutes of sound, calibrated on their own, in which sources are told apart.

Working scene by scene keeps time linear, and makes a long file behave like a short one.
"""

from itertools import pairwise

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.sound import Sound
from vampbic.core.auto.source_models import block_statistics
from vampbic.core.auto.tuning import Tuning
from vampbic.core.runs import sliding
from vampbic.core.search.pelt import optimal_partition
from vampbic.core.stats import gaussian
from vampbic.core.stats.calibration import correlation_time, standardised
from vampbic.segmentation import KINDS

STEP = 2.0  # Seconds between the places where a scene may end.
KEPT_PAUSE = 0.2  # Seconds of a silence that stay in its scene, as a pause.


def cut_into_scenes(sound: Sound, tuning: Tuning) -> list[Indices]:
    """The numbers of each scene's frames, by the recording's best partition on a coarse grid.

    Silences and a quiet start or end are left out, or they would move the grid of blocks.
    """
    first, last = np.flatnonzero(sound.heard)[[0, -1]]
    kept = np.flatnonzero(sliding(np.maximum, ~sound.silent, sound.grid.count(KEPT_PAUSE), 0))
    kept = kept[(kept >= first) & (kept <= last)]
    step = sound.grid.count(STEP)
    shortest, longest = (round(s / STEP) for s in (tuning.shortest_scene, tuning.longest_scene))
    if len(kept) < 2 * shortest * step:
        return [kept]
    sums = gaussian.running(block_statistics(sound.frames[kept], step))
    no_embeddings = np.zeros((len(sums), 0))
    edges = optimal_partition(
        sums, no_embeddings, tuning.scene_penalty, shortest, longest, tuning.ridge
    )
    return [kept[start * step : stop * step] for start, stop in pairwise(edges)]


class Scene:
    """The frames of a sound that are numbered `at`, and their blocks."""

    def __init__(self, sound: Sound, at: Indices, tuning: Tuning) -> None:
        self.at, self.grid, self.block_size, self.tuning = at, sound.grid, sound.block_size, tuning
        self.frames, self.level = standardised(sound.frames[at]), sound.level[at]
        self.tau = correlation_time(self.frames, self.grid.hop)
        self.blocks = block_statistics(self.frames, self.block_size)
        self.heard_share = self.blocks[:, 0] / self.block_size  # The share of each block.
        middles = np.arange(len(self.blocks)) * self.block_size + self.block_size // 2
        embeddings, kinds = sound.outputs_at(at[middles.clip(max=len(at) - 1)])
        # Both count as much as their block is heard. The embeddings have a mean length of 1.
        self.embeddings, self.kinds = (
            embeddings * self.heard_share[:, None],
            kinds * self.heard_share[:, None],
        )
        self.embeddings *= self.heard_share.sum() / (
            np.linalg.norm(self.embeddings, axis=1).sum() + 1e-9
        )
        # The embedding is at its best on speech. Among soloists it follows the register instead.
        shares = self.kind_shares(np.zeros(len(self.blocks), np.int64))
        self.speech, solo = shares["speech"].item(), shares["solo"].item()
        otherwise = tuning.trust_outside_speech * (1 - solo**2)
        self.embedding_trust = self.speech + (1 - self.speech) * otherwise

    def kind_shares(self, labels: Indices) -> dict[str, Floats]:
        """How much of each cluster the network takes for each kind of sound."""
        heard = np.bincount(labels, self.heard_share) + 1e-9
        return dict(zip(KINDS, gaussian.pooled(self.kinds, labels).T / heard, strict=True))

    def by_frame(self, by_block: np.ndarray) -> np.ndarray:
        return by_block.repeat(self.block_size)[: len(self.frames)]
