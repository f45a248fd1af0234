"""The list that Reaper's Region/Marker Manager imports."""

from itertools import count

from vampbic.adapters.csv import table
from vampbic.base.times import clock
from vampbic.segmentation import Annotation


def write(annotation: Annotation) -> bytes:
    rows, regions, markers = [("#", "Name", "Start", "End", "Length")], count(1), count(1)
    for part in annotation:
        name, start = " ".join(part.label.split()), clock(part.start)
        if part.duration:
            rows.append((f"R{next(regions)}", name, start, clock(part.end), clock(part.duration)))
        else:
            rows.append((f"M{next(markers)}", name, start, "", ""))
    return table(rows)
