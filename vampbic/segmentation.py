"""Frozen values in seconds."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, NoReturn, Self

from vampbic.errors import SettingsError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
UNKNOWN = "unknown"  # In totals, the kind of a label that doesn't tell it.
_KINDS_BY_WORD = {word.lower(): kind for kind, word in SOURCE_NAMES.items()}
_KINDS_BY_WORD |= {kind: kind for kind in (*KINDS, SILENCE)}


def kind_in(label: str) -> str | None:
    """The kind that a label of vampbic's own tells, since most formats keep only the label.

    >>> [kind_in(label) for label in ("Singer 2", "Speaker_1", "03 Choir", "music", "Maria")]
    ['solo', 'speech', 'choir', 'music', None]
    """
    match = re.fullmatch(r"(?:\d+[ _])?([a-z]+)(?:[ _]\d+)?", label.lower())
    return _KINDS_BY_WORD.get(match[1]) if match else None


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


class Total(NamedTuple):
    """How often and how long a source or a kind is heard, and its share of the whole, 0 to 1."""

    turns: int
    seconds: float
    share: float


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
    def title(self) -> str:
        """The recording's name, if it is known."""
        return self.name or (self.source.stem if self.source else "")

    @property
    def start(self) -> float:
        """0, unless these are the labels of an excerpt."""
        return 0.0

    @property
    def is_excerpt(self) -> bool:
        return False

    @property
    def duration(self) -> float:
        """Where the last segment ends."""
        return max((part.end for part in self), default=0.0)

    @property
    def extent(self) -> float:
        """The seconds from the first start to the last end."""
        return self.duration - min((part.start for part in self), default=0.0)

    @property
    def boundaries(self) -> list[float]:
        """The times after the start at which a segment starts."""
        return sorted({part.start for part in self if part.start > self.start})

    @property
    def track(self) -> int:
        """The number of the sound track that was heard, or 0 for the file's default."""
        return 0

    def points(self) -> "Annotation":
        """Each boundary as a point, with the label of what it starts."""
        marks = (replace(p, end=p.start) for p in self if p.start > self.start or not p.duration)
        return Annotation(tuple(marks), self.sample_rate, self.source, name=self.name)

    def regions(self, end: float) -> "Annotation":
        """The same, but each point lasts until the next segment starts, or else until `end`."""
        starts = sorted({part.start for part in self})
        following = dict(pairwise([*starts, max(end, self.duration)]))
        parts = (p if p.duration else replace(p, end=following[p.start]) for p in self)
        return Annotation(tuple(parts), self.sample_rate, self.source, name=self.name)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """The same, with a new label for each old one in `names`, all of which must occur."""
        labels = dict.fromkeys(part.label for part in self)
        if missing := [name for name in names if name not in labels]:
            known = ", ".join([*labels][:12])
            raise SettingsError(f"no segment is labelled {missing[0]}; there are {known}")
        parts = (
            replace(p, label=names[p.label], kind=p.kind or kind_in(p.label))
            if p.label in names
            else p
            for p in self
        )
        return replace(self, segments=tuple(parts))

    def totals(self, by: Literal["source", "kind"] = "source") -> dict[str, Total]:
        """For each label or each kind, in the order in which they are first heard.

        Time in which two of one label overlap counts once. A share is of the `extent`.
        If there are only points, each lasts until the next.
        """
        if by not in ("source", "kind"):
            raise SettingsError(f"by must be source or kind, not {by}")
        parts = self if any(part.duration for part in self) else self.regions(self.duration)
        spans: dict[str, list[Segment]] = {}
        for part in sorted(parts, key=lambda part: part.start):
            key = part.label if by == "source" else part.kind or kind_in(part.label) or UNKNOWN
            spans.setdefault(key, []).append(part)
        times, whole = {key: _covered(own) for key, own in spans.items()}, self.extent or 1
        return {key: Total(len(spans[key]), t, t / whole) for key, t in times.items()}

    def plot(self) -> "Figure":
        """A Matplotlib figure of the segments, with the spectrogram and the curve where known."""
        from vampbic.adapters import png

        return png.plot(self)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from vampbic.adapters import html

        return html.fragment(self)


def _covered(ordered: list[Segment]) -> float:
    seconds = reached = 0.0
    for part in ordered:
        seconds += max(0.0, part.end - max(part.start, reached))
        reached = max(reached, part.end)
    return round(seconds, 6)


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
    """Segments that tile a recording or an excerpt, with the settings that found them.

    `hint` says which setting may give a better result, where the method was in doubt.
    `mfcc_library` is essentia or, on a system for which that has no build, numpy.
    """

    method: str = ""
    parameters: Mapping[str, Value] = field(default_factory=dict, hash=False)
    curve: Curve = Curve()
    hint: str | None = field(default=None, kw_only=True)
    mfcc_library: str = field(default="essentia", kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "parameters", FrozenSettings(self.parameters))

    @property
    def start(self) -> float:
        return float(self.parameters.get("start", 0))

    @property
    def is_excerpt(self) -> bool:
        return bool(self.start or self.parameters.get("end"))

    @property
    def track(self) -> int:
        return int(self.parameters.get("track", 0))


def label_numbers(annotation: Annotation) -> dict[str, int]:
    """Labels numbered as they appear, from 0 with no gaps, as Sonic Visualiser's colours need."""
    labels = dict.fromkeys(part.label for part in annotation)
    return {label: number for number, label in enumerate(labels)}
