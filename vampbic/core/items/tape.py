"""A recording as the search for items hears it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vampbic.base.arrays import Floats, Indices, Mask
from vampbic.base.streams import FrameGrid, Stream
from vampbic.core.auto.loudness import DIGITAL_ZERO
from vampbic.core.auto.sound import Sound
from vampbic.core.auto.tuning import TUNING
from vampbic.core.items.gaps import find_gaps
from vampbic.core.runs import sliding, true_runs

BESIDE = 3  # Blocks within which a method's boundary is the edge of a gap.


@dataclass(frozen=True)
class Tape:
    """Every array but `gaps` has a row for each block."""

    grid: FrameGrid
    level: Floats  # In dB.
    heard: Mask
    embeddings: Floats  # These two are zero where nothing is heard.
    kinds: Floats
    gaps: Indices  # The start and the stop of each.
    turns: Indices  # The number of the method's segment.
    is_boundary: Mask  # Where one of those starts, away from any gap.

    @classmethod
    def of(cls, sound: Sound, voice: Stream, boundaries: Floats) -> "Tape":
        """`boundaries` are times."""
        size, grid = sound.block_size, sound.grid.coarsened(sound.block_size)
        level = _by_block(np.nan_to_num(voice.frames[:, 0].astype(float), nan=DIGITAL_ZERO), size)
        relative = _by_block(sound.level, size)
        in_gap = find_gaps(level, relative < -TUNING.pause_db)
        heard = ~in_gap & (relative > -TUNING.gate_db)
        embeddings, kinds = (
            each * heard[:, None] for each in sound.outputs_at(np.arange(0, len(voice), size))
        )
        blocks = np.round((boundaries - grid.origin) / grid.hop)
        starts_a_turn = np.isin(np.arange(len(level)), blocks)
        is_boundary = starts_a_turn & ~sliding(np.maximum, in_gap, BESIDE, BESIDE)
        turns = np.cumsum(starts_a_turn, dtype=np.int64)
        return cls(grid, level, heard, embeddings, kinds, true_runs(in_gap), turns, is_boundary)

    @cached_property
    def gap_lengths(self) -> Floats:
        """For each block, the seconds of the gap that it is the middle of, or else 0."""
        lengths = np.zeros(len(self.level))
        lengths[self.gaps.sum(axis=1) // 2] = np.diff(self.gaps)[:, 0] * self.grid.hop
        return lengths


def _by_block(decibels: Floats, size: int) -> Floats:
    power = np.add.reduceat(10 ** (decibels / 10), range(0, len(decibels), size)) / size
    return np.asarray(10 * np.log10(power))
