"""Podcasting 2.0's JSON chapters. Silence is no chapter, and chapters don't overlap."""

import json
from itertools import groupby

from vampbic.segmentation import SILENCE, Annotation


def write(annotation: Annotation) -> bytes:
    parts = sorted((p for p in annotation if p.label != SILENCE), key=lambda part: part.start)
    together = [(start, list(same)) for start, same in groupby(parts, lambda p: round(p.start, 3))]
    chapters = []
    for (start, same), following in zip(together, [*together[1:], None], strict=False):
        chapter = {"startTime": start, "title": " / ".join(p.label for p in same if p.label)}
        end = round(max(part.end for part in same), 3)
        if end > start:
            chapter["endTime"] = min(end, following[0]) if following else end
        chapters.append(chapter)
    document = {"version": "1.2.0", "chapters": chapters}
    return json.dumps(document, indent=1, default=float).encode() + b"\n"
