"""Mel cepstra and mel bands, by Essentia."""

from collections.abc import Callable

import numpy as np

from vampbic.base.arrays import Frames
from vampbic.base.streams import RATE, StreamSpec
from vampbic.features.spectra import Described, Transform, algorithm

BANDS = 40
LOWEST, HIGHEST = 50.0, RATE / 2
RANGE = {"sampleRate": float(RATE), "lowFrequencyBound": LOWEST, "highFrequencyBound": HIGHEST}
BLUR = 350.0  # Hz on either side: about the widest spacing of a voice's harmonics.


def mfcc(spec: StreamSpec) -> Described:
    """c1 onwards, after the energy if that is wanted."""
    cepstra = _cepstra(Transform.hamming(spec).bins, spec.coefficients + 1)

    def describe(shape: Frames, level: Frames) -> Frames:
        return with_energy(spec, cepstra(shape)[:, 1:], level)

    return Described(Transform.hamming(spec), describe)


def voice(spec: StreamSpec) -> Described:
    """The level, then c0 onwards of a spectrum whose harmonics are blurred into its envelope.

    Plain cepstra tell a singer's notes apart more than they tell singers apart.
    """
    transform = Transform(np.hanning, spec.frame_samples, spec.hop_samples)
    bins = np.fft.rfftfreq(transform.size, 1 / RATE)
    blur = np.maximum(0, 1 - np.abs(bins[:, None] - bins[::2]) / BLUR)
    blur = (blur / blur.sum(axis=0)).astype(np.float32)
    cepstra = _cepstra(blur.shape[1], spec.coefficients)

    def describe(shape: Frames, level: Frames) -> Frames:
        frames = np.hstack([level, cepstra(shape @ blur)])
        frames[:, 1:2] += 2 * BANDS**0.5 * level  # What c0 would be without the normalisation.
        return frames

    return Described(transform, describe)


def mel(spec: StreamSpec) -> Described:
    """Mel band levels in dB."""
    bins = Transform.hamming(spec).bins
    bands = algorithm("MelBands", inputSize=bins, numberBands=spec.coefficients, **RANGE)

    def describe(shape: Frames, level: Frames) -> Frames:
        levels = 10 * np.log10([bands(row) for row in np.sqrt(shape)]) + level
        return with_energy(spec, levels, level)

    return Described(Transform.hamming(spec), describe)


def with_energy(spec: StreamSpec, frames: Frames, level: Frames) -> Frames:
    return np.hstack([level, frames]) if spec.energy else frames


def _cepstra(bins: int, count: int) -> Callable[[Frames], Frames]:
    compute = algorithm(
        "MFCC", inputSize=bins, numberBands=BANDS, numberCoefficients=count, **RANGE
    )
    return lambda power: np.array([compute(row)[1] for row in np.sqrt(power)])
