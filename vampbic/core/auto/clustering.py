"""Which blocks of a scene come from one source: agglomerative clustering, with resegmentation."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.evidence.base import EvidenceFor
from vampbic.core.auto.evidence.neighbours import Neighbours
from vampbic.core.auto.evidence.network import main_axis
from vampbic.core.auto.loudness import pause_depth
from vampbic.core.auto.merge_order import MergeOrder
from vampbic.core.auto.partition import partition
from vampbic.core.auto.scene import Scene
from vampbic.core.runs import renumbered, run_starts
from vampbic.core.search.viterbi import best_path


class Hypothesis(NamedTuple):
    """A clustering, and for each two clusters their likeness and the log-odds of two sources."""

    labels: Indices
    log_odds: Floats
    likeness: Floats

    @property
    def clusters(self) -> int:
        return len(self.log_odds)

    @property
    def next_merge(self) -> tuple[int, int]:
        """Of the pairs that are likelier one source than two, the most alike."""
        doubtful = self.log_odds <= max(0, self.log_odds.min())
        return divmod(int(np.where(doubtful, self.likeness, -np.inf).argmax()), self.clusters)


class Clustering:
    """`strictness` above 1 raises the penalty of a switch, and the odds that two sources need."""

    def __init__(
        self, scene: Scene, links: Indices, evidence: Sequence[EvidenceFor], strictness: float
    ) -> None:
        self.scene, self.tuning, self.strictness = scene, scene.tuning, strictness
        self.neighbours = Neighbours(scene, links)  # This piece also orders the merges.
        self.evidence = [self.neighbours, *(piece(scene) for piece in evidence)]
        self.boundary_prior = np.sum([piece.boundary_prior() for piece in self.evidence], axis=0)
        pause = pause_depth(scene.level, scene.block_size // 2 + 1, self.tuning)
        # For each frame. A pause halves it, and a change that the evidence expects lowers it.
        self.switch_penalties = self.tuning.switch_penalty * np.sqrt(strictness) * (1 - pause / 2)
        self.switch_penalties *= 1 - self.tuning.handover_discount * scene.by_frame(
            self.boundary_prior
        )

    def first_labels(self, fewest: int) -> Indices:
        """The partition's stretches, merged down to a few more clusters than can be sources."""
        stretches = partition(self.scene, self.boundary_prior)
        count = max(self.tuning.most_clusters, 2 * fewest)
        return MergeOrder(self.neighbours, stretches).merged(count)

    def split(self, labels: Indices, fewest: int) -> Indices:
        """Each cluster in two, along the main axis of its embeddings, and then settled.

        This finds voices that alternate so quickly that the partition mixed them.
        """
        halves = np.zeros_like(labels)
        for cluster in range(labels.max() + 1):
            own = labels == cluster
            halves[own] = main_axis(self.scene.embeddings[own], self.scene.heard_share[own]) > 0
        return self.resegmented(renumbered(2 * labels + halves), fewest, final=False)

    def hypotheses(self, labels: Indices, fewest: int) -> Iterator[Hypothesis]:
        """Ever fewer clusters, down to `fewest`: resegment, then merge two."""
        while True:
            hypothesis = self.judged(self.resegmented(labels, fewest, final=False))
            yield hypothesis
            if hypothesis.clusters <= fewest:
                return
            kept, gone = hypothesis.next_merge
            labels = renumbered(np.where(hypothesis.labels == gone, kept, hypothesis.labels))

    def judged(self, labels: Indices) -> Hypothesis:
        count = labels.max() + 1
        log_odds = np.full((count, count), -self.tuning.threshold - 2 * np.log(self.strictness))
        for piece in self.evidence:
            log_odds += piece.log_odds(labels)
        np.fill_diagonal(log_odds, np.inf)
        return Hypothesis(labels, log_odds, MergeOrder(self.neighbours, labels).likeness())

    def resegmented(self, labels: Indices, fewest: int, final: bool) -> Indices:
        """The likeliest labels under the clusters' models, unless that leaves too few clusters."""
        scores = np.zeros((len(labels), labels.max() + 1))
        for piece in self.evidence:
            scores += piece.scores(labels, final)
        penalties = self.switch_penalties[:: self.scene.block_size] * self._discount(labels)
        moved = renumbered(best_path(scores, penalties))
        return moved if moved.max() + 1 >= fewest else labels

    def _discount(self, labels: Indices) -> float:
        """As in a hidden Markov model, a switch costs less where switches have been frequent.

        That is only for speech: in singing, quick switches are those of register.
        """
        mean_turn = len(self.scene.frames) * self.scene.grid.hop / len(run_starts(labels))
        return float(min(1, mean_turn / self.tuning.quick_turn) ** (self.scene.speech / 2))
