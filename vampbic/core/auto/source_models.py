"""One Gaussian a cluster, and how well such models tell clusters apart."""

from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.auto.tuning import Tuning
from vampbic.core.stats import gaussian

CELL = 25  # Frames, about two syllables: the unit on which clusters are told apart.
FOLD = 3 * CELL  # Frames that are held out of a model together.
LEAST_VARIANCE = 0.3  # Of a cell's score, which a few cells would understate.


def block_statistics(frames: Frames, size: int) -> Floats:
    """A row of statistics for every `size` frames."""
    return gaussian.statistics(frames, np.r_[0 : len(frames) : size, len(frames)])


def fit(stats: Floats, whole: Floats, tuning: Tuning) -> Floats:
    """A model for each row of statistics, drawn a little towards those of the `whole`."""
    return gaussian.models(stats + whole * tuning.prior_frames / max(whole[0], 1), tuning.ridge)


def equal_shares(counts: Floats, size: int) -> Indices:
    """Consecutive blocks, with these counts of frames, dealt into two or more shares of `size`."""
    total = max(int(counts.sum()), 1)
    positions: Indices = np.maximum(counts.cumsum().astype(np.int64) - 1, 0)
    return positions * max(2, total // size) // total


class _Fitted(NamedTuple):
    """One cluster. `scores` has a row for every block, and the rest for each of its `members`."""

    members: Indices
    scores: Floats
    held_out: Floats
    cells: Indices


class SourceModels:
    """Fits and compares clusters of these blocks. Most outlive a merge, so each is fitted once."""

    def __init__(self, blocks: Floats, tuning: Tuning) -> None:
        self.blocks, self.tuning = blocks, tuning
        self.counts, self.whole = blocks[:, 0].copy(), blocks.sum(axis=0)
        self.fitted: dict[bytes, _Fitted] = {}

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
        owners = np.arange(len(clusters)).repeat(sizes)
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
                self.fitted[mask.tobytes()] = self._fit(np.flatnonzero(mask))
        return [self.fitted[mask.tobytes()] for mask in masks]

    def _fit(self, members: Indices) -> _Fitted:
        own, counts = self.blocks[members], self.counts[members]
        folds = equal_shares(counts, FOLD)
        parts = gaussian.pooled(own, folds)
        stats = parts.sum(axis=0, keepdims=True)
        models = fit(np.concatenate([stats - parts, stats]), self.whole, self.tuning)
        held_out = gaussian.likelihoods(own, models, folds)
        return _Fitted(members, self.blocks @ models[-1], held_out, equal_shares(counts, CELL))


def _scores(clusters: list[_Fitted], held_out_share: float) -> Floats:
    scores = np.column_stack([cluster.scores for cluster in clusters])
    for column, (members, seen, held_out, _) in zip(scores.T, clusters, strict=True):
        column[members] = held_out_share * held_out + (1 - held_out_share) * seen[members]
    return scores
