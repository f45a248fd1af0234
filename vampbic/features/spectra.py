"""Samples cut into frames and turned into power spectra, for Essentia's algorithms to describe."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

from vampbic.audio.framing import Framer, is_mono
from vampbic.base.arrays import Frames, Samples
from vampbic.base.streams import StreamSpec
from vampbic.errors import SettingsError

# 80 dB under each frame's own power: it fills the empty bands of telephone or lossy audio.
FLOOR = 1e-8
NO_LEVEL = -300.0  # dB, for digital zero.
HAS_ESSENTIA = find_spec("essentia") is not None


def algorithm(name: str, **parameters: object) -> Callable[..., Any]:
    """An Essentia algorithm that takes contiguous float32 rows.

    `essentia.standard` wraps the same objects, but takes most of a second to import and doubles
    the cost of a call with its checks. This interface is private, so the versions are pinned.
    """
    if not HAS_ESSENTIA:
        raise SettingsError(
            "plp, rasta-plp and chroma need Essentia, which has no build for this system; "
            "the features mfcc and mel work without it"
        )

    import essentia

    instance = essentia._essentia.Algorithm(name)
    instance.__configure__(**parameters)
    compute: Callable[..., Any] = instance.__compute__
    return compute


@dataclass(frozen=True)
class Transform:
    """A short-time Fourier transform, in samples. Extractors that ask for the same one share it."""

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


class Described:
    """An extractor whose frames are `describe(shape, level)`, and at the end `conclude` of them.

    `level` is a frame's power in dB, and `shape` its power spectrum divided by that, so gain
    changes nothing else.
    """

    def __init__(
        self,
        transform: Transform,
        describe: Callable[[Frames, Frames], Frames],
        conclude: Callable[[Frames], Frames] = lambda frames: frames,
    ) -> None:
        self.transform, self.describe, self.conclude = transform, describe, conclude
        self.parts: list[Frames] = []

    def push(self, power: Frames) -> None:
        total = power.sum(axis=1, keepdims=True) + np.float32(10 ** (NO_LEVEL / 10))
        self.parts.append(self.describe(power / total + FLOOR, 10 * np.log10(total)))

    def finish(self) -> Frames:
        parts, self.parts = self.parts, []
        return self.conclude(np.concatenate(parts)) if parts else np.zeros((0, 1), np.float32)
