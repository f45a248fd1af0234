"""What the level alone tells: silences, pauses, and frames too quiet to say who is sounding."""

import numpy as np

from vampbic.base.arrays import Floats, Mask
from vampbic.base.streams import FrameGrid
from vampbic.core.auto.tuning import Tuning
from vampbic.core.runs import long_runs, sliding, true_runs

DIGITAL_ZERO = -200.0  # dB. Anything lower is no sound at all.
LOUD_PERCENTILE = 90
SHORTEST_SILENCE = 2.0  # Seconds.
CLICK = 0.06  # Seconds of sound that don't end a silence.
NETWORK_REACH = 1.0  # Seconds within which loud sound sways the network's verdict on faint sound.


def relative_level(level: Floats, is_noise: Mask, grid: FrameGrid, tuning: Tuning) -> Floats:
    """The level in dB against the usual loud level of its part of the recording.

    That is one value for the recording, except in long faint stretches that hold a source of
    their own, such as a distant speaker or soft music. `is_noise` is the network's verdict.
    """
    sounding = np.sort(level[level > DIGITAL_ZERO])
    if not len(sounding):
        return np.maximum(level, DIGITAL_ZERO)
    long, reach = grid.count(SHORTEST_SILENCE), grid.count(NETWORK_REACH)
    loudest = sounding[-grid.count(1.0) :][0]  # A second's worth, so not a mere knock.
    lulls = long_runs(level < loudest - tuning.pause_db, long)
    active = level[~lulls & (level > loudest - 2 * tuning.gate_db)]
    relative = np.maximum(level - np.percentile(active, LOUD_PERCENTILE), DIGITAL_ZERO)
    for start, stop in true_runs(relative < -tuning.gate_db / 2, long):
        inside = is_noise[start + reach : stop - reach]
        is_source = len(inside) >= reach and inside.mean() < 0.5
        relative[start:stop] -= _own_loud_level(relative[start:stop], is_source, tuning)
    return np.asarray(relative)


def _own_loud_level(faint: Floats, is_source: bool, tuning: Tuning) -> float:
    """0 unless the network hears a source, or the stretch rises and falls as room tone doesn't."""
    sounding = faint[faint > -2 * tuning.inaudible_db]  # Not zeros, nor a decoder's rounding.
    if 2 * len(sounding) <= len(faint):
        return 0.0
    floor, middle, top = np.percentile(sounding, [100 - LOUD_PERCENTILE, 50, LOUD_PERCENTILE])
    is_lively = middle > floor + tuning.gate_db / 2
    return float(top) if (is_source or is_lively) and middle > -tuning.inaudible_db else 0.0


def silences(relative: Floats, shortest: int, grid: FrameGrid, tuning: Tuning) -> Mask:
    """The long pauses. Neither they nor the sounds between are under `shortest` frames."""
    quiet = relative < -tuning.pause_db
    if quiet.all():
        return quiet
    for start, stop in true_runs(~quiet):
        quiet[start:stop] = stop - start <= grid.count(CLICK)
    long = max(grid.count(SHORTEST_SILENCE), shortest)
    silent = long_runs(quiet, long)
    for start, stop in true_runs(~silent):  # A short sound takes some of the silence around it.
        first = max(0, min(start, (start + stop - shortest) // 2, len(silent) - shortest))
        silent[first : first + shortest] = False
    return long_runs(silent, long)


def pause_depth(relative: Floats, reach: int, tuning: Tuning) -> Floats:
    """How far the level drops within `reach` frames of each frame, from 0 to 1.

    1 is as deep as this stretch's pauses go, so noise or accompaniment doesn't hide them.
    """
    depth = np.clip(-sliding(np.minimum, relative, reach, reach), 0, tuning.pause_db)
    deepest = max(np.percentile(depth, 95), tuning.pause_db / 5)
    return np.asarray(np.minimum(depth / deepest, 1))
