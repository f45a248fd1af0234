"""Cue sheets: a track for each segment, in frames of a CD. Silence and gaps are pregaps."""

import re
from dataclasses import dataclass, field

from vampbic.adapters.text import decode
from vampbic.errors import LabelError, OutputError
from vampbic.segmentation import SILENCE, Annotation, Segment

FRAMES = 75  # In a second.
MOST_TRACKS = 99
FILE_TYPES = {".mp3": "MP3", ".aif": "AIFF", ".aiff": "AIFF"}
LINE = re.compile(r'\s*(FILE|TRACK|TITLE|PERFORMER|INDEX\s+0?[01]|REM END)\s+"?(.*?)"?\s*', re.I)
TIME = re.compile(r"(\d{1,6}):([0-5]?\d):([0-6]?\d|7[0-4])")


@dataclass
class Track:
    line: int
    texts: dict[str, str] = field(default_factory=dict)
    times: dict[str, float] = field(default_factory=dict)


def read(data: bytes) -> Annotation:
    """A sheet doesn't say where its last track ends, so that one is a point, except in ours."""
    tracks, parts = _tracks(decode(data)), []
    for track in tracks:
        if "start" not in track.times:
            raise LabelError(f"line {track.line}: the track has no INDEX 01")
    for track, following in zip(tracks, [*tracks[1:], None], strict=False):
        start = track.times["start"]
        end = min(following.times.values()) if following else track.times.get("end", start)
        parts.append(
            Segment(start, end, track.texts.get("TITLE", track.texts.get("PERFORMER", "")))
        )
    return Annotation(tuple(parts))


def _tracks(text: str) -> list[Track]:
    tracks, files = list[Track](), 0
    for line, match in enumerate(map(LINE.fullmatch, text.splitlines()), 1):
        command, value = (match[1].upper(), match[2]) if match else ("", "")
        if command == "FILE" and (files := files + 1) > 1:
            raise LabelError(f"line {line}: a second audio file; give each a sheet of its own")
        if command == "TRACK":
            tracks.append(Track(line))
        elif command in ("TITLE", "PERFORMER") and tracks:
            tracks[-1].texts[command] = value
        elif command.startswith(("INDEX", "REM")) and tracks:
            meaning = {"0": "pregap", "1": "start"}.get(command[-1], "end")
            tracks[-1].times[meaning] = _seconds(value, line)
    if text.strip() and not (files or tracks):
        raise LabelError("not a cue sheet: it has no FILE and no TRACK")
    return tracks


def _seconds(text: str, line: int) -> float:
    if not (match := TIME.fullmatch(text)):
        raise LabelError(f"line {line}: {text[:40]!r} is not minutes:seconds:frames, as 01:15:37")
    minutes, seconds, frames = map(int, match.groups())
    return round(60 * minutes + seconds + frames / FRAMES, 6)


def write(annotation: Annotation) -> bytes:
    parts = sorted((p for p in annotation if p.label != SILENCE), key=lambda part: part.start)
    if len(parts) > MOST_TRACKS:
        raise OutputError(
            f"a cue sheet holds {MOST_TRACKS} tracks, not {len(parts)}; try --by item"
        )
    source = annotation.source
    file = source.name if source else f"{annotation.name or 'recording'}.wav"
    file_type = FILE_TYPES.get(source.suffix.lower() if source else "", "WAVE")
    lines, start, reached = [f"FILE {_quoted(file)} {file_type}"], -1, 0
    for number, part in enumerate(parts, 1):
        start = max(start + 1, round(part.start * FRAMES))  # No two tracks start together.
        lines += [f"  TRACK {number:02} AUDIO", f"    TITLE {_quoted(part.label)}"]
        lines += [f"    INDEX 00 {_time(reached)}"] * (reached < start)
        lines += [f"    INDEX 01 {_time(start)}"]
        reached = max(reached, start + 1, round(part.end * FRAMES))
    lines += [f"    REM END {_time(reached)}"] * bool(parts)
    return "\r\n".join([*lines, ""]).encode(errors="replace")


def _quoted(text: str) -> str:
    """The format has no escape for a quote or a line break."""
    return '"' + " ".join(text.replace('"', "”").replace("\0", "").split()) + '"'


def _time(frames: int) -> str:
    return f"{frames // FRAMES // 60:02}:{frames // FRAMES % 60:02}:{frames % FRAMES:02}"
