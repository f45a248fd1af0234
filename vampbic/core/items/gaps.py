"""Where the sound stops, for a breath or between two items."""

import numpy as np

from vampbic.base.arrays import Floats, Mask
from vampbic.core.auto.loudness import DIGITAL_ZERO, LOUD_PERCENTILE
from vampbic.core.runs import long_runs

SHORTEST = 3  # Blocks.
FLOOR_PERCENTILE = 0.2
NEAR_THE_FLOOR = 3.0  # dB.
LEAST_DEPTH = 12.0  # dB under the usual loud level. A floor above that is the music itself.


def find_gaps(level: Floats, is_pause: Mask) -> Mask:
    """The blocks that are a full pause or, on a hissy tape, nothing but its hiss."""
    floor, loud = np.percentile(level[level > DIGITAL_ZERO], [FLOOR_PERCENTILE, LOUD_PERCENTILE])
    return long_runs(is_pause | (level < min(floor + NEAR_THE_FLOOR, loud - LEAST_DEPTH)), SHORTEST)


def empty_part(level: Floats, start: int, stop: int) -> tuple[int, int]:
    """A gap without the fade and the echo that reach into it."""
    inside = level[start:stop]
    empty = np.flatnonzero(inside <= np.median(inside) + NEAR_THE_FLOOR)
    return start + int(empty[0]), start + int(empty[-1]) + 1
