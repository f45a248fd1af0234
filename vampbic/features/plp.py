"""Perceptual linear prediction, with or without RASTA filtering, on Essentia's Bark bands."""

import numpy as np

from vampbic.base.arrays import Floats, Frames
from vampbic.base.streams import RATE, StreamSpec
from vampbic.features.cepstra import with_energy
from vampbic.features.described import Described, algorithm
from vampbic.features.spectra import Transform

RASTA = {
    "numerator": np.array([0.2, 0.1, 0, -0.1, -0.2], np.float32),
    "denominator": np.array([1, -0.94], np.float32),
}
BATCH = 4096


def plp(spec: StreamSpec, rasta: bool = False) -> Described:
    count = max(21, spec.coefficients + 2)  # A band a Bark, or enough for the model's order.
    bands = algorithm(
        "TriangularBarkBands",
        inputSize=Transform.hamming(spec).bins,
        numberBands=count,
        sampleRate=float(RATE),
        highFrequencyBound=RATE / 2,
    )

    def describe(shape: Frames, level: Frames) -> Frames:
        logs = np.log([bands(row) for row in np.sqrt(shape)]) + level * np.float32(np.log(10) / 10)
        return np.hstack([level, logs])

    def conclude(frames: Frames) -> Frames:
        logs = frames[:, 1:]
        if rasta:
            logs = np.transpose([algorithm("IIR", **RASTA)(band - band[0]) for band in logs.T])
        batches = np.split(logs, range(BATCH, len(logs), BATCH))
        cepstra = [all_pole_cepstra(_loudness(batch), spec.coefficients) for batch in batches]
        return with_energy(spec, np.concatenate(cepstra, dtype=np.float32), frames[:, :1])

    return Described(Transform.hamming(spec), describe, conclude)


def rasta_plp(spec: StreamSpec) -> Described:
    return plp(spec, rasta=True)


def all_pole_cepstra(power: Floats, order: int) -> Floats:
    """c1 to c_order of the all-pole model that fits each row, a spectrum from 0 to Nyquist."""
    correlation = np.fft.irfft(power)[:, : order + 1]
    toeplitz = correlation[:, np.abs(np.subtract.outer(range(order), range(order)))]
    predictor = np.linalg.solve(toeplitz, correlation[:, 1:, None])[..., 0]
    cepstra = predictor.copy()
    for n in range(1, order):
        weights = np.arange(1, n + 1) / (n + 1)
        cepstra[:, n] += (weights * cepstra[:, :n] * predictor[:, n - 1 :: -1]).sum(axis=1)
    return np.asarray(cepstra, np.float64)


def _loudness(logs: Frames) -> Floats:
    """The equal-loudness curve and the cube-root law of hearing."""
    squared = (600 * np.sinh(np.linspace(0, np.arcsinh(RATE / 1200), logs.shape[1]))) ** 2
    weights = (squared / (squared + 1.6e5)) ** 2 * (squared + 1.44e6) / (squared + 9.61e6)
    loudness = np.cbrt(np.exp(logs - logs.max(axis=1, keepdims=True), dtype=float) * weights)
    loudness[:, 0], loudness[:, -1] = loudness[:, 1], loudness[:, -2]  # Half-empty edge bands.
    return np.asarray(loudness + 1e-9)
