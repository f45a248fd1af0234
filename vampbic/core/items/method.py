"""From a method's boundaries to items: their edges, their kinds, and the silences between."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.base.streams import Stream
from vampbic.core.auto.loudness import SHORTEST_SILENCE
from vampbic.core.auto.method import strictness_of
from vampbic.core.auto.sound import Sound
from vampbic.core.auto.tuning import TUNING
from vampbic.core.changes import NO_SOURCE, Changes, Sources
from vampbic.core.items.gaps import empty_part
from vampbic.core.items.songs import Songs
from vampbic.core.items.tape import Tape
from vampbic.core.items.tuning import ITEM_TUNING, ItemTuning
from vampbic.core.runs import run_starts
from vampbic.core.search.viterbi import best_path
from vampbic.core.shortest import joined_until_long
from vampbic.core.stats import gaussian
from vampbic.segmentation import KINDS

# The sorts of item, and their kinds. A song may pass through all three of its own.
SORTS = (("solo", "choir", "music"), ("speech",), ("noise",))
SONG = 0
MEMBERSHIP = np.array([[kind in sort for kind in KINDS] for sort in SORTS], float)
LEAST_PROBABILITY = 0.003
MARGIN = 2  # Blocks of a silence that stay with the item on each side.


@dataclass(frozen=True, kw_only=True)
class Items:
    """Each item is a source of its own, and none is under `shortest` seconds."""

    sensitivity: float = 0.5
    shortest: float = 0.5
    tuning: ItemTuning = ITEM_TUNING

    def find_changes(self, voice: Stream, network: Stream, boundaries: Floats) -> Changes:
        """`boundaries` are the times at which an item may start without a gap."""
        sound, nothing = Sound.of(voice, network, 1, TUNING), np.zeros(0)
        if not sound.heard.any():
            return Changes(sound.grid, nothing.astype(int), nothing, nothing, 1, Sources.none())
        tape = Tape.of(sound, voice, boundaries)
        cuts = self._cuts(tape)
        shortest = int(np.ceil(self.shortest / tape.grid.hop - 1e-9))
        end = max(1, len(voice) // sound.block_size)  # The last block may not be whole.
        edges = np.array([0, *sorted(cut for cut in cuts if cut < end), end])
        strengths = np.array([cuts[edge] for edge in edges[1:-1]])
        edges = edges[joined_until_long(edges, strengths, shortest)]
        kinds = [_kind(tape.kinds[start:stop].sum(axis=0)) for start, stop in pairwise(edges)]
        starts, numbers = _with_silences(tape, edges, shortest)
        odds = np.array([cuts.get(start, np.inf) for start in starts[1:]])
        confidences = 1 / (1 + np.exp(-odds))
        return Changes(tape.grid, starts[1:], confidences, nothing, 1, Sources(numbers, kinds))

    def _cuts(self, tape: Tape) -> dict[int, float]:
        """The block at which each item but the first starts, and the log-odds of that."""
        sorts, gap_lengths = self._sorts(tape), tape.gap_lengths
        inner = np.flatnonzero(tape.heard)[[0, -1]] if tape.heard.any() else np.zeros(2, int)
        long_gaps = np.flatnonzero(gap_lengths >= self.tuning.long_gap)
        long_gaps = long_gaps[(long_gaps > inner[0]) & (long_gaps < inner[1])]
        sure = np.union1d(run_starts(sorts), long_gaps).tolist()
        cuts = {cut: self.tuning.gap_weight * (1 + gap_lengths[cut]) for cut in sure[1:]}
        songs = Songs(tape, self.tuning, strictness_of(self.sensitivity))
        for start, stop in pairwise([*sure, len(sorts)]):
            if sorts[start] == SONG:
                cuts |= songs.cuts(start, stop)
        return cuts

    def _sorts(self, tape: Tape) -> Indices:
        """The sort of each block. Half of its score is its turn's, which is surer."""
        tuning, heard = self.tuning, tape.heard[:, None].astype(float)
        scores = np.log(tape.kinds @ MEMBERSHIP.T + LEAST_PROBABILITY) * heard
        turns = tape.turns
        of_turns = gaussian.pooled(scores, turns) / (gaussian.pooled(heard, turns) + 1e-9)
        shares = np.where(tape.is_boundary, tuning.at_a_boundary, 1.0)
        gaps = np.flatnonzero(tape.gap_lengths)
        shares[gaps] = np.minimum(
            tuning.at_a_boundary, tuning.in_a_gap / np.sqrt(tape.gap_lengths[gaps])
        )
        penalties = tuning.switch_penalty * np.sqrt(strictness_of(self.sensitivity)) * shares
        return best_path((scores + of_turns[turns] * heard) / 2, penalties)


def _kind(totals: Floats) -> str:
    """The commonest kind of the commonest sort."""
    priors = [TUNING.music_prior if kind == "music" else 1 for kind in KINDS]
    return KINDS[int((totals * priors * MEMBERSHIP[(MEMBERSHIP @ totals).argmax()]).argmax())]


def _with_silences(tape: Tape, edges: Indices, shortest: int) -> tuple[Indices, Indices]:
    """Where each segment starts, and its item. A long gap at an item's edge is a silence."""
    spans = np.c_[edges[:-1], edges[1:]]
    least = max(tape.grid.count(SHORTEST_SILENCE) - 2 * MARGIN, shortest)
    for gap in tape.gaps:
        at = np.searchsorted(edges, gap[0])
        if at == len(edges) or edges[at] > gap[1]:
            continue
        first, last = empty_part(tape.level, *gap)
        # The items on each side keep a margin, and their least length.
        start = max(first + MARGIN, spans[at - 1, 0] + shortest) if at else 0
        stop = min(last - MARGIN, spans[at, 1] - shortest) if at < len(spans) else edges[-1]
        if stop - start >= least:
            spans[at - 1 : at, 1], spans[at : at + 1, 0] = start, stop
    starts = np.unique(np.r_[0, spans.ravel()])
    starts = starts[starts < edges[-1]]
    numbers = np.searchsorted(spans[:, 0], starts)
    return starts, np.where(np.isin(starts, spans[:, 0]), numbers, NO_SOURCE)
