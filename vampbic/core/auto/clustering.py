"""Which blocks of a scene come from one source: agglomerative clustering, with resegmentation."""

from collections.abc import Sequence

import numpy as np

from vampbic.base.arrays import Floats, Indices, Mask
from vampbic.core.auto import source_models
from vampbic.core.auto.distinctness import distinctness
from vampbic.core.auto.evidence import Evidence
from vampbic.core.auto.loudness import pause_depth
from vampbic.core.auto.neighbours import NeighbourGraph
from vampbic.core.auto.partition import partition
from vampbic.core.auto.scene import Scene
from vampbic.core.runs import renumbered
from vampbic.core.search.viterbi import best_path
from vampbic.core.stats import gaussian


class Clustering:
    """`strictness` multiplies the threshold of distinctness and the penalty of a switch."""

    def __init__(self, scene: Scene, evidence: Sequence[Evidence], strictness: float) -> None:
        self.scene, self.evidence, self.tuning = scene, evidence, scene.tuning
        self.graph = NeighbourGraph(scene)
        self.threshold = self.tuning.threshold * strictness
        priors = (piece.boundary_prior() for piece in evidence)
        self.boundary_prior = sum(priors, np.zeros(len(scene.blocks)))
        pause = pause_depth(scene.level, scene.block_size // 2 + 1, self.tuning)
        # For each frame. A pause halves it, and so does a change that the evidence expects.
        self.switch_penalties = self.tuning.switch_penalty * strictness * (1 - pause / 2)
        self.switch_penalties *= 1 - scene.by_frame(self.boundary_prior) / 2

    def labels(self, fewest: int = 1, most: int | None = None) -> Indices:
        """Resegment and merge until every two clusters are distinct, within these counts."""
        pieces = partition(self.scene, self.boundary_prior)
        labels = self._merged(pieces, max(self.tuning.most_clusters, 2 * fewest))
        while labels.max() >= fewest:
            labels = self._resegmented(labels, fewest, final=False)
            count = int(labels.max()) + 1
            doubtful = self.distinctness(labels) < self.threshold
            if count == fewest or (count <= (most or count) and not doubtful.any()):
                break
            labels = self._merged(labels, count - 1, doubtful if doubtful.any() else True)
        return self._resegmented(labels, fewest, final=True)

    def distinctness(self, labels: Indices) -> Floats:
        return distinctness(self.scene, labels) * self._odds(labels)

    def _odds(self, labels: Indices) -> Floats:
        odds = np.ones((labels.max() + 1, labels.max() + 1))
        for piece in self.evidence:
            odds *= piece.odds(labels)
        return odds

    def _merged(self, labels: Indices, count: int, allowed: Mask | bool = True) -> Indices:
        """Merge down to `count` clusters, always the allowed two of the greatest affinity."""
        links, by_chance = self.graph.links_between(labels)
        by_chance *= self._odds(labels)
        candidates = ~np.eye(len(links), dtype=bool) & allowed
        for _ in range(len(links) - count):
            affinity = self.graph.affinity(links, by_chance) * candidates
            kept, gone = divmod(int(affinity.argmax()), len(links))
            for table in (links, by_chance):
                table[kept] += table[gone]
                table[:, kept] += table[:, gone]
            candidates[gone] = candidates[:, gone] = False
            labels = np.where(labels == gone, kept, labels)
        return renumbered(labels)

    def _resegmented(self, labels: Indices, fewest: int, final: bool) -> Indices:
        """The likeliest labels under the clusters' models, unless that leaves too few clusters."""
        blocks = self.scene.blocks
        stats = gaussian.pooled(blocks, labels)
        scores = blocks @ source_models.fit(stats, stats.sum(axis=0), self.tuning).T
        penalties = self.switch_penalties[:: self.scene.block_size]
        if not final:  # A model that has seen a stretch clings to it, however wrongly.
            scores = (scores + source_models.held_out_scores(blocks, labels, self.tuning)) / 2
            penalties = penalties * self.tuning.early_switch_share
        scores /= self.scene.tau
        for piece in self.evidence:
            scores += piece.scores(labels)
        moved = renumbered(best_path(scores, np.ascontiguousarray(penalties)))
        return moved if moved.max() + 1 >= fewest else labels
