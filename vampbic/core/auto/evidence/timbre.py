"""Evidence from a full-covariance Gaussian of each cluster's MFCCs."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.evidence.base import Evidence
from vampbic.core.auto.source_models import block_scores, separation

LEAST_SEPARATION = 0.2  # Added to d′, so that its logarithm stays finite.


class Timbre(Evidence):
    def scores(self, labels: Indices, final: bool) -> Floats:
        """τ frames count as one, and a cough or a high note doesn't outweigh its whole turn."""
        blocks, scale = self.scene.blocks, self.tuning.outlier_scale
        scores, held_out = block_scores(blocks, labels, self.tuning)
        if not final:
            own = np.arange(len(blocks)), labels
            scores[own] = (scores[own] + held_out) / 2
        misfits = (scores.max(axis=1, keepdims=True) - scores) / self.scene.tau
        return np.asarray(-scale * np.log1p(misfits / scale))

    def log_odds(self, labels: Indices) -> Floats:
        """From how reliably unseen half seconds tell each two clusters apart, unless they sing.

        ΔBIC wouldn't do: it grows with the recording, and in the end splits one voice by its
        vowels. Even this measure parts one singer's registers as well as it parts two singers.
        """
        d_prime = separation(self.scene.blocks, labels, self.tuning).clip(0) + LEAST_SEPARATION
        unsung = self.scene.share_of("speech", labels) + self.scene.share_of("music", labels)
        weight = self.tuning.separation_weight * np.add.outer(unsung, unsung) / 2
        return np.asarray(weight * np.log(d_prime))
