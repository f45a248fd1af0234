"""Samples cut into frames and turned into power spectra."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from vampbic.audio.framing import Framer, is_mono
from vampbic.base.arrays import Frames, Samples
from vampbic.base.streams import StreamSpec


@dataclass(frozen=True)
class Transform:
    """A short-time Fourier transform, in samples."""

    taper: Callable[[int], np.ndarray]
    frame: int
    hop: int
    least_size: int = 0

    @classmethod
    def hamming(cls, spec: StreamSpec) -> "Transform":
        """The papers', padded to a power of two."""
        size = max(512, 1 << (spec.frame_samples - 1).bit_length())
        return cls(np.hamming, spec.frame_samples, spec.hop_samples, size)

    @property
    def size(self) -> int:
        return max(self.frame, self.least_size)

    @property
    def bins(self) -> int:
        return self.size // 2 + 1


class Spectrogram:
    """Power spectra, of which number i is centred on (i + ½)·hop.

    Channels add as powers, which can't cancel.
    """

    def __init__(self, transform: Transform) -> None:
        self.taper, self.size = transform.taper(transform.frame).astype(np.float32), transform.size
        self.framer = Framer(transform.frame, transform.hop)
        self.overhang = (transform.frame - transform.hop) // 2
        self.last: Samples | None = None

    def push(self, samples: Samples) -> Frames:
        """The spectra that these samples complete."""
        if self.last is None:  # The first frame overhangs the start, where zeros would click.
            self.framer.push(samples[:, :1].repeat(self.overhang, axis=1))
        self.last = samples[:, -1:]
        windows = self.framer.push(samples)
        if is_mono(windows):
            windows = windows[:1]
        padded = np.zeros((*windows.shape[:2], self.size), np.float32)
        tapered = padded[..., : len(self.taper)]
        offsets = np.einsum("cwt->cw", windows) / np.float32(len(self.taper))
        np.subtract(windows, offsets[..., None], out=tapered)
        tapered *= self.taper
        parts = np.fft.rfft(padded, norm="forward").view(np.float32)  # Real and imaginary in turn.
        squares = np.einsum("cwk,cwk->wk", parts, parts)
        return np.asarray((squares[:, ::2] + squares[:, 1::2]) / np.float32(len(windows)))

    def finish(self) -> Frames:
        """The spectra that overhang the end."""
        if self.last is None:
            return np.zeros((0, self.size // 2 + 1), np.float32)
        return self.push(self.last.repeat(self.overhang, axis=1))


class Preparation(Protocol):
    """An extractor's first steps, which are taken where the audio is read.

    For long files that is another process, which shares the work with the one that Essentia is in.
    """

    def push(self, power: Frames, last: bool) -> object:
        """Take the next spectra, if any, and give what is ready for the extractor, or None."""


class Input(NamedTuple):
    """What an extractor reads. Equal ones are computed once, and so are equal transforms."""

    transform: Transform
    preparation: Callable[[Transform], Preparation]
