"""The speakers as (samples, rate), in the ways that real recordings go wrong."""

import numpy as np
import soxr

from support import RATE, SPEAKERS, speech
from vampbic import load


def _resampled(*rates):
    samples = speech()
    for old, new in zip((RATE, *rates), rates, strict=False):
        samples = soxr.resample(samples, old, new)
    return samples, rates[-1]


def _spoiled():
    samples = speech().copy()
    samples[[1000, 200_000, 400_000, 500_000]] = np.nan, np.inf, -np.inf, 3e38
    return samples, RATE


def _microphones():
    samples = np.zeros((len(speech()), 2), np.float32)
    for turn in load(SPEAKERS.with_suffix(".txt")):
        part = slice(int(turn.start * RATE), int((turn.end + 0.2) * RATE))
        samples[part, int(turn.label == "Italian")] = speech()[part]
    return samples, RATE


TROUBLES = {
    "clipped": lambda: ((8 * speech()).clip(-1, 1), RATE),
    "dc offset": lambda: (speech() + np.float32(0.5), RATE),
    "very quiet": lambda: (speech() * np.float32(1e-6), RATE),
    "over range": lambda: (speech() * np.float32(1e4), RATE),
    "cancelling channels": lambda: (np.c_[speech(), -speech()], RATE),
    "a microphone each": _microphones,
    "one channel of six": lambda: (speech()[:, None] * np.eye(6, dtype=np.float32)[3], RATE),
    "telephone": lambda: _resampled(8000),
    "telephone at 192 kHz": lambda: _resampled(8000, 192000),
    "nan and infinity": _spoiled,
}
