"""Evidence from a full-covariance Gaussian of each cluster's MFCCs."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.evidence.base import Evidence
from vampbic.core.auto.scene import Scene
from vampbic.core.auto.source_models import SourceModels

LEAST_SEPARATION = 0.2  # Added to d′, so that its logarithm stays finite.


class Timbre(Evidence):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.models = SourceModels(scene.blocks, self.tuning)

    def scores(self, labels: Indices, final: bool) -> Floats:
        """τ frames count as one, and a cough or a high note doesn't outweigh its whole turn."""
        scores = self.models.scores(labels, held_out_share=0 if final else 0.5)
        misfits = (scores.max(axis=1, keepdims=True) - scores) / self.scene.tau
        scale = self.tuning.outlier_scale
        return np.asarray(-scale * np.log1p(misfits / scale))

    def log_odds(self, labels: Indices) -> Floats:
        """From how reliably unseen half seconds tell each two clusters apart, unless they sing.

        ΔBIC wouldn't do: it grows with the recording, and in the end splits one voice by its
        vowels. Even this measure parts one singer's registers as well as it parts two singers.
        """
        d_prime = self.models.separation(labels).clip(0) + LEAST_SEPARATION
        shares = self.scene.kind_shares(labels)
        unsung = shares["speech"] + shares["music"]
        weight = self.tuning.separation_weight * np.add.outer(unsung, unsung) / 2
        return np.asarray(weight * np.log(d_prime))
