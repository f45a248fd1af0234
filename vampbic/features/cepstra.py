"""Mel cepstra and mel bands, by Essentia."""

from collections.abc import Callable

import numpy as np

from vampbic.base.arrays import Frames
from vampbic.base.streams import RATE, StreamSpec
from vampbic.features.spectra import Spectra, algorithm, fft_size

BANDS = 40
LOWEST, HIGHEST = 50.0, RATE / 2
RANGE = {"sampleRate": float(RATE), "lowFrequencyBound": LOWEST, "highFrequencyBound": HIGHEST}
BLUR = 350.0  # Hz on either side: about the widest spacing of a voice's harmonics.


def mfcc(spec: StreamSpec) -> Spectra:
    """c1 onwards, after the energy if that is wanted."""
    cepstra = _cepstra(fft_size(spec) // 2 + 1, spec.coefficients + 1)

    def describe(shape: Frames, level: Frames) -> Frames:
        return with_energy(spec, cepstra(shape)[:, 1:], level)

    return Spectra(np.hamming, spec, describe)


def voice(spec: StreamSpec) -> Spectra:
    """The level, then c0 onwards of a spectrum whose harmonics are blurred into its envelope.

    Plain cepstra tell a singer's notes apart more than they tell singers apart.
    """
    bins = np.fft.rfftfreq(fft_size(spec), 1 / RATE)
    blur = np.maximum(0, 1 - np.abs(bins[:, None] - bins[::2]) / BLUR)
    blur = (blur / blur.sum(axis=0)).astype(np.float32)
    cepstra = _cepstra(blur.shape[1], spec.coefficients)

    def describe(shape: Frames, level: Frames) -> Frames:
        frames = np.hstack([level, cepstra(shape @ blur)])
        frames[:, 1:2] += 2 * BANDS**0.5 * level  # What c0 would be without the normalisation.
        return frames

    return Spectra(np.hanning, spec, describe)


def mel(spec: StreamSpec) -> Spectra:
    """Mel band levels in dB."""
    bins = fft_size(spec) // 2 + 1
    bands = algorithm("MelBands", inputSize=bins, numberBands=spec.coefficients, **RANGE)

    def describe(shape: Frames, level: Frames) -> Frames:
        levels = 10 * np.log10([bands(row) for row in np.sqrt(shape)]) + level
        return with_energy(spec, levels, level)

    return Spectra(np.hamming, spec, describe)


def with_energy(spec: StreamSpec, frames: Frames, level: Frames) -> Frames:
    return np.hstack([level, frames]) if spec.energy else frames


def _cepstra(bins: int, count: int) -> Callable[[Frames], Frames]:
    compute = algorithm(
        "MFCC", inputSize=bins, numberBands=BANDS, numberCoefficients=count, **RANGE
    )
    return lambda power: np.array([compute(row)[1] for row in np.sqrt(power)])
