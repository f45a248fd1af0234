"""Comma-separated values, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import replace

from vampbic.adapters.tables import read_table
from vampbic.adapters.tables.headings import OUR_HEADER
from vampbic.segmentation import Annotation

FORMULA = r"'*\s*[-+=@]"


def read(data: bytes) -> Annotation:
    found = read_table(data, quoted=True)
    parts = (replace(p, label=re.sub(f"^'(?={FORMULA})", "", p.label)) for p in found)
    return replace(found, segments=tuple(parts))


def write(annotation: Annotation) -> bytes:
    rows = ((round(p.start, 6), round(p.end, 6), p.label, p.confidence, p.kind) for p in annotation)
    return table([OUR_HEADER, *rows])


def table(rows: Iterable[Iterable[object]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode(errors="replace")
