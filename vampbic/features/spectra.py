"""Samples cut into frames and turned into power spectra, for Essentia's algorithms to describe."""

from collections.abc import Callable
from typing import Any

import essentia
import numpy as np

from vampbic.audio.framing import Framer
from vampbic.base.arrays import Frames, Samples
from vampbic.base.streams import StreamSpec

# 80 dB under each frame's own power: it fills the empty bands of telephone or lossy audio.
FLOOR = 1e-8
NO_LEVEL = -300.0  # dB, for digital zero.


def algorithm(name: str, **parameters: object) -> Callable[..., Any]:
    """An Essentia algorithm that takes contiguous float32 rows.

    `essentia.standard` wraps the same objects, but takes most of a second to import and doubles
    the cost of a call with its checks. This interface is private, so the versions are pinned.
    """
    instance = essentia._essentia.Algorithm(name)
    instance.__configure__(**parameters)
    compute: Callable[..., Any] = instance.__compute__
    return compute


def fft_size(spec: StreamSpec) -> int:
    return max(512, 1 << (spec.frame_samples - 1).bit_length())


class Spectra:
    """An extractor whose frame i, centred on (i + ½)·hop, is `describe(shape, level)`.

    `level` is the frame's power in dB, and `shape` its power spectrum divided by that, so gain
    changes nothing else. Channels add as powers, which can't cancel.
    """

    def __init__(
        self,
        taper: Callable[[int], np.ndarray],
        spec: StreamSpec,
        describe: Callable[[Frames, Frames], Frames],
        conclude: Callable[[Frames], Frames] = lambda frames: frames,
    ) -> None:
        self.taper, self.size = taper(spec.frame_samples).astype(np.float32), fft_size(spec)
        self.describe, self.conclude = describe, conclude
        self.framer = Framer(spec.frame_samples, spec.hop_samples)
        self.overhang = (spec.frame_samples - spec.hop_samples) // 2
        self.last: Samples | None = None
        self.parts: list[Frames] = []

    def push(self, samples: Samples) -> None:
        if self.last is None:  # The first frame overhangs the start, where zeros would click.
            self.framer.push(samples[:, :1].repeat(self.overhang, axis=1))
        self.last = samples[:, -1:]
        windows = self.framer.push(samples)
        if windows.size:
            power = self._power(windows)
            total = power.sum(axis=1, keepdims=True) + np.float32(10 ** (NO_LEVEL / 10))
            self.parts.append(self.describe(power / total + FLOOR, 10 * np.log10(total)))

    def finish(self) -> Frames:
        if self.last is not None:
            self.push(self.last.repeat(self.overhang, axis=1))
        parts, self.parts = self.parts, []
        return self.conclude(np.concatenate(parts)) if parts else np.zeros((0, 1), np.float32)

    def _power(self, windows: np.ndarray) -> Frames:
        padded = np.zeros((*windows.shape[:2], self.size), np.float32)
        tapered = padded[..., : len(self.taper)]
        np.subtract(windows, windows.mean(axis=2, keepdims=True), out=tapered)  # A DC offset.
        tapered *= self.taper
        spectrum = np.fft.rfft(padded, norm="forward")
        return np.asarray((spectrum.real**2 + spectrum.imag**2).mean(axis=0))
