"""Samples (channels, time) at any rate, brought to 16 kHz."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from vampbic.audio.framing import Framer, is_mono
from vampbic.base.arrays import Samples
from vampbic.base.banded import Banded
from vampbic.base.streams import RATE

PERIODS = 50  # In a second. At the usual rates, each holds a whole number of samples.
HIGHEST_USUAL = 192_000  # Hz.
BATCH = 200_000  # Samples of each channel that are filtered at once, at most.
# The filter is flat up to 7 kHz, and 60 dB down from 9 kHz, so no alias falls below 7 kHz.
REACH, KAISER_BETA = 0.0011, 6.0  # Seconds on each side, and the shape of its window.


def resampled(blocks: Iterable[Samples], rate: int, channels: int) -> Iterable[Samples]:
    """The usual rates need no filter as steep as soxr's, and take half the time without it."""
    if rate == RATE:
        return blocks
    is_usual = RATE < rate <= HIGHEST_USUAL and not rate % PERIODS
    return (_by_polyphase if is_usual else _by_soxr)(blocks, rate, channels)


def _by_soxr(blocks: Iterable[Samples], rate: int, channels: int) -> Iterator[Samples]:
    stream = soxr.ResampleStream(rate, RATE, channels)
    for samples in blocks:
        yield stream.resample_chunk(samples.T).T.copy()
    yield stream.resample_chunk(np.zeros((0, channels), np.float32), last=True).T.copy()


def _by_polyphase(blocks: Iterable[Samples], rate: int, channels: int) -> Iterator[Samples]:
    bank, period = _filter_bank(int(rate)), int(rate) // PERIODS
    reach = (bank.inputs - period) // 2

    def filtered(samples: Samples) -> Samples:
        distinct = samples[:1] if is_mono(samples) else samples
        periods = sliding_window_view(distinct, bank.inputs, axis=1)[:, ::period]
        return bank(periods).reshape(len(distinct), -1).repeat(channels // len(distinct), axis=0)

    batch = BATCH // period * period
    framer = Framer(batch + 2 * reach, batch)
    for samples in chain([np.zeros((channels, reach), np.float32)], blocks):
        yield from map(filtered, framer.push(samples).swapaxes(0, 1))
    left = round((framer.rest.shape[1] - reach) * RATE / rate)
    yield filtered(np.pad(framer.rest, ((0, 0), (0, period + reach))))[:, :left]


@lru_cache(maxsize=4)
def _filter_bank(rate: int) -> Banded:
    """From a period's samples and those within reach of it, to its new samples: a windowed sinc."""
    reach = int(np.ceil(REACH * rate))
    old, new = np.arange(-reach, rate // PERIODS + reach) / rate, np.arange(RATE // PERIODS) / RATE
    lags = np.subtract.outer(old, new)
    near = np.abs(lags) < REACH
    weights = np.zeros_like(lags)
    window = np.i0(KAISER_BETA * np.sqrt(1 - (lags[near] / REACH) ** 2))
    weights[near] = np.sinc(RATE * lags[near]) * window
    return Banded(weights / weights.sum(axis=0))
