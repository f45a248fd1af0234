"""Praat's TextGrid, as a long or a short text file."""

import re
from collections.abc import Iterator

from praatio.utilities.textgrid_io import getTextgridAsStr

from vampbic.adapters.text import decode
from vampbic.adapters.tiers import POINTS, REGIONS, as_tiers, from_tiers
from vampbic.errors import LabelError
from vampbic.segmentation import Annotation, Segment

# To Praat a file is its strings and its free-standing numbers, and the rest is comment. praatio's
# reader drops minus signs, trips on labels such as "item [1]", and passes a file that was cut off.
TOKEN = re.compile(r'"((?:[^"]|"")*+)"|(?<![^\s=])(-?\d[\d.]*(?:[eE][-+]?\d+)?)(?!\S)|!.*')


def read(data: bytes) -> Annotation:
    """An interval with no text is a gap, unless none has any."""
    if data.startswith(b"ooBinaryFile"):
        raise LabelError('it is binary; in Praat, choose "Save as text file"')
    tokens = _tokens(decode(data).replace("\r\n", "\n").replace("\r", "\n"))
    try:
        if not (str(next(tokens)).startswith("ooTextFile") and next(tokens) == "TextGrid"):
            raise LabelError('not a TextGrid, or a chronological one; use "Save as text file"')
        _, _, count = next(tokens), next(tokens), next(tokens)
        tiers = [_tier(tokens) for _ in range(int(count))]
    except (StopIteration, ValueError, OverflowError):
        raise LabelError("the TextGrid is cut off or damaged") from None
    if any(part.label for _, parts in tiers for part in parts):
        tiers = [(name, [p for p in parts if p.label or not p.duration]) for name, parts in tiers]
    else:
        tiers = [(name, parts) for name, parts in tiers if len(parts) > 1 or name == POINTS]
    return from_tiers(tiers)


def _tokens(text: str) -> Iterator[str | float]:
    for match in TOKEN.finditer(text):
        if match[1] is not None:
            yield match[1].replace('""', '"')
        elif match[2]:
            yield float(match[2])


def _tier(tokens: Iterator[str | float]) -> tuple[str, list[Segment]]:
    sort, name, _, _, count = [next(tokens) for _ in range(5)]
    parts = []
    for _ in range(int(count)):
        start = float(next(tokens))
        end = float(next(tokens)) if sort == "IntervalTier" else start
        if not isinstance(label := next(tokens), str):
            raise ValueError
        parts.append(Segment(start, end, label.strip()))
    return str(name), parts


def write(annotation: Annotation) -> bytes:
    end = annotation.duration or 1.0
    regions = as_tiers((part for part in annotation if part.duration), REGIONS)
    points = as_tiers((part for part in annotation if not part.duration), POINTS)
    entries: list[tuple[str, str, list[tuple[object, ...]]]] = [
        ("IntervalTier", name, [(p.start, p.end, p.label) for p in parts])
        for name, parts in (regions if regions or points else {REGIONS: []}).items()
    ]
    entries += [
        ("TextTier", name, [(p.start, p.label) for p in parts]) for name, parts in points.items()
    ]
    span = {"xmin": 0, "xmax": end}
    tiers = [{"class": sort, "name": name, "entries": rows, **span} for sort, name, rows in entries]
    text: str = getTextgridAsStr({"tiers": tiers, **span}, "long_textgrid", includeBlankSpaces=True)
    return text.replace("\0", "").encode(errors="replace")
