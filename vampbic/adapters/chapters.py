"""Chapters in FFmpeg's metadata format."""

import re

from vampbic.segmentation import Annotation


def write(annotation: Annotation) -> bytes:
    lines = [";FFMETADATA1"]
    for part in annotation:
        title = re.sub(r"([=;#\\\n\r])", r"\\\1", part.label)
        # FFmpeg takes even an escaped backslash at the end of a line as joining the next one.
        title += " " * title.endswith("\\")
        times = f"START={round(part.start * 1000)}", f"END={round(part.end * 1000)}"
        lines += ["", "[CHAPTER]", "TIMEBASE=1/1000", *times, f"title={title}"]
    return "\n".join([*lines, ""]).encode(errors="replace")
