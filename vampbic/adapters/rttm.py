"""RTTM, the format of diarization scorers. Silence is no speaker, so it is left as a gap."""

from vampbic.adapters.times import required, seconds
from vampbic.errors import LabelError
from vampbic.segmentation import SILENCE, Annotation, Segment


def read(data: bytes) -> Annotation:
    parts, recordings = [], set()
    for line, text in enumerate(data.decode("utf-8-sig").splitlines(), 1):
        fields = text.split()
        if not fields or fields[0].startswith((";", "#")):
            continue
        if fields[0].upper() != "SPEAKER":
            if fields[0].isupper() and len(fields) >= 8 and seconds(fields[0]) is None:
                continue  # Another of RTTM's kinds of row.
            raise LabelError(f"line {line}: an RTTM row starts with its kind, such as SPEAKER")
        if len(fields) < 8:
            raise LabelError(f"line {line}: a SPEAKER row has at least 8 fields")
        recordings.add(fields[1])
        if len(recordings) > 1:
            raise LabelError(
                f"line {line}: a second recording, {fields[1]}; give each its own file"
            )
        start, duration = required(fields[3], line), required(fields[4], line)
        parts.append(Segment(start, round(start + duration, 6), fields[7].replace("<NA>", "")))
    return Annotation(tuple(parts))


def write(annotation: Annotation) -> bytes:
    name = _word(annotation.source.stem) if annotation.source else "recording"
    lines = (
        f"SPEAKER {name} 1 {p.start:.3f} {round(p.end, 3) - round(p.start, 3):.3f} "
        f"<NA> <NA> {_word(p.label)} <NA> <NA>\n"
        for p in annotation
        if p.label != SILENCE
    )
    return "".join(lines).encode(errors="replace")


def _word(text: str) -> str:
    return "_".join(text.split()) or "<NA>"
