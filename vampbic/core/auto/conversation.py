"""`auto`, advised by a neural model that tells speakers apart within short windows."""

from functools import partial
from typing import Any

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.auto.auto import auto
from vampbic.core.auto.scene import Scene
from vampbic.core.auto.sources import BLOCK
from vampbic.core.changes import Changes
from vampbic.core.runs import renumbered, sliding
from vampbic.core.stats import gaussian
from vampbic.methods import ACTIVITY_SLOTS, ACTIVITY_STRIDE

WITNESS = 10  # Blocks of speech on which a window's word counts in full.
SPOKEN, SUNG = 2.4, 2.7  # τ. The model knows speech, so trust in it fades between these.
# Log-odds. The model seldom parts one voice, but often misses that two are different.
APART, TOGETHER = 2.2, 0.35
CLASH = 5.0  # Nats a block, for sharing a cluster with another speaker of the same window.


def conversation(voice: Frames, activity: Frames, **controls: Any) -> Changes:
    """`activity` is negative where zeros lead or trail the audio. Its windows start after them."""
    heard = activity[:, 0] >= 0
    if not heard.any():
        return auto(voice, **controls)
    latest = (np.arange(len(activity))[:, None] - heard.argmax()) // ACTIVITY_STRIDE
    windows = latest - (latest - np.arange(ACTIVITY_SLOTS)) % ACTIVITY_SLOTS
    activity = activity.clip(0).reshape(len(activity), ACTIVITY_SLOTS, -1)
    return auto(voice, scene_of=lambda at: partial(Advised, activity[at], windows[at]), **controls)


class Advised(Scene):
    """A scene that also knows, for each frame, the windows that cover it and who they hear."""

    def __init__(
        self, activity: Frames, windows: Indices, frames: Frames, level: Floats, eagerness: float
    ) -> None:
        super().__init__(frames, level, eagerness)
        trust = np.interp(self.tau, (SPOKEN, SUNG), (1, 0))
        windows = renumbered((windows - windows.min()).ravel()).reshape(windows.shape)
        self.speech = np.zeros((len(self.blocks), windows.max() + 1, activity.shape[2]))
        blocks = np.arange(len(frames))[:, None] // BLOCK
        np.add.at(self.speech, (blocks, windows), activity * trust / BLOCK)
        self.handover = self._handover()
        self.prices *= 1 - self.handover.repeat(BLOCK)[: len(frames)] / 2

    def partition(self) -> Indices:
        peaks = self.handover == sliding(np.maximum, self.handover, WITNESS // 2, WITNESS // 2)
        return renumbered(super().partition() + np.cumsum(peaks & (self.handover > 0.4)))

    def scores(self, labels: Indices, final: bool) -> Floats:
        spoken = self._by_cluster(labels)
        total = spoken.sum(axis=2, keepdims=True)
        by_others = ((total - spoken) / (total + WITNESS)).reshape(len(spoken), -1)
        clashes = self.speech.reshape(len(labels), -1) @ by_others.T / ACTIVITY_SLOTS
        return np.asarray(super().scores(labels, final) - CLASH * clashes)

    def advice(self, labels: Indices) -> Floats:
        spoken = self._by_cluster(labels)
        spoken /= np.maximum(spoken.sum(axis=2, keepdims=True), WITNESS)
        flat, present = spoken.reshape(len(spoken), -1), spoken.sum(axis=2)
        same, both = flat @ flat.T, present @ present.T
        return np.asarray(
            np.exp((APART * (both - same) - TOGETHER * same) / (both + ACTIVITY_SLOTS / 2))
        )

    def _by_cluster(self, labels: Indices) -> Floats:
        """Blocks of speech, by cluster, window and speaker."""
        pooled = gaussian.pooled(self.speech.reshape(len(labels), -1), labels)
        return pooled.reshape(-1, *self.speech.shape[1:])

    def _handover(self) -> Floats:
        """At each block, the share of windows that hear one speaker before it and another after."""
        sums = np.pad(self.speech.cumsum(axis=0), ((1, 0), (0, 0), (0, 0)))
        at = np.arange(len(self.speech))
        before = sums[at] - sums[np.maximum(at - WITNESS, 0)]
        after = sums[np.minimum(at + WITNESS, len(at))] - sums[at]
        left, right = before.sum(axis=2), after.sum(axis=2)
        weight = np.minimum(np.minimum(left, right) / 3, 1)  # A syllable on each side is enough.
        different = 1 - (before * after).sum(axis=2) / (left * right + 1e-6)
        return np.asarray((weight * different).sum(axis=1) / (weight.sum(axis=1) + 0.5))
