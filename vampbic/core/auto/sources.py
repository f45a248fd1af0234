"""One Gaussian a source, and how well such models tell sources apart."""

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.stats import gaussian

BLOCK = 5  # Frames: statistics are summed over 0.1 s.
CELL = 25  # Frames: about two syllables.
FOLD = 75  # Frames that are held out of a model together.
RIDGE = 0.03
PRIOR = 30  # Frames of all the sound in each model, so that a small cluster can't fit itself.
LEAST_VARIANCE = 0.3  # Of a cell's ratio, which a few cells would otherwise understate.


def block_statistics(frames: Frames, size: int = BLOCK) -> Floats:
    return gaussian.statistics(frames, np.r_[0 : len(frames) : size, len(frames)])


def source_models(stats: Floats, whole: Floats) -> Floats:
    return gaussian.models(stats + whole * PRIOR / max(whole[0], 1), RIDGE)


def shares(counts: Floats, size: int) -> Indices:
    """Consecutive blocks dealt into two or more equal shares of about `size` frames."""
    total = max(int(counts.sum()), 1)
    positions: Indices = np.maximum(counts.cumsum().astype(np.int64) - 1, 0)
    return positions * max(2, total // size) // total


def held_out_scores(blocks: Floats, labels: Indices) -> Floats:
    """Each block's log-likelihood under each cluster, its own being fitted without its stretch."""
    folds, owners = np.empty_like(labels), list[int]()
    for cluster in range(labels.max() + 1):
        own = shares(blocks[labels == cluster, 0], FOLD)
        folds[labels == cluster] = own + len(owners)
        owners += [cluster] * (own[-1] + 1)
    parts = gaussian.pooled(blocks, folds)
    stats, whole = gaussian.pooled(parts, np.array(owners)), parts.sum(axis=0)
    scores = blocks @ source_models(stats, whole).T
    without = source_models(stats[owners] - parts, whole)
    scores[np.arange(len(blocks)), labels] = np.einsum("ij,ij->i", blocks, without[folds])
    return scores


def separation(blocks: Floats, labels: Indices, scores: Floats) -> Floats:
    """d′ between each two clusters: held-out cells' mean log-likelihood ratio, over its spread."""
    mean, variance = np.zeros((2, scores.shape[1], scores.shape[1]))
    for cluster in range(len(mean)):
        counts, mine = blocks[labels == cluster, 0], scores[labels == cluster]
        cells = shares(counts, CELL)
        ratios = gaussian.pooled(mine[:, cluster, None] - mine, cells)
        ratios /= np.maximum(np.bincount(cells, counts), 1)[:, None]
        mean[cluster], variance[cluster] = ratios.mean(axis=0), ratios.var(axis=0)
    return np.asarray((mean + mean.T) / 2 / np.sqrt((variance + variance.T) / 2 + LEAST_VARIANCE))
