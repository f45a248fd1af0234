"""The recordings to train on: KIND/COLLECTION/SOURCE files, each with one voice, group or piece."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import soundfile
import soxr

from vampbic.base.streams import RATE
from vampbic.segmentation import KINDS

HELD_OUT = 10  # One source in so many is never trained on.


@dataclass(frozen=True, eq=False)
class Source:
    """`samples` have a root mean square of 1."""

    name: str
    kind: str
    samples: np.ndarray

    @classmethod
    def of(cls, name: str, kind: str, samples: np.ndarray) -> "Source":
        scaled = samples / (np.sqrt(np.mean(samples**2)) + 1e-9)
        return cls(name, kind, scaled.astype(np.float16))

    @property
    def is_real(self) -> bool:
        return not self.name.startswith("made up")

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.name.encode()) % HELD_OUT == 0

    @cached_property
    def loud_moments(self) -> np.ndarray:
        """The samples, a tenth of a second apart, at which the source is clearly sounding."""
        step = RATE // 10
        tenths = self.samples[: len(self.samples) // step * step].astype(np.float32)
        power = (tenths.reshape(-1, step) ** 2).mean(axis=1)
        return np.flatnonzero(power >= min(0.2, power.max())) * step

    def excerpt(self, length: int, rng: np.random.Generator, speed: float = 1.0) -> np.ndarray:
        """So many samples around a loud moment. A short source goes round again."""
        needed = int(length * speed) + 8
        start = max(0, rng.choice(self.loud_moments) - int(rng.uniform(0.2, 0.8) * needed))
        start = max(0, min(start, len(self.samples) - needed))
        piece = np.resize(self.samples[start : start + needed].astype(np.float32), needed)
        if speed != 1:
            piece = soxr.resample(piece, speed, 1, "QQ")
        return piece[:length]


def read_sources(folder: Path) -> list[Source]:
    """A song with a band counts as music."""
    sources = []
    for path in sorted(folder.glob("*/*/*")):
        kind = path.parents[1].name.replace("song", "music")
        if kind in KINDS:
            name = path.relative_to(folder).with_suffix("").as_posix()
            sources.append(Source.of(name, kind, _read(path)))
    return sources


def read_rooms(folder: Path) -> list[np.ndarray]:
    """The reverberation of each impulse response: what follows the direct sound, at unit energy."""
    tails = []
    for response in map(_read, sorted(folder.glob("room/*/*"))):
        tail = response[np.abs(response).argmax() :][: 2 * RATE].copy()
        tail[: RATE // 400] = 0
        tails.append(tail / np.linalg.norm(tail))
    return tails


def _read(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(samples.mean(axis=1), rate, RATE)
