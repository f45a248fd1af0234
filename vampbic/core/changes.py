"""What every method returns."""

from dataclasses import dataclass

from vampbic.base.arrays import Floats, Indices
from vampbic.base.streams import FrameGrid

NO_SOURCE = -1  # Silence.


@dataclass(frozen=True)
class Changes:
    """Boundaries as frames of `grid`, each with a confidence from 0 to 1, and a change curve.

    The curve's value i belongs to frame `i * curve_step`. `sources` numbers the source of each
    segment, where the method knows it.
    """

    grid: FrameGrid
    boundaries: Indices
    confidences: Floats
    curve: Floats
    curve_step: int
    sources: Indices | None = None

    @property
    def times(self) -> Floats:
        return self.grid.time_of(self.boundaries.astype(float))
