"""Whether a speaker is one of the people whose voices are known.

The constants were chosen on the trials of `host_scripts/naming.py`.
"""

from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Indices, Mask
from vampbic.base.streams import Stream
from vampbic.core.auto.evidence.network import directions
from vampbic.core.auto.sound import Sound
from vampbic.core.auto.tuning import TUNING
from vampbic.core.stats import gaussian
from vampbic.segmentation import KINDS

NOBODY = -1
THRESHOLD, NARROW_THRESHOLD = 0.68, 0.86  # Of the cosine. A telephone makes all voices alike.
LEAD = 0.05  # Of a person over the next most alike, and of a source over a rival for the name.
LEAST_SPEECH = 1.5  # Seconds.
STRAYING = 0.7  # By how much the cosine of a turn of 1 s may fall short of its source's.


class Voiceprints(NamedTuple):
    """Sums over what is heard of each of some turns, sources or people."""

    embeddings: Floats
    cepstra: Floats
    blocks: Floats  # How many the cepstra are the sum of.
    seconds: Floats  # Of speech.

    @classmethod
    def of(cls, voice: Stream, network: Stream, identity: Stream, times: Floats) -> "Voiceprints":
        """For each segment, given the boundaries between them."""
        sound = Sound.of(voice, network, 1, TUNING)
        frames = np.arange(0, len(voice), sound.block_size)
        heard = np.add.reduceat(sound.heard, frames, dtype=float) / sound.block_size
        speech = heard * sound.outputs_at(frames)[1][:, KINDS.index("speech")]
        blocks = cls(
            sound.outputs_at(frames, identity)[0] * heard[:, None],
            np.where(sound.heard[frames, None], voice.frames[frames, 1:], 0).astype(float),
            sound.heard[frames].astype(float),
            speech * network.grid.hop,
        )
        turns = np.searchsorted(times, sound.grid.time_of(frames.astype(float)), "right")
        return blocks.pooled(turns, len(times) + 1)

    def pooled(self, groups: Indices, count: int) -> "Voiceprints":
        """The sums for each of `count` groups. Rows of group -1 are left out."""
        rows = np.c_[self.embeddings, self.cepstra, self.blocks, self.seconds]
        sums = gaussian.pooled(np.vstack([rows, 0 * rows[:1]]), np.r_[groups + 1, count])[1:]
        embeddings, cepstra = np.hsplit(sums[:, :-2], [self.embeddings.shape[1]])
        return Voiceprints(embeddings, cepstra, sums[:, -2], sums[:, -1])


def recognised(
    turns: Voiceprints, sources: Indices, is_narrow: Mask, known: Floats, comparable: Mask
) -> Indices:
    """For each turn, the known voice that it clearly has, or NOBODY: a wrong name is worse.

    `is_narrow` says which sources have only a telephone's band, and `comparable` which of the
    known voices each source may be.
    """
    whole = turns.pooled(sources, len(is_narrow))
    cosines = np.where(comparable, directions(whole.embeddings) @ directions(known).T, -1)
    ranked = np.sort(np.c_[cosines, np.full(len(cosines), -1)], axis=1)
    best, lead, likeliest = ranked[:, -1], ranked[:, -1] - ranked[:, -2], cosines.argmax(axis=1)
    is_clear = best > np.where(is_narrow, NARROW_THRESHOLD, THRESHOLD)
    is_clear &= (lead > LEAD) & (whole.seconds >= LEAST_SPEECH)
    is_clear &= cosines.max(axis=0)[likeliest] - best < LEAD
    # A source may hold a turn of someone else's. A short turn strays further by chance.
    own = (directions(turns.embeddings) * directions(known)[likeliest[sources]]).sum(axis=1)
    belongs = (best[sources] - own) * np.sqrt(turns.seconds) < STRAYING
    return np.where((sources >= 0) & is_clear[sources] & belongs, likeliest[sources], NOBODY)
