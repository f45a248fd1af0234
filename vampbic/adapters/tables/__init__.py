"""Rows of times and labels, as editors, other tools, spreadsheets and people write them.

The text is split into rows of cells (`rows`, `typed`). The columns get their meaning from a
header (`headings`), or else from what they hold (`guessing`). Whatever could be read in two ways
is refused, with its line and the header that would settle it.
"""

import io

from vampbic.adapters.tables import guessing, headings, typed
from vampbic.adapters.tables.columns import ASK_FOR_HEADER, Columns
from vampbic.adapters.tables.rows import Row, find_delimiter, split_rows
from vampbic.adapters.text import decode
from vampbic.base.times import required, seconds
from vampbic.errors import LabelError
from vampbic.segmentation import Annotation, Segment


def read_table(data: bytes, quoted: bool) -> Annotation:
    """`quoted` is false for Audacity's files, where a quote between tabs is only text."""
    text = io.StringIO(decode(data), newline=None).read().replace("\0", "")
    if typed.is_typed_list(text):
        return Annotation(tuple(typed.read_list(text)))
    delimiter = find_delimiter(text)
    header, rows = headings.split_header(split_rows(text, delimiter, quoted or delimiter != "\t"))
    if not rows:
        return Annotation(())
    if header:
        rows = headings.without_repeated_views(header, rows)
        columns = headings.named_columns(header, rows)
    else:
        columns = guessing.guess_columns(rows, delimiter, has_quotes='"' in text)
    guessing.check_commas(rows, columns, header, delimiter)
    separator = " " if delimiter in "\t " else f"{delimiter} "
    parts = tuple(_segment(row, columns, separator) for row in rows)
    return Annotation(parts, warnings=headings.unread_text(header, rows, columns))


def _segment(row: Row, columns: Columns, separator: str) -> Segment:
    def time(column: int) -> float:
        return required(row.cell(column), row.line) * columns.units.get(column, 1.0)

    def text(numbers: tuple[int, ...]) -> str:
        return separator.join(filter(None, map(row.cell, numbers)))

    start = end = time(columns.start)
    if columns.end is not None and row.cell(columns.end):
        end = time(columns.end)
    elif columns.duration is not None and row.cell(columns.duration):
        end = start + time(columns.duration)
    if end < start:
        raise LabelError(
            f"line {row.line}: it ends at {end:g}, before its start at {start:g}; "
            f"if that is a duration or a value, {ASK_FOR_HEADER}"
        )
    label = text(columns.label) or text(columns.other_text)
    confidence, kind = seconds(row.cell(columns.confidence)), row.cell(columns.kind) or None
    return Segment(start, end, label, confidence, kind)
