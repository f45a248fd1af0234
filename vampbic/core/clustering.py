"""Which pieces of a scene come from one source."""

from collections.abc import Iterator

import numpy as np

from vampbic.arrays import Floats, Indices
from vampbic.core import gaussian
from vampbic.core.runs import renumbered, run_starts
from vampbic.core.scene import RIDGE, Scene, source_models

MOST = 12  # Clusters with which resegmentation starts.
CELL = 25  # Frames: about two syllables.
FOLD = 150  # Frames that are held out of a model together.
LONG_TURN = 20.0  # Seconds, past which a turn's length proves little more.
PAUSE_WEIGHT = 1.8
DISTINCT = 8.0


def cluster(scene: Scene, eagerness: float, fewest: int = 1, most: int | None = None) -> Indices:
    """The source of each block: merge and resegment until every two clusters are distinct."""
    kept = None
    for labels in merges(scene, max(MOST, 2 * fewest)):
        count = labels.max() + 1
        if count < fewest and kept is not None:
            return kept
        if count <= fewest:
            break
        if count <= (most or count) and distinctness(scene, labels).min() > DISTINCT / eagerness:
            break
        kept = labels
    return labels


def merges(scene: Scene, most: int = MOST) -> Iterator[Indices]:
    """Ever fewer clusters, down to one. The two that share the most links merge first."""
    labels = scene.partition()
    while True:
        seen, chance = scene.links.tallies(labels)
        alive = np.ones(len(seen), bool)
        for _ in range(len(seen) - most):
            affinity = scene.links.affinity(seen, chance) * np.outer(alive, alive)
            np.fill_diagonal(affinity, 0)
            a, b = divmod(int(affinity.argmax()), len(seen))
            for table in (seen, chance):
                table[a] += table[b]
                table[:, a] += table[:, b]
            labels, alive[b] = np.where(labels == b, a, labels), False
        labels = scene.resegmented(renumbered(labels))
        yield labels
        most = int(labels.max())
        if not most:
            return


def distinctness(scene: Scene, labels: Indices) -> Floats:
    """For each two clusters, the evidence that one ordinary turn gives of two sources.

    BIC's evidence grows with the recording, and in the end splits one voice by vowel or register.
    This doesn't: it asks how far apart the clusters are, how reliably unseen cells tell them
    apart, how long they hold the floor, and whether they take over in pauses.
    """
    return np.exp(terms(scene, labels) @ np.array([1, 0.5, 1.1, -1, PAUSE_WEIGHT]))


def terms(scene, labels):
    stats = gaussian.pooled(scene.blocks, labels)
    sizes, starts = np.maximum(stats[:, 0], 1), run_starts(labels)
    a, b = np.triu_indices(len(stats), 1)

    shapes = stats / sizes[:, None]
    divergence = np.maximum(gaussian.glr(shapes[a], shapes[b], RIDGE), 1e-9)
    turns = sizes / 50 / np.bincount(labels[starts])
    turn = 1 / (1 / np.minimum(turns[a], turns[b]) + 1 / LONG_TURN)

    switches, depths = np.zeros((2, len(stats), len(stats)))
    pairs = labels[starts[1:] - 1], labels[starts[1:]]
    np.add.at(switches, pairs, 1)
    np.add.at(depths, pairs, scene.pauses[starts[1:]])
    pause = ((depths + depths.T)[a, b] + 2 / 3) / ((switches + switches.T)[a, b] + 1)
    z = np.maximum(separation(scene.blocks, labels)[a, b], 0.01)
    return np.c_[np.log(z), np.log(divergence), np.log(turn), np.full(len(a), np.log(scene.tau)), pause]


def separation(blocks: Floats, labels: Indices) -> Floats:
    """d′ between each two clusters: the mean log-likelihood ratio of a cell, over its spread.

    A cell is held out of its own cluster's model, or small clusters would always look distinct.
    """
    stats, whole = gaussian.pooled(blocks, labels), blocks.sum(axis=0)
    others = source_models(stats, whole)
    mean, variance = np.zeros((2, len(stats), len(stats)))
    for source, total in enumerate(stats):
        mine = blocks[labels == source]
        folds, cells = shares(mine[:, 0], FOLD), shares(mine[:, 0], CELL)
        own = source_models(total - gaussian.pooled(mine, folds), whole)[folds]
        ratios = np.einsum("ij,ij->i", own, mine)[:, None] - mine @ others.T
        ratios = gaussian.pooled(ratios, cells) / np.bincount(cells, mine[:, 0]).clip(1)[:, None]
        mean[source], variance[source] = ratios.mean(axis=0), ratios.var(axis=0)
    return np.asarray((mean + mean.T) / 2 / np.sqrt((variance + variance.T) / 2 + 0.3))


def shares(counts: Floats, size: int) -> Indices:
    """Consecutive blocks dealt into two or more equal shares of about `size` frames."""
    total = max(int(counts.sum()), 1)
    return np.asarray((counts.cumsum().astype(np.int64) - 1).clip(0) * max(2, total // size) // total)
