"""What a piece of evidence may tell `auto`, beyond the MFCCs."""

from collections.abc import Callable

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.scene import Scene


class Evidence:
    """One scene's evidence of one sort. Each method's default is to say nothing."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def boundary_prior(self) -> Floats:
        """For each block, from 0 to 1: how much a change is expected at its start."""
        return np.zeros(len(self.scene.blocks))

    def scores(self, labels: Indices) -> Floats | float:
        """Log-likelihoods (blocks, clusters), which are added to the Gaussians'."""
        return 0.0

    def odds(self, labels: Indices) -> Floats | float:
        """For each two clusters, the odds that they are different sources."""
        return 1.0


EvidenceFor = Callable[[Scene], Evidence]
