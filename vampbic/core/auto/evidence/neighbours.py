"""Evidence from a graph that links each frame to its k nearest neighbours elsewhere in the scene.

A source repeats its notes and vowels, so two of its stretches share many links even when their
Gaussians differ.
"""

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.auto.evidence.base import Evidence
from vampbic.core.auto.scene import Scene
from vampbic.core.jit import kernel
from vampbic.core.search.nearest import nearest
from vampbic.core.stats import gaussian
from vampbic.core.stats.calibration import whitened_by_steps

FRAMES_IN_A_POINT = 2
LEAST_GAP = 2.0  # Seconds. Closer frames are alike just for being one note or word.
EMBEDDING_AXES = 12  # Its principal ones hold nearly all that it says.


def find_links(scene: Scene) -> Indices:
    """Two rows of the recording's frame numbers: a point, and one of its neighbours."""
    points, times = _points(scene)
    distance = scene.grid.count(LEAST_GAP)
    count = max(1, round(scene.tuning.neighbour_share * len(scene.frames) / FRAMES_IN_A_POINT))
    too_close = np.searchsorted(times, times[:, None] + np.array([1 - distance, distance]))
    # Hubs, the points in crowded regions, would be everyone's neighbour.
    nearness = nearest(points, np.zeros(len(points)), too_close, count)[1]
    hubness = np.maximum(nearness.mean(axis=1), -1e3)
    found, nearness = nearest(points, hubness / 2, too_close, count)
    rows, ranks = np.nonzero(nearness > -np.inf)
    return np.asarray(scene.at[times][np.stack([rows, found[rows, ranks]])])


class Neighbours(Evidence):
    """Link i joins the blocks `here[i]` and `there[i]`, and is listed once each way.

    The `links` may have been found among only some of the scene's frames: those that aren't copies.
    """

    def __init__(self, scene: Scene, links: Indices) -> None:
        super().__init__(scene)
        block_of = np.zeros(scene.at[-1] + 1 - scene.at[0], np.int64)  # Each frame from its first.
        block_of[scene.at - scene.at[0]] = np.arange(len(scene.at)) // scene.block_size
        ends = block_of[links - scene.at[0]]
        self.here, self.there = ends.ravel(), ends[::-1].ravel()
        self.reach = scene.grid.count(LEAST_GAP) // scene.block_size
        self.degrees = np.bincount(self.here, minlength=len(scene.blocks)).astype(np.float64)
        # Half a block's usual links, which are added to steady a count of few.
        self.prior = (len(self.here) + 1) / len(scene.blocks) / 2

    def scores(self, labels: Indices, final: bool) -> Floats:
        """A block's links to each cluster, against that cluster's share of all links."""
        links = _links_to_clusters(self.here, self.there, labels)
        shares = (np.bincount(labels, self.degrees) + 1) / (len(self.here) + links.shape[1])
        ratios = (links / shares + self.prior) / (self.degrees[:, None] + self.prior)
        return np.asarray(
            self.tuning.neighbour_score * np.log(ratios) * self.scene.heard_share[:, None]
        )

    def log_odds(self, labels: Indices) -> Floats:
        affinity = self.affinity(*self.links_between(labels))
        return -self.tuning.affinity_weight * np.log(affinity)

    def links_between(self, labels: Indices) -> tuple[Floats, Floats]:
        """Links between each two clusters, and how many chance would give."""
        links = gaussian.pooled(_links_to_clusters(self.here, self.there, labels), labels)
        by_chance = _chance_links(labels, self.degrees, self.reach)
        by_chance *= len(self.here) / max(by_chance.sum(), 1)
        return links, by_chance

    def affinity(self, links: Floats, by_chance: Floats) -> Floats:
        """Links against chance, drawn towards 1 where there are few of either."""
        return np.asarray((links + self.prior) / (by_chance + self.prior))


@kernel
def _links_to_clusters(here: Indices, there: Indices, labels: Indices) -> Floats:
    """How many links each block has to each cluster."""
    links = np.zeros((len(labels), labels.max() + 1))
    for link in range(len(here)):
        links[here[link], labels[there[link]]] += 1
    return links


@kernel
def _chance_links(labels: Indices, degrees: Floats, reach: int) -> Floats:
    """For each two clusters, the products of their blocks' degrees, but for close blocks."""
    count = labels.max() + 1
    products, far = np.zeros((count, count)), np.zeros(count)  # Of the blocks well before this one.
    for block in range(reach, len(labels)):
        far[labels[block - reach]] += degrees[block - reach]
        for other in range(count):
            products[labels[block], other] += degrees[block] * far[other]
    return products + products.T


def _points(scene: Scene) -> tuple[Frames, Indices]:
    """Means of a few frames, each beside its block's embedding, and the frames where they start."""
    whole = len(scene.frames) // FRAMES_IN_A_POINT * FRAMES_IN_A_POINT
    means = scene.frames[:whole].reshape(-1, FRAMES_IN_A_POINT, scene.frames.shape[1]).mean(axis=1)
    times = np.flatnonzero(~np.isnan(means[:, 0])) * FRAMES_IN_A_POINT
    cepstra = whitened_by_steps(means)[times // FRAMES_IN_A_POINT]
    if not len(times):
        return cepstra, times
    blocks = times // scene.block_size
    embeddings = scene.embeddings[blocks] / scene.heard_share[blocks, None]
    embeddings -= embeddings.mean(axis=0)
    embeddings = embeddings @ np.linalg.eigh(embeddings.T @ embeddings)[1][:, -EMBEDDING_AXES:]
    scale = np.sqrt(cepstra.var(axis=0).sum() / (embeddings.var(axis=0).sum() + 1e-9))
    embeddings *= scene.tuning.neighbour_embedding * scene.embedding_trust * scale
    return np.hstack([cepstra, embeddings], dtype=np.float32), times
