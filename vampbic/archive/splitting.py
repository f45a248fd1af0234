"""A recording as a folder of clips, one for each segment."""

import filecmp
import math
import os
import re
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vampbic.adapters import load
from vampbic.audio.cutting import Cutter
from vampbic.audio.cutting.clips import Clip
from vampbic.base.limits import ENCODINGS
from vampbic.base.paths import UserPath
from vampbic.base.times import clock
from vampbic.base.writing import check_writable, explained, portable_name
from vampbic.errors import LabelError, SettingsError, shortened
from vampbic.processes.isolated import Progress
from vampbic.segmentation import SILENCE, Annotation, Segment, kind_in

KEPT_TAGS = ("artist", "album", "date", "genre", "copyright")


@dataclass(frozen=True)
class Split:
    """A recording's clips in order, and what the user should know."""

    clips: tuple[Path, ...]
    warnings: tuple[str, ...] = ()


def split(
    audio: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    labels: Annotation | str | os.PathLike[str] | None = None,
    only: str | Collection[str] = (),
    encode: str | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> Split:
    """Write a numbered and tagged clip for each segment into `folder`, all of them or none.

    PCM and FLAC are cut to the sample, in their own format. Lossy audio is copied packet by
    packet. Silence, and the gaps between labels, are left out.

    Args:
        labels: The segments, or a label file. Without them, the audio is analysed.
        only: The labels or the kinds to write, if not all. Clips keep their numbers.
        encode: wav, flac, mp3 or ogg, to have the clips in that format instead.
        overwrite: Whether a different file of a clip's name may be replaced.
        progress: Is called with the share of the work that is done, from 0 to 1.
        settings: Those of `segment`, such as `by="item"`. With `labels`, only `track`.

    Raises:
        OutputError: A file is in the way, or can't be written.
    """
    path, folder = UserPath(audio), UserPath(folder)
    if encode not in (None, *ENCODINGS):
        raise SettingsError(f"encode must be one of {', '.join(ENCODINGS)}, not {encode}")
    if labels is not None and (unused := sorted(settings.keys() - {"track"})):
        raise SettingsError(f"{unused[0]} is for an analysis, so it can't go with labels")
    done = 0.0  # The share of the work that comes before the cutting.
    if labels is None:
        from vampbic.pipeline import segment

        check_writable(folder / "clip", overwrite=True)
        done = 0.8
        labels = segment(path, progress=_scaled(progress, 0, done), **settings)
    annotation = labels if isinstance(labels, Annotation) else load(labels)
    track = int(settings.get("track", annotation.track))
    if not annotation:
        raise LabelError("there are no labels to cut by")
    only, warnings = [only] if isinstance(only, str) else only, list(annotation.warnings)
    chosen, cutter = _chosen(annotation, only), Cutter.of(path, track, encode)
    heard = {name for part in chosen.values() for name in _names(part)}
    warnings += [f"no segment is {name}" for name in only if name not in heard]
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        drafts = tempfile.TemporaryDirectory(".tmp", ".vampbic-", folder)
    with drafts:
        scratch = folder / Path(drafts.name).name
        clips = [_clip(part, number, cutter, scratch) for number, part in chosen.items()]
        cutter.cut(clips, warnings.append, _scaled(progress, done, 1))
        empty = [clip for clip in clips if not clip.path.exists()]
        warnings += [f"{c.path.stem} starts after the audio ends, so it has no clip" for c in empty]
        written = _published([c.path for c in clips if c not in empty], folder, overwrite)
    if stale := _left_over(folder, written, chosen.keys() if only else None):
        more = f" and {len(stale) - 1} more" * (len(stale) > 1)
        warnings.append(f"{folder} still holds {stale[0].name}{more} from an earlier cut")
    return Split(written, shortened(warnings))


def _scaled(progress: Progress | None, first: float, last: float) -> Progress | None:
    return progress and (lambda share: progress(first + share * (last - first)))


def _chosen(annotation: Annotation, only: Collection[str]) -> dict[str, Segment]:
    """The segments to cut, by their zero-padded numbers.

    A point starts a clip that lasts until the next, unless it is only a note among regions.
    """
    if regions := [part for part in annotation if part.duration]:
        end = max(part.end for part in regions)  # A cue sheet's last track is a point.
        annotation = Annotation(
            (*regions, *(p for p in annotation if not p.duration and p.start >= end))
        )
    elif annotation and min(part.start for part in annotation) > 0:
        annotation = Annotation((Segment(0, 0), *annotation))
    ordered = sorted(annotation.regions(math.inf), key=lambda part: (part.start, part.end))
    parts = [part for part in ordered if part.label != SILENCE]
    numbers = [part.label.partition(" ")[0] for part in parts]
    if not (all(re.fullmatch(r"[0-9]{2,4}", n) for n in numbers) and numbers == sorted({*numbers})):
        numbers = [f"{n:0{max(2, len(str(len(parts))))}}" for n in range(1, len(parts) + 1)]
    chosen = {
        number: part
        for number, part in zip(numbers, parts, strict=True)
        if not only or _names(part) & {*only}
    }
    if only and not chosen:
        known = ", ".join([*dict.fromkeys(part.label for part in parts)][:12])
        raise LabelError(f"no segment is {' or '.join(only)}; there are {known or 'none'}")
    return chosen


def _names(part: Segment) -> set[str | None]:
    return {part.label, part.kind or kind_in(part.label)}


def _clip(part: Segment, number: str, cutter: Cutter, folder: Path) -> Clip:
    """A label that starts with its own number, as an item's does, isn't numbered twice."""
    title = " ".join(part.label.removeprefix(f"{number} ").split())
    tags = {"album": cutter.audio.stem}
    tags |= {name: text for name, text in cutter.header.tags.items() if name in KEPT_TAGS}
    tags |= {"title": title or number, "track": str(int(number))}
    tags["comment"] = f"From {cutter.audio.name} at {clock(part.start)}"
    name = portable_name(f"{number} {title}") + cutter.format.suffix
    encodable = {
        k: text.replace("\0", "").encode(errors="replace").decode() for k, text in tags.items()
    }
    return Clip(part.start, part.end, folder / name, encodable)


def _published(drafts: Sequence[Path], folder: Path, overwrite: bool) -> tuple[Path, ...]:
    """A clip that an earlier run left just the same isn't in the way."""
    targets = {draft: folder / draft.name for draft in drafts}
    for draft, target in targets.items():
        if os.path.lexists(target):
            is_same = not overwrite and target.is_file() and filecmp.cmp(draft, target, False)
            check_writable(target, overwrite or is_same)
    for draft, target in targets.items():
        with explained(target):
            draft.replace(target)
    return tuple(targets.values())


def _left_over(folder: Path, clips: Sequence[Path], numbers: Collection[str] | None) -> list[Path]:
    """Other clips of the same format and, if any are given, of the same numbers."""
    paths = (folder / name for name in os.listdir(folder))  # iterdir() would lose a UserPath.
    others = (path for path in paths if clips and path.suffix == clips[0].suffix)
    found = ((path, path.stem.partition(" ")[0]) for path in sorted({*others} - {*clips}))
    return [path for path, n in found if n.isdigit() and (numbers is None or n in numbers)]
