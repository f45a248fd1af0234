"""Where one piece of music ends and the next begins."""

import numpy as np

from vampbic.base.arrays import Floats
from vampbic.core.auto.evidence.network import cosine_distances
from vampbic.core.items.tape import Tape
from vampbic.core.items.tuning import ItemTuning
from vampbic.core.stats import gaussian


class Songs:
    """Cuts music at its likeliest place, and then each side again, while the odds are for it."""

    def __init__(self, tape: Tape, tuning: ItemTuning, strictness: float) -> None:
        self.tuning, self.threshold = tuning, 2 * np.log(strictness)
        self.reach, self.brief = tape.grid.count(tuning.reach), tape.grid.count(tuning.brief)
        self.gap_lengths = tape.gap_lengths
        self.places = np.flatnonzero(tape.is_boundary | (self.gap_lengths > 0))
        self.embeddings, self.kinds = map(gaussian.running, (tape.embeddings, tape.kinds))

    def cuts(self, start: int, stop: int) -> dict[int, float]:
        """The block at which each new piece starts, and the log-odds of that."""
        places = self.places[(self.places > start) & (self.places < stop)]
        odds = np.array([self._log_odds(start, place, stop) for place in places])
        found: dict[int, float] = {}
        while len(odds) and odds.max() > 0:
            cut = int(places[odds.argmax()])
            found[cut] = float(odds.max())
            before = max(edge for edge in (start, *found) if edge < cut)
            after = min(edge for edge in (stop, *found) if edge > cut)
            near = (places > max(before, cut - self.reach)) & (
                places < min(after, cut + self.reach)
            )
            for at in np.flatnonzero(near):
                sides = (before, cut) if places[at] < cut else (cut, after)
                odds[at] = self._log_odds(sides[0], places[at], sides[1])
        return found

    def _log_odds(self, start: int, cut: int, stop: int) -> float:
        """A long gap among short rests speaks for a new piece, and so do unlike sides.

        Each side is long, so solos and choruses that take turns average out.
        """
        tuning, edges = (
            self.tuning,
            [max(start, cut - self.reach), cut, min(stop, cut + self.reach)],
        )
        kinds: Floats = np.diff(self.kinds[edges], axis=0)
        if kinds.sum(axis=1).min() < 0.5:  # One side has no sound.
            return -np.inf
        shares = kinds / kinds.sum(axis=1, keepdims=True)
        distance = cosine_distances(np.diff(self.embeddings[edges], axis=0))[0, 1]
        others = np.delete(self.gap_lengths[edges[0] : edges[2]], [0, cut - edges[0]])
        gap, longest_rest = np.log1p([self.gap_lengths[cut], others.max(initial=0)])
        return float(
            tuning.gap_weight * max(0, gap - tuning.rest_share * longest_rest)
            + tuning.embedding_weight * np.log(distance)
            + tuning.kind_weight * np.abs(shares[0] - shares[1]).sum() / 2
            + tuning.brevity_weight * np.log(min(*np.diff(edges), self.brief) / self.brief)
            - self.threshold
        )
