"""Evidence from how long each cluster holds the floor."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.evidence.base import Evidence
from vampbic.core.runs import run_starts


class TurnLength(Evidence):
    def log_odds(self, labels: Indices) -> Floats:
        """Vowels and registers alternate faster than people do, so the briefer cluster decides."""
        seconds = np.maximum(np.bincount(labels, self.scene.blocks[:, 0]), 1) * self.scene.grid.hop
        turns = np.minimum(seconds / np.bincount(labels[run_starts(labels)]), self.tuning.long_turn)
        return np.asarray(self.tuning.turn_weight * np.log(np.minimum.outer(turns, turns)))
