"""Whether a speaker is one of the people whose voices are known."""

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.base.streams import Stream
from vampbic.core.auto.evidence.network import directions
from vampbic.core.auto.sound import Sound
from vampbic.core.auto.tuning import TUNING
from vampbic.core.stats import gaussian
from vampbic.segmentation import KINDS

THRESHOLD = 0.6  # Of the cosine.
LEAD = 0.05  # Over the next most alike of the known people.
LEAST_SPEECH = 1.5  # Seconds.


def voiceprints(
    voice: Stream, network: Stream, identity: Stream, times: Floats, numbers: Indices, count: int
) -> tuple[Floats, Floats]:
    """For each of `count` sources, the sum of its embeddings, and the seconds of speech in that.

    `numbers` is the source of each segment, and `times` the boundaries between them.
    """
    sound = Sound.of(voice, network, 1, TUNING)
    frames = np.arange(0, len(voice), sound.block_size)
    heard = np.add.reduceat(sound.heard, frames, dtype=float) / sound.block_size
    speech = heard * sound.outputs_at(frames)[1][:, KINDS.index("speech")]
    embeddings = sound.outputs_at(frames, identity)[0]
    sources = numbers[np.searchsorted(times, sound.grid.time_of(frames.astype(float)), "right")]
    # Silence, which is -1, and then the sources, of which the last may have no block.
    rows = np.c_[embeddings * heard[:, None], speech * network.grid.hop]
    sums = gaussian.pooled(np.vstack([rows, 0 * rows[:1]]), np.r_[sources + 1, count])[1:]
    return sums[:, :-1], sums[:, -1]


def recognised(prints: Floats, seconds: Floats, known: Floats) -> dict[int, int]:
    """The known person of each source that clearly is one. A wrong name is worse than none."""
    cosines = directions(prints) @ directions(known).T
    ranked = np.sort(np.c_[cosines, np.full(len(prints), -1)], axis=1)
    best, lead = ranked[:, -1], ranked[:, -1] - ranked[:, -2]
    clear = (best > THRESHOLD) & (lead > LEAD) & (seconds >= LEAST_SPEECH)
    return {int(source): int(cosines[source].argmax()) for source in np.flatnonzero(clear)}
