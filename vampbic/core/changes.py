"""What every method returns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.base.streams import FrameGrid

NO_SOURCE = -1  # Silence.


@dataclass(frozen=True)
class Sources:
    """The source of each segment, and the kind of each source.

    `nearly_split` is true if one source only just passed for one, and may well be two.
    """

    numbers: Indices
    kinds: Sequence[str]
    nearly_split: bool = False

    @classmethod
    def none(cls) -> "Sources":
        """Those of a recording that is all silence."""
        return cls(np.array([NO_SOURCE]), ())


@dataclass(frozen=True)
class Changes:
    """Boundaries as frames of `grid`, each with a confidence from 0 to 1, and a change curve.

    The curve's value i belongs to frame `i * curve_step`. Not every method knows its `sources`.
    """

    grid: FrameGrid
    boundaries: Indices
    confidences: Floats
    curve: Floats
    curve_step: int
    sources: Sources | None = None

    @property
    def times(self) -> Floats:
        return self.grid.time_of(self.boundaries.astype(float))
