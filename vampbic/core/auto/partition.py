"""The first partition of a scene, which cuts too often so that it misses no change."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.scene import Scene
from vampbic.core.runs import renumbered, sliding
from vampbic.core.search.pelt import optimal_partition
from vampbic.core.stats import gaussian

STEP, LONGEST_PIECE = 2, 100  # Blocks. Both are there to save time.
NOMINAL_FRAMES = 1000  # BIC's N, fixed so that a scene's length doesn't change the penalty.
LIKELY = 0.4  # A boundary prior that is worth a cut.


def partition(scene: Scene, boundary_prior: Floats) -> Indices:
    """Labels with a cluster for each piece: BIC's best partition, cut at the prior's peaks too."""
    shortest = scene.grid.coarsened(scene.block_size * STEP).count(scene.tuning.shortest_piece)
    reach = shortest * STEP // 2 + 1
    peaks = boundary_prior == sliding(np.maximum, boundary_prior, reach, reach)
    return renumbered(_best_by_bic(scene, shortest) + np.cumsum(peaks & (boundary_prior > LIKELY)))


def _best_by_bic(scene: Scene, shortest: int) -> Indices:
    """A piece is modelled by a Gaussian of its MFCCs and by the direction of its embeddings."""
    tuning, count = scene.tuning, len(scene.blocks)
    places = np.r_[0:count:STEP, count]
    if len(places) <= shortest:
        return np.zeros(count, np.int64)
    # The Gaussians count every frame, so the rest is multiplied by τ to keep the balance.
    bic_penalty = gaussian.bic_penalty(scene.frames.shape[1], NOMINAL_FRAMES)
    concentration = tuning.embedding_score * scene.embedding_trust
    edges = optimal_partition(
        gaussian.running(scene.blocks)[places],
        gaussian.running(scene.embeddings)[places] * concentration * scene.tau,
        tuning.partition_weight * bic_penalty * scene.tau,
        shortest,
        LONGEST_PIECE // STEP,
        tuning.ridge,
    )
    return np.arange(len(edges) - 1).repeat(STEP * np.diff(edges))[:count]
