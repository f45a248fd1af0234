"""Samples cut into frames and turned into power spectra, for Essentia's algorithms to describe."""

from collections.abc import Callable
from typing import Any

import essentia
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vampbic.audio.signal import RATE, continued
from vampbic.base.arrays import Frames, Samples

# 80 dB under each frame's own power: it fills the empty bands of telephone or lossy audio.
FLOOR = 1e-8
NO_LEVEL = -300.0  # dB, for digital zero.


def algorithm(name: str, **parameters: object) -> Callable[..., Any]:
    """An Essentia algorithm that takes contiguous float32 rows.

    `essentia.standard` wraps the same objects, but takes most of a second to import and doubles
    the cost of a call with its checks.
    """
    instance = essentia._essentia.Algorithm(name)
    instance.__configure__(**parameters)
    compute: Callable[..., Any] = instance.__compute__
    return compute


def fft_size(window: float) -> int:
    return max(512, 1 << (round(window * RATE) - 1).bit_length())


class Spectra:
    """An extractor whose frame i, centred on (i + ½)·hop, is `describe(shape, level)`.

    `level` is the frame's power in dB, and `shape` its power spectrum divided by that, so gain
    changes nothing else. Channels add as powers, which can't cancel.
    """

    def __init__(
        self,
        taper: Callable[[int], np.ndarray],
        window: float,
        hop: float,
        describe: Callable[[Frames, Frames], Frames],
        conclude: Callable[[Frames], Frames] = lambda frames: frames,
    ) -> None:
        self.taper = taper(round(window * RATE)).astype(np.float32)
        self.hop, self.size = round(hop * RATE), fft_size(window)
        self.describe, self.conclude = describe, conclude
        self.held: Samples = np.zeros((1, 0), np.float32)
        self.overhang = (len(self.taper) - self.hop) // 2
        self.parts: list[Frames] = []

    def push(self, samples: Samples) -> None:
        if not self.parts and not self.held.size:
            self.held = samples[:, :1].repeat(self.overhang, axis=1)  # Zeros would click.
        self.held = continued(self.held, samples)
        if self.held.shape[1] < len(self.taper):
            return
        frames = sliding_window_view(self.held, len(self.taper), axis=1)[:, :: self.hop]
        self.held = self.held[:, frames.shape[1] * self.hop :]
        padded = np.zeros((*frames.shape[:2], self.size), np.float32)
        tapered = padded[..., : len(self.taper)]
        np.subtract(frames, frames.mean(axis=2, keepdims=True), out=tapered)  # A DC offset.
        tapered *= self.taper
        spectrum = np.fft.rfft(padded, norm="forward")
        power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
        total = power.sum(axis=1, keepdims=True) + np.float32(10 ** (NO_LEVEL / 10))
        self.parts.append(self.describe(power / total + FLOOR, 10 * np.log10(total)))

    def finish(self) -> Frames:
        self.push(self.held[:, -1:].repeat(self.overhang, axis=1))
        parts, self.parts = self.parts, []
        return self.conclude(np.concatenate(parts)) if parts else np.zeros((0, 1), np.float32)
