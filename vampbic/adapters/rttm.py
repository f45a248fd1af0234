"""RTTM, the format of diarization scorers. Silence is no speaker, so it is left as a gap."""

import re

from vampbic.adapters.text import decode
from vampbic.base.times import required, seconds
from vampbic.errors import LabelError
from vampbic.segmentation import SILENCE, Annotation, Segment

NOTHING = "<NA>"


def read(data: bytes) -> Annotation:
    """A row is: SPEAKER, recording, channel, start, duration, two blanks, speaker, two blanks.

    Spaces in either name are common, though the format forbids them.
    """
    spans, speakers, recordings = [], [], dict[str, None]()
    for line, text in enumerate(decode(data).splitlines(), 1):
        fields = text.split()
        if not _is_speaker_row(fields, line):
            continue
        at = _start_field(fields)
        recordings[" ".join(fields[1 : at - 1])] = None
        if len(recordings) > 1:
            raise LabelError(
                f"line {line}: a second recording, {[*recordings][1]}; give each its own file"
            )
        start, duration = required(fields[at], line), required(fields[at + 1], line)
        spans.append((start, round(start + duration, 6)))
        speakers.append(fields[at + 4 :])
    parts = (Segment(*span, name) for span, name in zip(spans, _names(speakers), strict=True))
    return Annotation(tuple(parts), name=next(iter(recordings), None))


def _is_speaker_row(fields: list[str], line: int) -> bool:
    if not fields or fields[0].startswith((";", "#")):
        return False
    if fields[0].upper() != "SPEAKER":
        if fields[0].isupper() and len(fields) >= 8 and seconds(fields[0]) is None:
            return False  # Another of RTTM's kinds of row.
        raise LabelError(f"line {line}: an RTTM row starts with its kind, such as SPEAKER")
    if len(fields) < 8:
        raise LabelError(f"line {line}: a SPEAKER row has at least 8 fields")
    return True


def _start_field(fields: list[str]) -> int:
    """The start and the duration are the first two numbers in a row that no third one follows."""
    is_number = [seconds(field) is not None for field in fields]
    candidates = [
        at
        for at in range(3, len(fields) - 4)
        if is_number[at] and is_number[at + 1] and not is_number[at + 2]
    ]
    return next((at for at in candidates if fields[at + 2] == NOTHING), [*candidates, 3][0])


def _names(speakers: list[list[str]]) -> list[str]:
    """Each speaker's name, from its field and those after it, which may hold a confidence."""
    certain = all(fields[1:2] == ["1"] and len(fields) <= 3 for fields in speakers)

    def name(fields: list[str]) -> str:
        words = list(fields)
        for _ in range(2):
            if len(words) > 1 and (certain or re.fullmatch(r"<NA>|\d*\.\d+", words[-1])):
                words.pop()
        return "" if words == [NOTHING] else " ".join(words)

    return [name(fields) for fields in speakers]


def write(annotation: Annotation) -> bytes:
    name = annotation.title or "recording"
    lines = (
        f"SPEAKER {_word(name)} 1 {p.start:.3f} {round(p.end, 3) - round(p.start, 3):.3f} "
        f"<NA> <NA> {_word(p.label)} <NA> <NA>\n"
        for p in annotation
        if p.label != SILENCE
    )
    return "".join(lines).encode(errors="replace")


def _word(text: str) -> str:
    return "_".join(text.split()) or NOTHING
