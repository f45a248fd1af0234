"""One scene from start to finish, and what is kept of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.clustering import Clustering, Hypothesis
from vampbic.core.auto.evidence.base import EvidenceFor
from vampbic.core.auto.evidence.neighbours import find_links
from vampbic.core.auto.linking import Signature
from vampbic.core.auto.repeats import originals
from vampbic.core.auto.scene import Scene
from vampbic.core.auto.sound import Sound
from vampbic.core.auto.source_models import block_statistics, prior_from
from vampbic.core.auto.tuning import Tuning
from vampbic.core.runs import renumbered
from vampbic.core.stats import gaussian
from vampbic.segmentation import KINDS

NEARLY = -0.5  # Log-odds above which a merge was a close call,
SIZEABLE = 0.15  # if each side had at least this share of the scene.


class ClusteredScene(NamedTuple):
    labels: Indices  # For each frame, as are the penalties.
    switch_penalties: Floats
    stats: Floats  # For each cluster, as are the models and the signatures.
    models: Floats
    tau: float
    signatures: list[Signature]
    log_odds: Floats  # For each two clusters.
    nearly_split: bool


@dataclass(frozen=True)
class SceneAnalysis:
    """Gives each scene at least `fewest` clusters if it can, and no more than `most`."""

    sound: Sound
    evidence: Sequence[EvidenceFor]
    tuning: Tuning
    strictness: float
    fewest: int
    most: float

    def __call__(self, at: Indices) -> ClusteredScene:
        whole = Scene(self.sound, at, self.tuning)
        first = originals(whole.frames)
        unrepeated = np.flatnonzero(first == np.arange(len(at)))
        once = (
            whole if len(unrepeated) == len(at) else Scene(self.sound, at[unrepeated], self.tuning)
        )
        links = find_links(once)
        clustering = Clustering(once, links, self.evidence, self.strictness)
        labels, nearly_split = self._best_labels(clustering)
        if once is not whole:  # The copies come back, with their originals' labels.
            by_frame = once.by_frame(labels)[np.searchsorted(unrepeated, first)]
            labels = renumbered(by_frame[:: self.sound.block_size])
            clustering = Clustering(whole, links, self.evidence, self.strictness)
        hypothesis = clustering.judged(clustering.resegmented(labels, self.fewest, final=True))
        return self._kept(clustering, hypothesis, nearly_split)

    def _best_labels(self, clustering: Clustering) -> tuple[Indices, bool]:
        """Merge from the partition; then split each cluster, and keep that if it finds more."""
        merged = self._merged(clustering, clustering.first_labels(self.fewest))
        again = self._merged(clustering, clustering.split(merged[0], self.fewest))
        return again if again[0].max() > merged[0].max() else merged

    def _merged(self, clustering: Clustering, labels: Indices) -> tuple[Indices, bool]:
        """Merging stops once the odds favour two sources for every two clusters.

        Also gives whether the last merge was a close call.
        """
        close_call = False
        for hypothesis in clustering.hypotheses(labels, self.fewest):
            if hypothesis.clusters <= self.fewest or (
                hypothesis.clusters <= self.most and hypothesis.log_odds.min() > 0
            ):
                break
            pair = list(hypothesis.next_merge)
            smaller = np.bincount(hypothesis.labels)[pair].min() / len(hypothesis.labels)
            close_call = bool(hypothesis.log_odds[*pair] > NEARLY and smaller > SIZEABLE)
        return hypothesis.labels, close_call

    def _kept(
        self, clustering: Clustering, hypothesis: Hypothesis, nearly_split: bool
    ) -> ClusteredScene:
        scene = clustering.scene
        # On the whole recording's scale, unlike the scene's own blocks, so that scenes compare.
        blocks = block_statistics(self.sound.frames[scene.at], scene.block_size)
        stats = gaussian.pooled(blocks, hypothesis.labels)
        kinds = scene.kinds * [self.tuning.music_prior if kind == "music" else 1 for kind in KINDS]
        members = (hypothesis.labels == cluster for cluster in range(hypothesis.clusters))
        return ClusteredScene(
            scene.by_frame(hypothesis.labels),
            clustering.switch_penalties,
            stats,
            gaussian.models(stats + prior_from(stats.sum(axis=0), self.tuning), self.tuning.ridge),
            scene.tau,
            [Signature.of(blocks[own], scene.embeddings[own], kinds[own]) for own in members],
            hypothesis.log_odds,
            nearly_split,
        )
