"""Twelve pitch classes from A, by Essentia's harmonic pitch class profile."""

import numpy as np

from vampbic.audio.signal import RATE
from vampbic.base.arrays import Frames
from vampbic.features.cepstra import with_energy
from vampbic.features.spectra import Spectra, algorithm
from vampbic.methods import Extraction

SHORTEST_WINDOW = 0.064  # Less can't tell semitones apart.


def chroma(wanted: Extraction) -> Spectra:
    peaks = algorithm(
        "SpectralPeaks",
        sampleRate=float(RATE),
        minFrequency=40.0,
        maxPeaks=30,
        orderBy="magnitude",
    )
    profile = algorithm("HPCP", sampleRate=float(RATE), bandPreset=False)

    def describe(shape: Frames, level: Frames) -> Frames:
        classes = np.array([profile(*peaks(row)) for row in np.sqrt(shape)])
        return with_energy(wanted, classes, level)

    return Spectra(np.hamming, max(wanted.window, SHORTEST_WINDOW), wanted.hop, describe)
