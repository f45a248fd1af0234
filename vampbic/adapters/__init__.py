"""A file a format, each with `write(annotation) -> bytes` and, if it can be read, `read(bytes)`."""

import importlib
import os
from dataclasses import dataclass, replace
from pathlib import Path

from vampbic.errors import LabelError, OutputError, SettingsError
from vampbic.files import write_files
from vampbic.limits import LABEL_BYTES, LONGEST
from vampbic.segmentation import Annotation


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]  # The first is the one that is written.
    module: str
    readable: bool = True
    points: bool = False


FORMATS = {
    "audacity": Format((".txt", ".lab", ".tsv"), "audacity"),
    "points": Format((".points.txt",), "audacity", points=True),
    "svl": Format((".svl",), "svl"),
    "sv": Format((".sv",), "sv"),
    "midi": Format((".mid", ".midi"), "midi"),
    "csv": Format((".csv",), "csv"),
    "json": Format((".json",), "json"),
    "rttm": Format((".rttm",), "rttm"),
    "chapters": Format((".ffmeta", ".ffmetadata"), "chapters", readable=False),
    "png": Format((".png",), "png", readable=False),
}
LABEL_SUFFIXES = [s for form in FORMATS.values() if form.readable for s in form.suffixes]


def load(path: str | os.PathLike[str]) -> Annotation:
    """Read labels. The format comes from the suffix."""
    path = Path(path)
    try:
        if path.suffix.lower() not in LABEL_SUFFIXES:
            raise LabelError(f"labels must be in a file that ends in {', '.join(LABEL_SUFFIXES)}")
        with path.open("rb") as file:
            data = file.read(LABEL_BYTES + 1)
        if len(data) > LABEL_BYTES:
            raise LabelError(f"the file is past the limit of {LABEL_BYTES >> 20} MB")
        module = importlib.import_module(f"{__name__}.{FORMATS[format_of(path)].module}")
        found: Annotation = module.read(data)
        for part in found:
            if not 0 <= part.start <= part.end <= LONGEST:
                raise LabelError(f"no recording has a segment from {part.start} to {part.end} s")
    except UnicodeDecodeError:
        raise LabelError(f"{path}: the text isn't UTF-8; save it again as UTF-8") from None
    except OSError as error:
        raise LabelError(f"{path}: {error.strerror}") from None
    except LabelError as error:
        raise LabelError(f"{path}: {error}") from None
    return replace(found, segments=tuple(sorted(found, key=lambda p: (p.start, p.end))))


def save(
    annotation: Annotation,
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    audio: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> None:
    """Write labels, atomically. The format comes from the suffix unless it is given.

    `audio` names the recording, for labels that don't know theirs or its sample rate.
    """
    name = format or format_of(Path(path))
    if audio is not None:
        from vampbic.audio import read_header

        source = Path(audio).absolute()
        annotation = replace(annotation, source=source, sample_rate=read_header(source).rate)
    try:
        data = render(annotation, name)
    except OutputError as error:
        raise OutputError(f"{path}: {error}") from None
    write_files({Path(path): data}, overwrite)


def render(annotation: Annotation, name: str) -> bytes:
    form = find_format(name)
    module = importlib.import_module(f"{__name__}.{form.module}")
    data: bytes = module.write(annotation.points() if form.points else annotation)
    return data


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise SettingsError(f"there is no format {name}; choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def format_of(path: Path) -> str:
    names = {suffix: name for name, form in FORMATS.items() for suffix in form.suffixes}
    endings = [suffix for suffix in names if path.name.lower().endswith(suffix)]
    if not endings:
        raise SettingsError(f"{path} must end in one of {', '.join(names)}")
    return names[max(endings, key=len)]
