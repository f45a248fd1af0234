"""Mel cepstra and mel bands, by Essentia or, where it has no build, by the same steps in NumPy."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vampbic.base.arrays import Floats, Frames
from vampbic.base.banded import Banded
from vampbic.base.streams import RATE, StreamSpec
from vampbic.features.described import HAS_ESSENTIA, Described, Shapes, algorithm
from vampbic.features.spectra import Transform

BANDS = 40
LOWEST, HIGHEST = 50.0, RATE / 2
RANGE = {"sampleRate": float(RATE), "lowFrequencyBound": LOWEST, "highFrequencyBound": HIGHEST}
BLUR = 350.0  # Hz on either side: about the widest spacing of a voice's harmonics.
LEAST_BAND = 1e-10  # Essentia's floor under a band's power.
LIBRARY = "essentia" if HAS_ESSENTIA else "numpy"


def mfcc(spec: StreamSpec) -> Described:
    """c1 onwards, after the energy if that is wanted."""
    cepstra = _cepstra(Transform.hamming(spec).bins, spec.coefficients + 1)

    def describe(shape: Frames, level: Frames) -> Frames:
        return with_energy(spec, cepstra(shape)[:, 1:], level)

    return Described(Transform.hamming(spec), describe)


class Envelopes(Shapes):
    """Shapes whose harmonics are blurred, at every other bin."""

    def __init__(self, transform: Transform) -> None:
        super().__init__(transform)
        bins = np.fft.rfftfreq(transform.size, 1 / RATE)
        weights = np.maximum(0, 1 - np.abs(bins[:, None] - bins[::2]) / BLUR)
        self.blur = Banded(weights / weights.sum(axis=0))

    def smoothed(self, power: Frames) -> Frames:
        return self.blur(power)


def voice(spec: StreamSpec) -> Described:
    """The level, then c0 onwards of a spectrum whose harmonics are blurred into its envelope.

    Plain cepstra tell a singer's notes apart more than they tell singers apart.
    """
    transform = Transform(np.hanning, spec.frame_samples, spec.hop_samples)
    cepstra = _cepstra((transform.bins + 1) // 2, spec.coefficients)

    def describe(shape: Frames, level: Frames) -> Frames:
        frames = np.hstack([level, cepstra(shape)])
        frames[:, 1:2] += 2 * BANDS**0.5 * level  # What c0 would be without the normalisation.
        return frames

    return Described(transform, describe, shapes=Envelopes)


def mel(spec: StreamSpec) -> Described:
    """Mel band levels in dB."""
    bands = _bands(Transform.hamming(spec).bins, spec.coefficients)

    def describe(shape: Frames, level: Frames) -> Frames:
        levels = 10 * np.log10(bands(shape)) + level
        return with_energy(spec, levels, level)

    return Described(Transform.hamming(spec), describe)


def with_energy(spec: StreamSpec, frames: Frames, level: Frames) -> Frames:
    return np.hstack([level, frames]) if spec.energy else frames


def treble(cepstra: Floats) -> Floats:
    """From c0 onwards: the level of 5.5 to 7 kHz against that of 0.4 to 3.4 kHz, in dB."""
    levels = cepstra @ _dct(cepstra.shape[1]).T / 2
    return np.asarray(levels[:, 34:38].mean(axis=1) - levels[:, 5:28].mean(axis=1))


def _dct(count: int) -> Floats:
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(count)))
    return np.asarray(cosines / np.linalg.norm(cosines, axis=0))


def _bands(bins: int, count: int) -> Callable[[Frames], Frames]:
    if HAS_ESSENTIA:
        compute = algorithm("MelBands", inputSize=bins, numberBands=count, **RANGE)
        return lambda power: np.array([compute(row) for row in np.sqrt(power)])
    corners = np.linspace(np.log1p(LOWEST / 700), np.log1p(HIGHEST / 700), count + 2)
    mels = np.log1p(np.linspace(0, RATE / 2, bins) / 700)
    triangles = [np.interp(mels, three, [0, 1, 0]) for three in sliding_window_view(corners, 3)]
    weights = np.transpose([triangle / triangle.sum() for triangle in triangles]).astype(np.float32)
    return lambda power: power @ weights


def _cepstra(bins: int, count: int) -> Callable[[Frames], Frames]:
    if HAS_ESSENTIA:
        sizes = {"inputSize": bins, "numberBands": BANDS, "numberCoefficients": count}
        compute = algorithm("MFCC", **sizes, **RANGE)
        return lambda power: np.array([compute(row)[1] for row in np.sqrt(power)])
    bands, dct = _bands(bins, BANDS), _dct(count).astype(np.float32)
    return lambda power: 20 * np.log10(np.maximum(bands(power), LEAST_BAND)) @ dct
