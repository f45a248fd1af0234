"""What every method returns."""

from dataclasses import dataclass

from vampbic.base.arrays import Floats, Indices


@dataclass(frozen=True)
class Changes:
    """Boundaries as frame numbers, each with a confidence, and a curve.

    The curve's value i belongs to frame `i * curve_step`. `sources` numbers the source of each
    segment, with -1 for silence, where the method knows it.
    """

    boundaries: Indices
    confidences: Floats
    curve: Floats
    curve_step: int
    sources: Indices | None = None
