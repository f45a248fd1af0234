"""What a piece of evidence may tell `auto`."""

from collections.abc import Callable

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.scene import Scene


class Evidence:
    """One scene's evidence of one sort. All pieces' answers are added, and by default are 0."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.tuning = scene, scene.tuning

    def boundary_prior(self) -> Floats:
        """For each block, from 0 to 1: how much a change is expected at its start."""
        return np.zeros(len(self.scene.blocks))

    def scores(self, labels: Indices, final: bool) -> Floats | float:
        """Log-likelihoods (blocks, clusters), for resegmentation.

        Until the `final` pass, a block should count for less in its own cluster's model, since a
        model that has seen a stretch clings to it, however wrongly.
        """
        return 0.0

    def log_odds(self, labels: Indices) -> Floats | float:
        """For each two clusters, how much this speaks for their being two sources."""
        return 0.0


EvidenceFor = Callable[[Scene], Evidence]
