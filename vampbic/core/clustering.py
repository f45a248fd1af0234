"""Which pieces of a scene come from one source."""

import numpy as np

from vampbic.arrays import Floats, Indices, Mask
from vampbic.core import gaussian
from vampbic.core.loudness import PER_SECOND
from vampbic.core.runs import renumbered, run_starts
from vampbic.core.scene import RIDGE, Scene, source_models

MOST = 12  # Clusters with which resegmentation starts.
CELL = 25  # Frames: about two syllables.
FOLD = 150  # Frames that are held out of a model together.
LONG_TURN = 5.0  # Seconds, past which a turn's length proves nothing more.
PAUSE_WEIGHT = 1.5
DISTINCT = 7.0
MODE = "a"
WT = [2 / 3, 1 / 3, 1 / 3, 1 / 6]


def cluster(scene: Scene, eagerness: float, fewest: int = 1, most: int | None = None) -> Indices:
    """The source of each block: merge and resegment until every two clusters are distinct."""
    labels = merged(scene, scene.partition(), max(MOST, 2 * fewest))
    while labels.max() >= fewest:
        moved = scene.resegmented(labels, HASTE)
        labels = moved if moved.max() + 1 >= fewest else labels
        count = int(labels.max()) + 1
        if count == fewest:
            break
        doubtful = distinctness(scene, labels) < DISTINCT / eagerness
        if not doubtful.any():
            if count <= (most or count):
                break
            doubtful[:] = True
        if MODE == "b":
            doubtful = doubtful.any(axis=0) | doubtful.any(axis=0)[:, None]
        if MODE == "all":
            doubtful[:] = True
        labels = merged(scene, labels, count - 1, doubtful)
    final = scene.resegmented(labels)
    return final if final.max() + 1 >= fewest else labels

HASTE = 0.6

def merged(scene: Scene, labels: Indices, count: int, allowed: Mask | bool = True) -> Indices:
    """Merge down to `count` clusters, always the allowed two that share the most links."""
    seen, chance = scene.links.tallies(labels)
    open_ = ~np.eye(len(seen), dtype=bool) & allowed
    for _ in range(len(seen) - count):
        a, b = divmod(int((scene.links.affinity(seen, chance) * open_).argmax()), len(seen))
        for table in (seen, chance):
            table[a] += table[b]
            table[:, a] += table[:, b]
        open_[b] = open_[:, b] = False
        labels = np.where(labels == b, a, labels)
    return renumbered(labels)


def distinctness(scene: Scene, labels: Indices) -> Floats:
    """For each two clusters, the evidence that one ordinary turn gives of two sources.

    BIC's evidence grows with the recording, and in the end splits one voice by vowel or register.
    This doesn't. It asks how reliably unseen cells tell the clusters apart, how long each holds
    the floor, what ΔBIC gains on a single observation, and whether they take over in pauses.
    """
    stats = gaussian.pooled(scene.blocks, labels)
    sizes, starts = np.maximum(stats[:, 0], 1), run_starts(labels)
    a, b = np.triu_indices(len(stats), 1)

    turns = np.minimum(sizes / PER_SECOND / np.bincount(labels[starts]), LONG_TURN)
    turn, share = np.minimum(turns[a], turns[b]), np.minimum(sizes[a], sizes[b]) / sizes.sum()
    shapes = stats / sizes[:, None]
    gain = np.maximum(gaussian.glr(shapes[a], shapes[b], RIDGE), 0)

    # One made-up switch in a middling pause steadies the mean of a few.
    switches, depths = np.zeros((2, len(stats), len(stats)))
    pairs = labels[starts[1:] - 1], labels[starts[1:]]
    np.add.at(switches, pairs, 1)
    np.add.at(depths, pairs, scene.pauses[starts[1:]])
    pause = ((depths + depths.T)[a, b] + 2 / 3) / ((switches + switches.T)[a, b] + 1)

    result = np.full((len(stats), len(stats)), np.inf)
    result[a, b] = result[b, a] = (
        separation(scene.blocks, labels)[a, b]
        * turn ** WT[0] * gain ** WT[1] / scene.tau ** WT[2] * share ** WT[3]
        * np.exp(PAUSE_WEIGHT * pause)
    )
    return result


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
