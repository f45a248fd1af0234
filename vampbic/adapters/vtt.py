"""WebVTT. A cue's text is its label, which is also its voice."""

import html
from dataclasses import replace

from vampbic.adapters.subtitles import as_cues, read_cues
from vampbic.segmentation import SILENCE, Annotation, Segment, kind_in


def read(data: bytes) -> Annotation:
    """In a transcript, where the text is what was said, the voice is the label."""
    cues = [
        (span, (cue.voice or "").strip(), cue.text.strip())
        for span, cue in read_cues(data, "WebVTT")
    ]
    is_transcript = not any(voice and voice == _one_line(text) for _, voice, text in cues)

    def label(voice: str, text: str) -> str:
        only_voice_renamed = kind_in(text) and not kind_in(voice)
        return voice if voice and (is_transcript or only_voice_renamed) else text

    return Annotation(tuple(replace(span, label=label(voice, text)) for span, voice, text in cues))


def write(annotation: Annotation) -> bytes:
    def text(part: Segment) -> str:
        label = html.escape(part.label, quote=False)
        return f"<v {_one_line(label)}>{label}</v>" if label.strip() and label != SILENCE else label

    return as_cues(annotation, text).content.encode(errors="replace")


def _one_line(text: str) -> str:
    return " ".join(text.split())
