"""What the level alone tells: silences, pauses, and frames too quiet to say who is sounding."""

import numpy as np

from vampbic.base.arrays import Floats, Mask
from vampbic.core.runs import sliding, true_runs
from vampbic.methods import VOICE

PER_SECOND = round(1 / VOICE.hop)
GATE = 25.0  # dB under the usual loud level at which the room is heard more than the source.
HUSH = 30.0  # dB under it that count as a full pause.
INAUDIBLE = 70.0
CLICK = 3  # Frames of sound that don't end a silence.
NO_SOUND = -200.0  # dB: digital zero.


def relative_level(level: Floats) -> Floats:
    """The level in dB against the usual loud level of its part of the recording.

    That is one value for the recording, except in long faint stretches that hold a source of
    their own, such as a distant speaker.
    """
    sounding = np.sort(level[level > NO_SOUND])
    if not len(sounding):
        return level
    loudest = sounding[-PER_SECOND:][0]  # A second's worth, so not a mere knock.
    lulls = _long_only(level < loudest - HUSH, 2 * PER_SECOND)
    relative = level - np.percentile(level[~lulls & (level > loudest - 2 * GATE)], 90)
    for start, stop in true_runs(relative < -GATE / 2, 2 * PER_SECOND):
        part = relative[start:stop]
        audible = part[part > -2 * INAUDIBLE]
        if 2 * len(audible) > len(part):
            floor, middle, top = np.percentile(audible, [10, 50, 90])
            if middle > max(floor + GATE / 2, -INAUDIBLE):
                part -= top
    return np.asarray(relative)


def silences(relative: Floats, shortest: int) -> Mask:
    """Pauses of 2 s or more. Neither they nor the sounds between are under `shortest` frames."""
    quiet = relative < -HUSH
    if quiet.all():
        return quiet
    for start, stop in true_runs(~quiet):
        quiet[start:stop] = stop - start <= CLICK
    least = max(2 * PER_SECOND, shortest)
    silent = _long_only(quiet, least)
    for start, stop in true_runs(~silent):
        first = max(0, min(start, (start + stop - shortest) // 2, len(silent) - shortest))
        silent[first : first + shortest] = False
    return _long_only(silent, least)


def _long_only(mask: Mask, least: int) -> Mask:
    kept = np.zeros_like(mask)
    for start, stop in true_runs(mask, least):
        kept[start:stop] = True
    return kept


def pauses(relative: Floats, reach: int) -> Floats:
    """How far the level drops within `reach` frames of each frame, from 0 to 1.

    1 is as deep as this stretch's pauses go, so noise or accompaniment doesn't hide them.
    """
    depth = np.clip(-sliding(np.minimum, relative, reach, reach), 0, HUSH)
    return np.asarray(np.minimum(depth / max(np.percentile(depth, 95), HUSH / 5), 1))
