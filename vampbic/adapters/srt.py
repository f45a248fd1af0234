"""SubRip subtitles. A subtitle's text is its label."""

import re
from dataclasses import replace

from vampbic.adapters.subtitles import ARROW, as_cues, read_cues
from vampbic.segmentation import Annotation, Segment

MARKUP = re.compile(r"</?(?:[bius]|font[^<>]*)>|\{\\[^{}]*\}", re.IGNORECASE)
# SRT has no escapes. An invisible word joiner keeps a label from being markup or a timing line.
JOINER = "\u2060"
RISKY = re.compile(r"<(?=[/\w])|\{(?=\\|\w:)|--(?=>)")


def read(data: bytes) -> Annotation:
    parts = (
        replace(span, label=MARKUP.sub("", cue.raw_text).replace(JOINER, "").strip())
        for span, cue in read_cues(data, "SRT")
    )
    return Annotation(tuple(parts))


def write(annotation: Annotation) -> bytes:
    def text(part: Segment) -> str:
        return RISKY.sub(rf"\g<0>{JOINER}", part.label.strip()) or JOINER

    # The library's own SRT writer drops whatever stands in angle brackets.
    blocks = (
        f"{number}\n" + f"{cue.start} {ARROW} {cue.end}".replace(".", ",") + f"\n{cue.raw_text}\n\n"
        for number, cue in enumerate(as_cues(annotation, text).captions, 1)
    )
    return "".join(blocks).encode(errors="replace")
