"""Which pieces of a scene come from one source."""

import numpy as np

from vampbic.base.arrays import Floats, Indices, Mask
from vampbic.core.auto.loudness import PER_SECOND
from vampbic.core.auto.scene import Scene
from vampbic.core.auto.sources import RIDGE, held_out_scores, separation
from vampbic.core.runs import renumbered, run_starts
from vampbic.core.stats import gaussian

MOST = 12  # Clusters with which resegmentation starts.
LONG_TURN = 5.0  # Seconds, past which a turn's length proves nothing more.
GREAT_GAIN = 2.5  # Nats. More than this comes from a narrow cluster, such as one repeated word.
ORDINARY = 1.0  # Nats a frame.
PAUSE_WEIGHT = 1.5
DISTINCT = 7.3


def cluster(scene: Scene, eagerness: float, fewest: int = 1, most: int | None = None) -> Indices:
    """The source of each block: resegment and merge until every two clusters are distinct."""

    def resegmented(labels: Indices, final: bool = False) -> Indices:
        moved = scene.resegmented(labels, final)
        return moved if moved.max() + 1 >= fewest else labels

    labels = merged(scene, scene.partition(), max(MOST, 2 * fewest))
    while labels.max() >= fewest:
        labels = resegmented(labels)
        count = int(labels.max()) + 1
        doubtful = distinctness(scene, labels) < DISTINCT / eagerness
        if count == fewest or (count <= (most or count) and not doubtful.any()):
            break
        labels = merged(scene, labels, count - 1, doubtful if doubtful.any() else True)
    return resegmented(labels, final=True)


def merged(scene: Scene, labels: Indices, count: int, allowed: Mask | bool = True) -> Indices:
    """Merge down to `count` clusters, always the allowed two that share the most links."""
    seen, chance = scene.links.tallies(labels)
    chance *= scene.advice(labels)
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

    ΔBIC grows with the recording, and in the end splits one voice by vowel or register. This
    doesn't. It asks how reliably unseen cells tell the clusters apart, how long each holds the
    floor, what ΔBIC gains on a single observation, and whether they take over in pauses.
    """
    stats = gaussian.pooled(scene.blocks, labels)
    sizes, starts, k = np.maximum(stats[:, 0], 1), run_starts(labels), len(stats)

    turns = np.minimum(sizes / PER_SECOND / np.bincount(labels[starts]), LONG_TURN)
    turn, share = np.minimum.outer(turns, turns), np.minimum.outer(sizes, sizes) / sizes.sum()
    shapes = stats / sizes[:, None]
    gain = gaussian.glr(shapes.repeat(k, axis=0), np.tile(shapes, (k, 1)), RIDGE).reshape(k, k)

    switches, depths = np.zeros((2, k, k))
    pairs = labels[starts[1:] - 1], labels[starts[1:]]
    np.add.at(switches, pairs, 1)
    np.add.at(depths, pairs, scene.pauses[starts[1:]])
    # One made-up switch in a middling pause steadies the mean of a few.
    pause = (depths + depths.T + 2 / 3) / (switches + switches.T + 1)

    scores = held_out_scores(scene.blocks, labels)
    evidence = separation(scene.blocks, labels, scores) * np.exp(PAUSE_WEIGHT * pause)
    evidence *= np.cbrt(
        turn**2 * gain.clip(0, GREAT_GAIN) / scene.tau * np.sqrt(share)
    ) * scene.advice(labels)
    # Brief turns that another cluster's model finds ordinary are its refrain, not a source.
    fit = gaussian.pooled(scores, labels) / sizes[:, None]
    refrain = (np.diag(fit) - fit < ORDINARY) & (turns[:, None] < LONG_TURN / 2)
    evidence[refrain | refrain.T] = 0
    np.fill_diagonal(evidence, np.inf)
    return np.asarray(evidence)
