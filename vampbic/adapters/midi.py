"""MIDI markers: format 0 at 120 bpm, with a note a marker, since hosts discard empty files."""

import io
from itertools import accumulate

import mido

from vampbic.adapters.text import decode
from vampbic.errors import LabelError, OutputError
from vampbic.segmentation import Annotation, Segment, label_numbers

TICKS_PER_BEAT, TEMPO = 960, 500_000
TICKS_PER_SECOND = TICKS_PER_BEAT * 1_000_000 // TEMPO
TRACK_NAME = "vampbic"


def read(data: bytes) -> Annotation:
    """Markers are points, unless each still has the note that gives its length."""
    markers: list[tuple[float, str]] = []
    notes: list[list[float]] = []
    sounding: dict[int, list[float]] = {}
    ours = False
    for now, message in _timed_messages(data):
        if message.type in ("marker", "cue_marker"):
            markers.append((now, decode(message.text.encode("latin-1"))))
        elif message.type == "track_name":
            ours |= message.name == TRACK_NAME
        elif message.type == "note_on" and message.velocity:
            notes.append(sounding.setdefault(message.note, [now, now]))
        elif message.type in ("note_on", "note_off"):
            sounding.pop(message.note, [now, now])[1] = now
    if notes and not markers and not ours:
        raise LabelError("the file has notes but no markers")
    if not ours or [start for start, _ in notes] != [start for start, _ in markers]:
        notes = [[start, start] for start, _ in markers]
    pairs = zip(notes, markers, strict=True)
    return Annotation(tuple(Segment(start, end, label) for (start, end), (_, label) in pairs))


def _timed_messages(data: bytes) -> list[tuple[float, mido.Message]]:
    try:
        file = mido.MidiFile(file=io.BytesIO(_known_chunks(data)))
        if file.ticks_per_beat > 0:
            messages, seconds_each = list(file), 1.0
        else:  # SMPTE timing: minus the frames in a second, then the ticks in a frame.
            frames, ticks = divmod(file.ticks_per_beat, 256)
            messages = mido.merge_tracks(file.tracks)
            seconds_each = 1 / (ticks * (30000 / 1001 if frames == -29 else -frames))
    except Exception as error:  # mido raises half a dozen kinds on a broken file.
        raise LabelError(f"not a readable MIDI file: {str(error) or 'it ends early'}") from None
    times = accumulate(message.time * seconds_each for message in messages)
    return [(round(time, 6), message) for time, message in zip(times, messages, strict=True)]


def _known_chunks(data: bytes) -> bytes:
    """The standard tells readers to pass over other chunks, but mido stops at them."""
    kept, position = [], 0
    while position < len(data):
        end = position + 8 + int.from_bytes(data[position + 4 : position + 8], "big")
        if not position or data.startswith(b"MTrk", position):
            kept.append(data[position:end])
        position = end
    return b"".join(kept)


def write(annotation: Annotation) -> bytes:
    numbers, free_at = label_numbers(annotation), [0] * 128
    events = [
        (0, mido.MetaMessage("track_name", name=TRACK_NAME)),
        (0, mido.MetaMessage("set_tempo", tempo=TEMPO)),
    ]
    for part in sorted(annotation, key=lambda part: part.start):
        start, end = round(part.start * TICKS_PER_SECOND), round(part.end * TICKS_PER_SECOND)
        pitches = ((60 + numbers[part.label] + step) % 128 for step in range(128))
        note = next((pitch for pitch in pitches if free_at[pitch] <= start), None)
        if note is None:
            raise OutputError("MIDI can't hold more than 128 segments at one time")
        free_at[note] = end
        text = part.label.encode(errors="replace").decode("latin-1")  # UTF-8 on disk.
        events += [
            (start, mido.MetaMessage("marker", text=text)),
            (start, mido.Message("note_on", note=note, velocity=64)),
            (end, mido.Message("note_off", note=note)),
        ]
    track, last = mido.MidiTrack(), 0
    for tick, message in sorted(events, key=lambda event: event[0]):
        track.append(message.copy(time=tick - last))
        last = tick
    buffer = io.BytesIO()
    mido.MidiFile(type=0, ticks_per_beat=TICKS_PER_BEAT, tracks=[track]).save(file=buffer)
    return buffer.getvalue()
