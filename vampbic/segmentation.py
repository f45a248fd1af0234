"""Frozen values in seconds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

Value = bool | int | float | str
SILENCE = "silence"
# The kinds of sound, in the order of the network's outputs, and what a source of each is called.
SOURCE_NAMES = {
    "speech": "Speaker",
    "solo": "Singer",
    "choir": "Choir",
    "music": "Music",
    "noise": "Noise",
}
KINDS = tuple(SOURCE_NAMES)


@dataclass(frozen=True, slots=True)
class Segment:
    """A labelled span, or a point where `start == end`.

    `confidence`, from 0 to 1, is that of the boundary at which the segment starts. `kind` is
    speech, solo, choir, music, noise or silence, where it is known.
    """

    start: float
    end: float
    label: str = ""
    confidence: float | None = None
    kind: str | None = None

    @property
    def duration(self) -> float:
        return self.end - self.start


@dataclass(frozen=True)
class Curve:
    """How much the sound changes: a value every `step` seconds from `start`."""

    start: float = 0.0
    step: float = 0.1
    values: tuple[float, ...] = field(default=(), repr=False)

    @property
    def times(self) -> list[float]:
        return [self.start + index * self.step for index in range(len(self.values))]


@dataclass(frozen=True)
class Annotation:
    """Any spans and points, gaps and overlaps included, and what is known of their recording.

    `source` is the recording's file, and `name` what a label file calls it. `warnings` say what
    was wrong with the audio or the label file that this came from, and where.
    """

    segments: tuple[Segment, ...]
    sample_rate: int | None = None
    source: Path | None = None
    name: str | None = field(default=None, kw_only=True)
    warnings: tuple[str, ...] = field(default=(), kw_only=True)

    def __iter__(self) -> Iterator[Segment]:
        return iter(self.segments)

    def __len__(self) -> int:
        return len(self.segments)

    def __getitem__(self, index: int) -> Segment:
        return self.segments[index]

    @property
    def duration(self) -> float:
        """Where the last segment ends."""
        return max((part.end for part in self), default=0.0)

    @property
    def boundaries(self) -> list[float]:
        """The times after 0 at which a segment starts."""
        return sorted({part.start for part in self if part.start > 0})

    @property
    def track(self) -> int:
        """The number of the sound track that was heard, or 0 for the file's default."""
        return 0

    def points(self) -> "Annotation":
        """Each boundary as a point, with the label of what it starts."""
        marks = (
            replace(part, end=part.start) for part in self if part.start > 0 or part.duration == 0
        )
        return Annotation(tuple(marks), self.sample_rate, self.source, name=self.name)

    def regions(self, end: float) -> "Annotation":
        """The same, but each point lasts until the next segment starts, or else until `end`."""
        starts = sorted({part.start for part in self})
        following = dict(pairwise([*starts, max(end, self.duration)]))
        parts = (p if p.duration else replace(p, end=following[p.start]) for p in self)
        return Annotation(tuple(parts), self.sample_rate, self.source, name=self.name)


class FrozenSettings(dict[str, Value]):
    """Unlike a mapping proxy, this pickles, and goes into JSON."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a result's parameters can't be changed; copy them with dict()")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Value]]]:
        return type(self), (dict(self),)


@dataclass(frozen=True)
class Segmentation(Annotation):
    """Segments that tile a recording, with the settings that found them.

    `hint` says which setting may give a better result, where the method was in doubt.
    """

    method: str = ""
    parameters: Mapping[str, Value] = field(default_factory=dict, hash=False)
    curve: Curve = Curve()
    hint: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "parameters", FrozenSettings(self.parameters))

    @property
    def track(self) -> int:
        return int(self.parameters.get("track", 0))


def label_numbers(annotation: Annotation) -> dict[str, int]:
    """Labels numbered as they appear, from 0 with no gaps, as Sonic Visualiser's colours need."""
    labels = dict.fromkeys(part.label for part in annotation)
    return {label: number for number, label in enumerate(labels)}
