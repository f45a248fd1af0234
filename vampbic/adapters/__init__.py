"""A file a format, each with `write(annotation) -> bytes` and, if it can be read, `read(bytes)`."""

import importlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from vampbic.base.limits import LABEL_BYTES, LONGEST
from vampbic.base.paths import UserPath
from vampbic.base.writing import write_files
from vampbic.errors import LabelError, OutputError, SettingsError, naming
from vampbic.segmentation import Annotation, Segmentation


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]  # The first is the one that is written.
    module: str
    readable: bool = True
    holds: Literal["anything", "points", "regions", "chapters"] = "anything"
    links: bool = False  # To the recording, for which its `write` is also given the file's folder.


FORMATS = {
    "audacity": Format((".txt", ".lab", ".tsv"), "audacity"),
    "points": Format((".points.txt",), "audacity", holds="points"),
    "svl": Format((".svl",), "svl"),
    "sv": Format((".sv",), "sv"),
    "midi": Format((".mid", ".midi"), "midi"),
    "csv": Format((".csv",), "csv"),
    "json": Format((".json",), "json"),
    "rttm": Format((".rttm",), "rttm", holds="regions"),
    "textgrid": Format((".TextGrid",), "textgrid"),
    "eaf": Format((".eaf",), "eaf", holds="regions", links=True),
    "vtt": Format((".vtt",), "vtt", holds="regions"),
    "srt": Format((".srt",), "srt", holds="regions"),
    "cue": Format((".cue",), "cue"),
    "reaper": Format((".reaper.csv",), "reaper", readable=False),
    "jams": Format((".jams",), "jams", readable=False),
    "podcast": Format((".chapters.json",), "podcast", readable=False),
    "chapters": Format((".ffmeta", ".ffmetadata"), "chapters", readable=False, holds="chapters"),
    "png": Format((".png",), "png", readable=False),
    "html": Format((".html",), "html", readable=False, links=True),
}
LABEL_SUFFIXES = [s.lower() for form in FORMATS.values() if form.readable for s in form.suffixes]


def load(path: str | os.PathLike[str]) -> Annotation:
    """Read labels, sorted by time. The format comes from the suffix.

    vampbic's own JSON gives the whole `Segmentation`. A file that can't be read without guessing
    raises `LabelError`, with the line and the cause.
    """
    path = UserPath(path)
    with naming(path):
        if path.exists() and path.suffix.lower() not in LABEL_SUFFIXES:
            raise LabelError(f"labels must be in a file that ends in {', '.join(LABEL_SUFFIXES)}")
        try:
            with path.open("rb") as file:
                data = file.read(LABEL_BYTES + 1)
        except OSError as error:
            raise LabelError(error.strerror) from None
        if len(data) > LABEL_BYTES:
            raise LabelError(f"the file is past the limit of {LABEL_BYTES >> 20} MB")
        if FORMATS[name := format_of(path)].readable:
            return parse(data, name)
        with suppress(LabelError):  # A name such as show.chapters.json may be a result's.
            return parse(data, path.suffix.lower()[1:])
        raise LabelError(f"the {name} format is written, but not read")


def parse(data: bytes, name: str) -> Annotation:
    """The labels in the bytes of a format, sorted by time."""
    found: Annotation = importlib.import_module(f"{__name__}.{FORMATS[name].module}").read(data)
    for part in found:
        if not -LONGEST <= part.start <= part.end <= LONGEST:
            raise LabelError(f"no recording has a segment from {part.start} to {part.end} s")
    # An editor lets a label be dragged to before the sound starts.
    early = [f"the label {p.label!r} at {p.start:g} s was moved to 0" for p in found if p.start < 0]
    parts = (replace(p, start=max(0.0, p.start), end=max(0.0, p.end)) for p in found)
    ordered = tuple(sorted(parts, key=lambda part: (part.start, part.end)))
    return replace(found, segments=ordered, warnings=(*found.warnings, *early))


def save(
    annotation: Annotation,
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    audio: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> None:
    """Write labels, whole or not at all.

    Args:
        format: A name such as `"svl"`. By default, the one that the suffix stands for.
        audio: The recording, for formats that need its sample rate, its length or its path.
        overwrite: Whether a file that exists may be replaced.

    Raises:
        OutputError: The file exists or can't be written, or the format can't hold the labels.
    """
    name = format or format_of(UserPath(path))
    if audio is not None:
        annotation = with_audio(annotation, UserPath(audio), annotation.track)
    try:
        data = render(annotation, name, UserPath(path).parent)
    except OutputError as error:
        raise OutputError(f"{path}: {error}") from None
    write_files({UserPath(path): data}, overwrite)


def with_audio(annotation: Annotation, audio: Path, track: int) -> Annotation:
    """The labels, knowing their recording and its sample rate."""
    from vampbic.audio.tracks import read_header

    rate = read_header(audio, track).rate
    return replace(annotation, source=audio.absolute(), sample_rate=rate)


def render(annotation: Annotation, name: str, folder: Path | None = None) -> bytes:
    """The bytes of a format, for a file in `folder`."""
    form = find_format(name)
    if form.holds == "points":
        annotation = annotation.points()
    elif form.holds != "anything":
        annotation = _as_regions(annotation, reach_the_end=form.holds == "chapters")
    write = importlib.import_module(f"{__name__}.{form.module}").write
    data: bytes = write(annotation, folder) if form.links else write(annotation)
    return data


def _as_regions(annotation: Annotation, reach_the_end: bool) -> Annotation:
    """For the formats that have no points. A last point lasts until the recording ends."""
    last = max(annotation, key=lambda part: (part.start, part.end), default=None)
    if last is None:
        return annotation
    open_ended, end = last.start == annotation.duration, annotation.duration
    if (open_ended or reach_the_end) and not isinstance(annotation, Segmentation):
        if annotation.source and annotation.source.is_file():
            from vampbic.audio.decoding import measure_duration

            end = max(end, measure_duration(annotation.source))
        elif open_ended:
            raise OutputError(
                f"the last label, at {last.start:g} s, lasts until the recording ends; "
                "name that with --audio"
            )
    if reach_the_end:
        parts = (replace(part, end=end) if part is last else part for part in annotation)
        annotation = replace(annotation, segments=tuple(parts))
    return annotation.regions(end)


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise SettingsError(f"there is no format {name}; choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def format_of(path: Path) -> str:
    names = {suffix: name for name, form in FORMATS.items() for suffix in form.suffixes}
    endings = [suffix for suffix in names if path.name.lower().endswith(suffix.lower())]
    if not endings:
        raise SettingsError(f"{path} must end in one of {', '.join(names)}")
    return names[max(endings, key=len)]


def without_format(path: Path) -> Path:
    """The path without its format's suffix, which may have two parts."""
    suffixes = FORMATS[format_of(path)].suffixes
    suffix = next(s for s in suffixes if path.name.lower().endswith(s.lower()))
    return path.with_name(path.name[: -len(suffix)])
