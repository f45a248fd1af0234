"""Which two clusters are the most alike, and so the next to merge."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.evidence.neighbours import Neighbours
from vampbic.core.auto.evidence.network import cosine_distances
from vampbic.core.runs import renumbered
from vampbic.core.stats import gaussian

STEADY_BLOCKS = 30  # At this size, about half of a cluster's distance from its like is chance.


class MergeOrder:
    """Sums for each cluster, which merging only adds up, so that a hundred merges stay quick."""

    def __init__(self, neighbours: Neighbours, labels: Indices) -> None:
        self.neighbours, self.scene, self.labels = neighbours, neighbours.scene, labels
        self.links, self.by_chance = neighbours.links_between(labels)
        self.embeddings = gaussian.pooled(self.scene.embeddings, labels)
        self.sizes = np.bincount(labels, self.scene.heard_share) + 0.5

    def likeness(self) -> Floats:
        """For each two clusters: their affinity in the graph, less their embeddings' distance."""
        chance = np.add.outer(STEADY_BLOCKS / self.sizes, STEADY_BLOCKS / self.sizes)
        distances = cosine_distances(self.embeddings) / (1 + chance)
        weight = self.scene.tuning.embedding_order * self.scene.embedding_trust
        affinity = self.neighbours.affinity(self.links, self.by_chance)
        return np.asarray(np.log(affinity) - weight * np.log(distances))

    def merged(self, count: int) -> Indices:
        """The labels after merging down to `count` clusters."""
        candidates = ~np.eye(len(self.sizes), dtype=bool)
        for _ in range(len(self.sizes) - count):
            best = np.where(candidates, self.likeness(), -np.inf).argmax()
            kept, gone = divmod(int(best), len(self.sizes))
            pair_tables = self.links, self.links.T, self.by_chance, self.by_chance.T
            for table in (*pair_tables, self.embeddings, self.sizes):
                table[kept] += table[gone]
            candidates[gone] = candidates[:, gone] = False
            self.labels = np.where(self.labels == gone, kept, self.labels)
        return renumbered(self.labels)
