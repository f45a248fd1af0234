"""Streams of frames: what a method asks for, what it gets, and the times of its frames."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from vampbic.base.arrays import Floats, Frames

Times = TypeVar("Times", float, "Floats")
RATE = 16000  # Hz. All audio is resampled to this before any frames are computed.


@dataclass(frozen=True)
class FrameGrid:
    """Frame `n` stands for the `hop` seconds from `origin + n * hop`.

    >>> grid = FrameGrid(origin=1.0, hop=0.02)
    >>> grid.time_of(50), grid.count(0.5), grid.coarsened(5).hop
    (2.0, 25, 0.1)
    """

    origin: float
    hop: float

    def time_of(self, frames: Times) -> Times:
        """When these frames start."""
        return self.origin + frames * self.hop

    def count(self, seconds: float) -> int:
        """The frames in a duration: at least one."""
        return max(1, round(seconds / self.hop))

    def coarsened(self, factor: int) -> "FrameGrid":
        """The grid of every so many frames."""
        return FrameGrid(self.origin, factor * self.hop)


@dataclass(frozen=True)
class Stream:
    """Frames (time, features), and their times."""

    frames: "Frames"
    grid: FrameGrid

    def __len__(self) -> int:
        return len(self.frames)


@dataclass(frozen=True)
class StreamSpec:
    """Asks for a stream. `features` names its extractor, and `frame` and `hop` are in seconds.

    Frames are computed only between the zeros that lead and trail the audio. A `padded` stream
    covers those too, with frames of NaN.
    """

    features: str
    coefficients: int = 0
    frame: float = 0.032
    hop: float = 0.02
    energy: bool = False
    derivatives: int = 0
    model: str = ""
    padded: bool = False

    @property
    def hop_samples(self) -> int:
        return round(self.hop * RATE)

    @property
    def frame_samples(self) -> int:
        return round(self.frame * RATE)
