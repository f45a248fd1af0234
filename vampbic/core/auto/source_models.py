"""One Gaussian a cluster, and how well such models tell clusters apart."""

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


def block_scores(blocks: Floats, labels: Indices, tuning: Tuning) -> tuple[Floats, Floats]:
    """Log-likelihoods (blocks, clusters), and each block's held-out one: under its own cluster,
    fitted without the block's stretch."""
    folds, owners = np.empty_like(labels), list[int]()
    counts = blocks[:, 0].copy()
    for cluster in range(labels.max() + 1):
        members = np.flatnonzero(labels == cluster)
        own = equal_shares(counts[members], FOLD)
        folds[members] = own + len(owners)
        owners += [cluster] * (own[-1] + 1)
    parts = gaussian.pooled(blocks, folds)
    stats, whole = gaussian.pooled(parts, np.array(owners)), parts.sum(axis=0)
    without = fit(stats[owners] - parts, whole, tuning)
    return blocks @ fit(stats, whole, tuning).T, gaussian.likelihoods(blocks, without, folds)


def separation(blocks: Floats, labels: Indices, tuning: Tuning) -> Floats:
    """d′ between each two clusters: held-out cells' mean log-likelihood ratio, over its spread."""
    scores, held_out = block_scores(blocks, labels, tuning)
    scores[np.arange(len(blocks)), labels] = held_out
    mean, variance = np.zeros((2, scores.shape[1], scores.shape[1]))
    for cluster in range(len(mean)):
        counts, own = blocks[labels == cluster, 0], scores[labels == cluster]
        cells = equal_shares(counts, CELL)
        ratios = gaussian.pooled(own[:, cluster, None] - own, cells)
        ratios /= np.maximum(np.bincount(cells, counts), 1)[:, None]
        mean[cluster], variance[cluster] = ratios.mean(axis=0), ratios.var(axis=0)
    spread = np.sqrt((variance + variance.T) / 2 + LEAST_VARIANCE)
    return np.asarray((mean + mean.T) / 2 / spread)
