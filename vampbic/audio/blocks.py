"""Blocks of samples, the form in which files, arrays and hosts all hand over their audio."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vampbic.base.arrays import Samples
from vampbic.base.limits import check_audio
from vampbic.errors import AudioError

BLOCK_SIZE = 1 << 16  # Samples of each channel.
LOUDEST = 1e12  # Far past any scale that audio is stored at; the power of more would overflow.


class Block(NamedTuple):
    """Samples (channels, time) as stored. Rate and channels may differ from the last block's."""

    samples: np.ndarray
    rate: int

    @property
    def duration(self) -> float:
        return float(self.samples.shape[1] / self.rate)

    def between(self, start: float, end: float) -> "Block":
        """The part between two times, counted from this block's start, to the nearest sample."""
        first, last = (round(min(max(time, 0), self.duration) * self.rate) for time in (start, end))
        return Block(self.samples[:, first:last], self.rate)


def timed(blocks: Iterable[Block]) -> Iterator[tuple[float, Block]]:
    """Each block with the time at which it starts. Counting samples lets no error build up."""
    time = 0.0
    for rate, run in groupby(blocks, lambda block: block.rate):
        origin, count = time, 0
        for block in run:
            yield time, block
            count += block.samples.shape[1]
            time = origin + count / rate


def excerpt(blocks: Iterable[Block], start: float, end: float) -> Iterator[Block]:
    """The samples between two times, where an `end` of 0 is that of the blocks."""
    reached = 0.0
    for time, block in timed(blocks):
        reached = time + block.duration
        if (part := block.between(start - time, (end or np.inf) - time)).samples.size:
            yield part
        if reached >= (end or np.inf):
            return
    if start and reached <= start:
        raise AudioError(f"the audio ends at {reached:.2f} s, before the start at {start:g} s")


def reported(
    blocks: Iterable[Block], duration: float, progress: Callable[[float], None] | None
) -> Iterator[Block]:
    """The same blocks, while `progress` is told the share of `duration` that has passed."""
    for time, block in timed(blocks):
        yield block
        if progress and duration:
            progress(min((time + block.duration) / duration, 1))


def array_blocks(samples: ArrayLike, rate: int) -> Iterator[Block]:
    """Blocks of a mono array, or of a two-dimensional one whose shorter axis is the channels."""
    array = np.asarray(samples)
    if array.ndim not in (1, 2) or array.dtype.kind not in "iuf" or not array.size:
        raise AudioError("samples must be a non-empty array of numbers with 1 or 2 dimensions")
    array = np.atleast_2d(array)
    if array.shape[0] > array.shape[1]:
        array = array.T
    rate = np.asarray(rate).item()  # NumPy's own numbers don't go into JSON.
    check_audio(rate, len(array), array.shape[1] / max(rate, 1))
    stored_as = _narrowest_type(array)
    for start in range(0, array.shape[1], BLOCK_SIZE):
        yield Block(array[:, start : start + BLOCK_SIZE].astype(stored_as, copy=False), rate)


def silent_blocks(length: int, channels: int, rate: int) -> Iterator[Block]:
    for start in range(0, length, BLOCK_SIZE):
        yield Block(np.zeros((channels, min(BLOCK_SIZE, length - start)), np.float32), rate)


def as_floats(stored: np.ndarray) -> Samples:
    """A copy with full scale at 1, and zeros for NaN and infinity."""
    with np.errstate(over="ignore", invalid="ignore"):
        samples = stored.astype(np.float32, order="C")
    if stored.dtype.kind != "f":
        samples *= 2.0 ** (1 - 8 * stored.itemsize)
        if stored.dtype.kind == "u":
            samples -= 1
    elif not -LOUDEST < samples.min() <= samples.max() < LOUDEST:
        samples[~(np.abs(samples) < LOUDEST)] = 0
    return samples


def _narrowest_type(array: np.ndarray) -> np.dtype:
    """An integer's type sets its full scale, but a list of 16-bit samples arrives as int64."""
    if array.dtype.kind == "f" or array.itemsize <= 2:
        return array.dtype
    low, high = int(array.min()), int(array.max())
    types = (np.dtype(f"{array.dtype.kind}{size}") for size in (2, 4, 8))
    return next(t for t in types if np.iinfo(t).min <= low and high <= np.iinfo(t).max)
