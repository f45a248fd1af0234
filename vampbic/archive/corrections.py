"""Which of a recording's edited files is the master copy."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vampbic.adapters import FORMATS, format_of, load
from vampbic.errors import LabelError
from vampbic.segmentation import SILENCE, Annotation, Segment

# The formats that keep most come first. Some drop silences, and MIDI may lose its regions.
PREFERENCE = "audacity svl csv json sv textgrid eaf vtt srt rttm cue points midi".split()
WITHOUT_SILENCE = {"rttm", "cue"}
ROUNDING, CUE_ROUNDING = 0.002, 0.008  # Seconds by which two formats may differ on one time.


class Master(NamedTuple):
    path: Path
    labels: Annotation


def by_preference(paths: Iterable[Path]) -> list[Path]:
    """The files that can be read, best first."""
    readable = (path for path in paths if FORMATS[format_of(path)].readable)
    return sorted(readable, key=lambda path: PREFERENCE.index(format_of(path)))


def find_master(edited: Iterable[Path], failed: Callable[[str], None]) -> Master | None:
    """The best of the edited files. Raises LabelError if two of them disagree.

    An empty or unreadable one is never the master, and `failed` is told of it.
    """
    usable = []
    for path in by_preference(edited):
        try:
            if not (labels := load(path)):
                raise LabelError(f"{path}: it holds no labels")
            usable.append(Master(path, labels))
        except LabelError as error:
            failed(f"{error}. It was kept, but not used; mend it, or delete it to have it remade")
    for other in usable[1:]:
        if not _agree(usable[0], other):
            raise LabelError(
                f"{usable[0].path} and {other.path} were both edited, and disagree. "
                "Neither was touched; move away the one that you don't want"
            )
    return usable[0] if usable else None


def with_opening(master: Master, others: Iterable[Path], start: float) -> Master:
    """A file of points has none for the first segment, whose label the other files still know."""
    if format_of(master.path) != "points" or master.labels[0].start <= start:
        return master
    firsts = (each[0] for each in map(load, by_preference(others)) if each)
    label = next((part.label for part in firsts if abs(part.start - start) < ROUNDING), "")
    segments = (Segment(start, start, label), *master.labels)
    return Master(master.path, replace(master.labels, segments=segments))


def _agree(first: Master, second: Master) -> bool:
    """Whether two files say the same, as far as both of their formats can."""
    formats = {format_of(first.path), format_of(second.path)}
    only_points = any(not any(part.duration for part in m.labels) for m in (first, second))

    def comparable(labels: Annotation) -> list[Segment]:
        parts = [replace(part, label=" ".join(part.label.split())) for part in labels]
        if only_points:
            parts = [replace(part, end=part.start) for part in parts if part.start > ROUNDING]
        if "rttm" in formats:
            parts = [replace(part, label=part.label.replace("_", " ")) for part in parts]
        return [p for p in parts if p.label != SILENCE] if formats & WITHOUT_SILENCE else parts

    ours, theirs = comparable(first.labels), comparable(second.labels)
    slack = CUE_ROUNDING if "cue" in formats else ROUNDING
    return len(ours) == len(theirs) and all(
        a.label == b.label and abs(a.start - b.start) < slack and abs(a.end - b.end) < slack
        for a, b in zip(ours, theirs, strict=True)
    )
