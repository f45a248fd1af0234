"""Evidence from the network: an embedding of who or what is sounding, and the kind of sound."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.evidence.base import Evidence
from vampbic.core.auto.source_models import FOLD
from vampbic.core.runs import renumbered
from vampbic.core.stats import gaussian

SMOOTHING = 3  # Blocks on each side.
LEAST_DISTANCE = 0.01  # Added to a cosine distance, so that its logarithm stays finite.


class Embeddings(Evidence):
    """A cluster's embedding is the direction of the sum of its blocks'."""

    def scores(self, labels: Indices, final: bool) -> Floats:
        embeddings = self.scene.embeddings
        sums = gaussian.pooled(embeddings, labels)
        scores = embeddings @ directions(sums).T
        if not final:
            at = np.arange(len(labels))
            folds = renumbered(at * self.scene.block_size // FOLD * len(sums) + labels)
            owners = np.empty(folds.max() + 1, np.int64)
            owners[folds] = labels
            without = directions(sums[owners] - gaussian.pooled(embeddings, folds))
            held_out = gaussian.likelihoods(embeddings, without, folds)
            scores[at, labels] = (scores[at, labels] + held_out) / 2
        return np.asarray(self.tuning.embedding_score * self.scene.embedding_trust * scores)

    def log_odds(self, labels: Indices) -> Floats:
        distances = cosine_distances(gaussian.pooled(self.scene.embeddings, labels))
        # One singer's registers lie as far apart as two singers, so there the distance is fixed.
        solo = self.scene.kind_shares(labels)["solo"]
        both_solo = np.minimum.outer(solo, solo)
        distances = distances ** (1 - both_solo) * self.tuning.soloists_distance**both_solo
        return np.asarray(self.tuning.embedding_weight * np.log(distances))


class Kinds(Evidence):
    def log_odds(self, labels: Indices) -> Floats:
        """Two kinds are two sources. And one voice varies less than a choir does, so there less
        of a difference proves two."""
        shares, tuning = self.scene.kind_shares(labels), self.tuning
        bias = tuning.speech_weight * shares["speech"] + tuning.solo_weight * shares["solo"]
        bias += tuning.choir_weight * shares["choir"]
        difference = sum(np.abs(np.subtract.outer(share, share)) for share in shares.values()) / 2
        return np.asarray(np.add.outer(bias, bias) / 2 + tuning.kind_weight * difference**2)


def directions(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))


def cosine_distances(vectors: Floats) -> Floats:
    unit = directions(vectors)
    return np.asarray((1 - unit @ unit.T).clip(0) + LEAST_DISTANCE)


def main_axis(embeddings: Floats, weights: Floats) -> Floats:
    """Where successive blocks lie along the first principal axis of their running means."""
    centred = embeddings - np.outer(weights, embeddings.sum(axis=0) / (weights.sum() + 1e-9))
    smooth = gaussian.moving_sums(centred, -SMOOTHING, SMOOTHING + 1)
    return np.asarray(smooth @ np.linalg.eigh(smooth.T @ smooth)[1][:, -1])
