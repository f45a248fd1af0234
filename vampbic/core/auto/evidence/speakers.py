"""Evidence from pyannote's model, which tells up to three speakers apart in short windows."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.base.streams import Stream
from vampbic.core.auto.evidence.base import Evidence
from vampbic.core.auto.scene import Scene
from vampbic.core.runs import renumbered
from vampbic.core.stats import gaussian
from vampbic.segmentation import KINDS

SPEAKERS = 3  # In a window.
SYLLABLE, SENTENCE = 3, 100  # Blocks.


class WindowSpeakers(Evidence):
    """For each window over a frame, `activity` has its number and its speakers' probabilities."""

    def __init__(self, activity: Stream, scene: Scene) -> None:
        super().__init__(scene)
        slots = np.nan_to_num(activity.frames[scene.at]).reshape(len(scene.at), -1, 1 + SPEAKERS)
        self.overlaps = slots.shape[1]
        numbers = slots[..., 0].astype(int)
        windows = renumbered((numbers - numbers.min()).ravel()).reshape(numbers.shape)
        blocks = np.arange(len(slots))[:, None] // scene.block_size
        trust = _is_spoken(scene)[blocks, None]  # The model knows only speech.
        # How much of each block each speaker of each window fills.
        self.speech = np.zeros((len(scene.blocks), windows.max() + 1, SPEAKERS))
        np.add.at(self.speech, (blocks, windows), slots[..., 1:] * trust / scene.block_size)

    def boundary_prior(self) -> Floats:
        """The share of windows that hear one speaker before a block and another after it."""
        flat, reach = self.speech.reshape(len(self.speech), -1), self.tuning.enough_speech
        before = gaussian.moving_sums(flat, -reach, 0).reshape(self.speech.shape)
        after = gaussian.moving_sums(flat, 0, reach).reshape(self.speech.shape)
        left, right = before.sum(axis=2), after.sum(axis=2)
        weight = np.minimum(np.minimum(left, right) / SYLLABLE, 1)
        different = 1 - (before * after).sum(axis=2) / (left * right + 1e-6)
        return np.asarray((weight * different).sum(axis=1) / (weight.sum(axis=1) + 0.5))

    def scores(self, labels: Indices, final: bool) -> Floats:
        """A block loses for joining a cluster that holds another speaker of its window."""
        spoken = self._by_cluster(labels)
        total = spoken.sum(axis=2, keepdims=True)
        by_others = ((total - spoken) / (total + self.tuning.enough_speech)).reshape(
            len(spoken), -1
        )
        clashes = self.speech.reshape(len(labels), -1) @ by_others.T / self.overlaps
        return np.asarray(-self.tuning.clash_penalty * clashes)

    def log_odds(self, labels: Indices) -> Floats:
        """From the windows that hear both clusters: as one speaker, or as two."""
        spoken = self._by_cluster(labels)
        spoken /= np.maximum(spoken.sum(axis=2, keepdims=True), self.tuning.enough_speech)
        flat, present = spoken.reshape(len(spoken), -1), spoken.sum(axis=2)
        same, both = flat @ flat.T, present @ present.T
        votes = self.tuning.apart_weight * (both - same) - self.tuning.together_weight * same
        return np.asarray(votes / (both + self.overlaps / 2))

    def _by_cluster(self, labels: Indices) -> Floats:
        """Blocks of speech, by cluster, window and speaker."""
        pooled = gaussian.pooled(self.speech.reshape(len(labels), -1), labels)
        return pooled.reshape(-1, *self.speech.shape[1:])


def _is_spoken(scene: Scene) -> Floats:
    """For each block, 1 if our own network hears a fair share of speech around it."""
    around = gaussian.moving_sums(scene.kinds, -SENTENCE // 2, SENTENCE // 2)
    return np.asarray(around[:, KINDS.index("speech")] > around.sum(axis=1) / 3, float)
