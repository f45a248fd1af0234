"""What each column of a table means."""

from collections.abc import Mapping
from dataclasses import dataclass, field

ASK_FOR_HEADER = (
    "add a header row such as start,end,label or start,duration,label or time,value,label"
)


@dataclass(frozen=True)
class Columns:
    """Column numbers. `other_text` stands in for an empty label, and `units` are in seconds."""

    start: int = 0
    end: int | None = None
    duration: int | None = None
    confidence: int | None = None
    kind: int | None = None
    label: tuple[int, ...] = ()
    other_text: tuple[int, ...] = ()
    units: Mapping[int, float] = field(default_factory=dict)

    @property
    def times(self) -> list[int]:
        return [column for column in (self.start, self.end, self.duration) if column is not None]
