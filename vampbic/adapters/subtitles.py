"""What WebVTT and SRT share: a cue for each segment."""

import io
from collections.abc import Callable

from webvtt import Caption, WebVTT

from vampbic.adapters.text import decode
from vampbic.base.times import clock, required
from vampbic.errors import LabelError
from vampbic.segmentation import Annotation, Segment

ARROW = "-->"


def read_cues(data: bytes, form: str) -> list[tuple[Segment, Caption]]:
    """Each cue's span, and the cue. A player passes over a broken one, but we must not."""
    lines = [line.strip() for line in io.StringIO(decode(data), newline=None)]
    timings = [(number, line) for number, line in enumerate(lines, 1) if _is_timing(line)]
    if not timings and any(lines) and not "".join(lines).startswith("WEBVTT"):
        raise LabelError(f"not {form}: no line has a start, {ARROW} and an end")
    # SRT is read as WebVTT, whose parser lets a cue go without its number or its text.
    text = "\n".join(line.replace(",", ".", 2) if _is_timing(line) else line for line in lines)
    cues = WebVTT.from_string(f"WEBVTT\n\n{text}").captions
    spans = [Segment(required(cue.start, 0), required(cue.end, 0)) for cue in cues]
    for number, (line, timing) in enumerate(timings):
        start = required(timing.partition(ARROW)[0], line)
        if number >= len(spans) or abs(spans[number].start - start) >= 1:
            raise LabelError(f"line {line}: the cue at {timing.strip()[:40]!r} can't be read")
    return list(zip(spans, cues, strict=True))


def _is_timing(line: str) -> bool:
    before, arrow, _ = line.partition(ARROW)
    return bool(arrow) and before.strip()[:1].isdigit() and ":" in before


def as_cues(annotation: Annotation, text: Callable[[Segment], str]) -> WebVTT:
    """A cue must last, and can't hold an empty line."""
    parts = sorted(annotation, key=lambda part: (part.start, part.end))
    return WebVTT(
        captions=[
            Caption(
                clock(part.start),
                clock(max(part.end, round(part.start, 3) + 0.001)),
                [line for line in text(part).splitlines() if line.strip()],
            )
            for part in parts
        ]
    )
