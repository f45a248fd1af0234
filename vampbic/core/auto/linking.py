"""Which clusters of different scenes are one and the same source."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.evidence.network import cosine_distances, directions
from vampbic.core.auto.source_models import CELL, SourceModels, equal_shares
from vampbic.core.auto.tuning import Tuning
from vampbic.core.runs import renumbered
from vampbic.core.stats import gaussian
from vampbic.segmentation import KINDS

SAMPLE_CELLS = 60  # How many stand for a source, however long it sounds.
CANDIDATES = 3  # Known sources that each cluster puts forward: the nearest by embedding.


class Signature(NamedTuple):
    """A source's sample of MFCC statistics, and the sums of its blocks' embeddings and kinds."""

    cells: Floats
    embedding: Floats
    kinds: Floats

    @classmethod
    def of(cls, blocks: Floats, embeddings: Floats, kinds: Floats) -> "Signature":
        cells = gaussian.pooled(blocks, equal_shares(blocks, CELL))
        return cls(_thinned(cells), embeddings.sum(axis=0), kinds.sum(axis=0))

    def joined(self, other: "Signature") -> "Signature":
        cells = _thinned(np.vstack([self.cells, other.cells]))
        return Signature(cells, self.embedding + other.embedding, self.kinds + other.kinds)

    @property
    def kind(self) -> str:
        return KINDS[self.kinds.argmax()]


def link(scenes: Iterable[list[Signature]], tuning: Tuning) -> Indices:
    """The source of each cluster, scene after scene.

    A scene's voices are distinct, so each is matched with at most one earlier source. Music is
    joined with all that it is like, so that a piece which one scene keeps whole isn't cut up in
    the next.
    """
    known: dict[int, Signature] = {}  # By the number of its first cluster.
    sources = np.zeros(0, np.int64)
    for clusters in scenes:
        first = len(sources)
        sources = np.r_[sources, first : first + len(clusters)]
        matches = _matches(clusters, known, tuning)
        known |= dict(enumerate(clusters, first))
        for cluster, earlier in matches:
            kept, gone = sorted(sources[[first + cluster, earlier]])
            if kept != gone:
                sources[sources == gone] = kept
                known[kept] = known[kept].joined(known.pop(gone))
    return renumbered(sources)


def _matches(
    clusters: list[Signature], known: dict[int, Signature], tuning: Tuning
) -> list[tuple[int, int]]:
    """Pairs of a cluster and a known source, the likeliest first."""
    if not known:
        return []
    new, old = (
        directions(np.array([s.embedding for s in side])) for side in (clusters, known.values())
    )
    nearest = np.unique(np.argsort(-new @ old.T)[:, :CANDIDATES])
    numbers = np.array(list(known))[nearest]
    distances = _distances([*clusters, *(known[number] for number in numbers)], tuning)
    distances = distances[: len(clusters), len(clusters) :]
    music = np.outer(
        [each.kind == "music" for each in clusters], [known[n].kind == "music" for n in numbers]
    )
    matches = []
    while distances.min() < tuning.linking_threshold:
        row, column = divmod(int(distances.argmin()), len(numbers))
        matches.append((row, int(numbers[column])))
        taken = np.zeros_like(music)
        taken[row] = taken[:, column] = True
        distances[taken & ~(music & music[row, column])] = distances[row, column] = np.inf
    return matches


def _distances(signatures: list[Signature], tuning: Tuning) -> Floats:
    """A heuristic, from the Gaussians and the embeddings. Speech matches only speech."""
    cells, embeddings, _ = zip(*signatures, strict=True)
    labels = np.repeat(np.arange(len(cells)), [len(each) for each in cells])
    d_prime = SourceModels(np.vstack(cells), tuning).separation(labels).clip(0)
    distances = d_prime * np.sqrt(cosine_distances(np.array(embeddings)))
    spoken = np.array([each.kind == "speech" for each in signatures])
    return np.where(spoken[:, None] == spoken, distances, np.inf)


def reduced(stats: Floats, count: int, ridge: float) -> Indices:
    """Join sources until `count` are left, always those whose joining loses least likelihood."""
    stats, groups = stats.copy(), np.arange(len(stats))
    losses = np.array([gaussian.glr(row[None], stats, ridge) for row in stats])
    np.fill_diagonal(losses, np.inf)
    for _ in range(len(stats) - count):
        a, b = divmod(int(losses.argmin()), len(stats))
        stats[a] += stats[b]
        groups[groups == b] = a
        losses[b] = losses[:, b] = np.inf
        fresh = gaussian.glr(stats[a, None], stats, ridge)
        losses[a] = losses[:, a] = np.where(losses[a] < np.inf, fresh, np.inf)
    return renumbered(groups)


def _thinned(cells: Floats) -> Floats:
    count = min(len(cells), SAMPLE_CELLS)
    return np.asarray(cells[np.linspace(0, len(cells) - 1, count).astype(int)])
