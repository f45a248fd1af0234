"""Twelve pitch classes from A, by Essentia's harmonic pitch class profile."""

from dataclasses import replace

import numpy as np

from vampbic.base.arrays import Frames
from vampbic.base.streams import RATE, StreamSpec
from vampbic.features.cepstra import with_energy
from vampbic.features.described import Described, algorithm
from vampbic.features.spectra import Transform

SHORTEST_WINDOW = 0.064  # Less can't tell semitones apart.


def chroma(spec: StreamSpec) -> Described:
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
        return with_energy(spec, classes, level)

    return Described(
        Transform.hamming(replace(spec, frame=max(spec.frame, SHORTEST_WINDOW))), describe
    )
