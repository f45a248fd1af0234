"""Which sources of different scenes are one and the same."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.auto.source_models import equal_shares, fit, held_out_scores, separation
from vampbic.core.auto.tuning import Tuning
from vampbic.core.runs import renumbered
from vampbic.core.stats import gaussian


class KnownSources:
    """The sources met so far, each kept as a sample of its cells."""

    def __init__(self, whole: Floats, tuning: Tuning) -> None:
        self.whole, self.tuning = whole, tuning
        self.samples: list[Floats] = []
        self.models: list[Floats] = []

    def identify(self, blocks: Floats, labels: Indices) -> Indices:
        """The recording's number for each of a scene's clusters, registering those that are new."""
        samples = []
        for label in range(labels.max() + 1):
            mine = blocks[labels == label]
            samples.append(
                self._thinned(
                    gaussian.pooled(mine, equal_shares(mine[:, 0], self.tuning.cell_frames))
                )
            )
        matches = self._matches(samples)
        for label, sample in enumerate(samples):
            number = matches.setdefault(label, len(self.samples))
            earlier = self.samples[number : number + 1]
            sample = self._thinned(np.vstack([*earlier, sample]))
            self.samples[number : number + 1] = [sample]
            self.models[number : number + 1] = fit(sample.sum(0)[None], self.whole, self.tuning)
        return np.array([matches[label] for label in range(len(samples))])

    def _matches(self, samples: list[Floats]) -> dict[int, int]:
        """One to one, closest first, among the two likeliest known sources for each."""
        if not self.samples:
            return {}
        likelihoods = np.array([s.sum(axis=0) for s in samples]) @ np.transpose(self.models)
        known = np.unique(np.argsort(-likelihoods)[:, :2])
        groups = samples + [self.samples[number] for number in known]
        labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        cells = np.vstack(groups)
        apart = separation(cells, labels, held_out_scores(cells, labels, self.tuning), self.tuning)
        apart = apart[: len(samples), len(samples) :]
        matches = {}
        while apart.min() < self.tuning.same_source:
            new, old = divmod(int(apart.argmin()), len(known))
            matches[new] = int(known[old])
            apart[new], apart[:, old] = np.inf, np.inf
        return matches

    def _thinned(self, cells: Floats) -> Floats:
        count = min(len(cells), self.tuning.sample_cells)
        return np.asarray(cells[np.linspace(0, len(cells) - 1, count).astype(int)])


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
