"""One Gaussian a cluster, and how well such models tell clusters apart."""

from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.auto.tuning import Tuning
from vampbic.core.jit import kernel
from vampbic.core.stats import gaussian

CELL = 25  # Frames, about two syllables: the unit on which clusters are told apart.
FOLD = 3 * CELL  # Frames that are held out of a model together.
LEAST_VARIANCE = 0.3  # Of a cell's score, which a few cells would understate.


def block_statistics(frames: Frames, size: int) -> Floats:
    """A row of statistics for every `size` frames."""
    return gaussian.statistics(frames, np.r_[0 : len(frames) : size, len(frames)])


def prior_from(whole: Floats, tuning: Tuning) -> Floats:
    """Statistics to add to a cluster's, which draw its model a little towards the `whole`."""
    return np.asarray(whole * tuning.prior_frames / max(whole[0], 1))


@kernel
def equal_shares(blocks: Floats, size: int) -> Indices:
    """Consecutive blocks dealt into two or more shares of about `size` frames."""
    total, dealt = max(int(blocks[:, 0].sum()), 1), 0
    shares = np.empty(len(blocks), np.int64)
    for block in range(len(blocks)):
        dealt += int(blocks[block, 0])
        shares[block] = max(dealt - 1, 0) * max(2, total // size) // total
    return shares


class _Fitted(NamedTuple):
    """One cluster. `scores` has a row for every block, and the rest for each of its `members`."""

    members: Indices
    scores: Floats
    held_out: Floats
    cells: Indices  # Which of the cluster's cells the block falls in.


class SourceModels:
    """Fits and compares clusters of these blocks. Most outlive a merge, so each is fitted once."""

    def __init__(self, blocks: Floats, tuning: Tuning) -> None:
        self.blocks, self.counts = blocks, blocks[:, 0].copy()
        self.prior, self.ridge = prior_from(blocks.sum(axis=0), tuning), tuning.ridge
        self.fitted: dict[bytes, _Fitted] = {}  # By membership. A scene has about a hundred.

    def scores(self, labels: Indices, held_out_share: float) -> Floats:
        """Log-likelihoods (blocks, clusters).

        Under a block's own cluster, the given share comes from a model that hasn't seen its fold.
        """
        return _scores(self._clusters(labels), held_out_share)

    def separation(self, labels: Indices) -> Floats:
        """d′ for each two clusters: held-out cells' mean log-likelihood ratio, over its spread."""
        clusters = self._clusters(labels)
        scores, cells, sizes = _scores(clusters, 1), np.empty_like(labels), list[int]()
        for cluster in clusters:
            cells[cluster.members] = sum(sizes) + cluster.cells
            sizes.append(cluster.cells[-1] + 1)
        owners = np.arange(len(clusters)).repeat(sizes)  # The cluster of each cell.
        totals = gaussian.pooled(scores, cells)
        ratios = totals[np.arange(len(owners)), owners, None] - totals
        ratios /= np.maximum(np.bincount(cells, self.counts), 1)[:, None]
        mean, square = (gaussian.pooled(ratios**n, owners) / np.c_[sizes] for n in (1, 2))
        variance = square - mean**2
        spread = np.sqrt((variance + variance.T) / 2 + LEAST_VARIANCE)
        return np.asarray((mean + mean.T) / 2 / spread)

    def _clusters(self, labels: Indices) -> list[_Fitted]:
        masks = labels == np.arange(labels.max() + 1)[:, None]
        for mask in masks:
            if mask.tobytes() not in self.fitted:
                members = np.flatnonzero(mask)
                found = _fit(self.blocks, self.blocks[members], self.prior, self.ridge)
                self.fitted[mask.tobytes()] = _Fitted(members, *found)
        return [self.fitted[mask.tobytes()] for mask in masks]


@kernel
def _fit(
    blocks: Floats, own: Floats, prior: Floats, ridge: float
) -> tuple[Floats, Floats, Indices]:
    """A cluster's scores, held-out scores and cells, from its `own` blocks."""
    folds = equal_shares(own, FOLD)
    parts = gaussian.pooled(own, folds)
    stats = np.empty((len(parts) + 1, len(prior)))  # Without each fold, and last with them all.
    for k in range(len(prior)):
        stats[-1, k] = prior[k] + parts[:, k].sum()
        for fold in range(len(parts)):
            stats[fold, k] = stats[-1, k] - parts[fold, k]
    models = gaussian.models(stats, ridge)
    return blocks @ models[-1], gaussian.likelihoods(own, models, folds), equal_shares(own, CELL)


def _scores(clusters: list[_Fitted], held_out_share: float) -> Floats:
    scores = np.column_stack([cluster.scores for cluster in clusters])
    for column, (members, seen, held_out, _) in zip(scores.T, clusters, strict=True):
        column[members] = held_out_share * held_out + (1 - held_out_share) * seen[members]
    return scores
