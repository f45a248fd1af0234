"""Rows of times and labels as Audacity, Sonic Visualiser, spreadsheets and people write them."""

import csv
import io
import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from vampbic.adapters.times import required, seconds
from vampbic.errors import LabelError
from vampbic.segmentation import Segment

HEADINGS = {
    "end": {"end", "stop", "offset", "to", "until", "finish", "out", "tmax", "endtime"},
    "duration": {"duration", "length", "dur"},
    "confidence": {"confidence"},
    "start": {"start", "begin", "onset", "from", "in", "tmin", "time", "starttime", "seconds"}
    | {"timestamp", "position", "boundary"},
    "label": {"label", "text", "speaker", "who", "singer", "name", "source", "title", "annotation"},
}
ASK_FOR_HEADER = "add a header row such as start,end,label or time,duration,label"
Columns = dict[str, int]


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def read_table(data: bytes, quoted: bool) -> list[Segment]:
    """`quoted` is false for Audacity's files, where a quote between tabs is only text."""
    text = io.StringIO(data.decode("utf-8-sig"), newline=None).read().replace("\0", "")
    delimiter = _delimiter(text)
    rows = _rows(text, delimiter, quoted or delimiter != "\t")
    header, rows = _below_header(rows)
    if not rows:
        return []
    columns = _headed(header, rows) if header else _guessed(rows, delimiter)
    _check_commas(rows, columns, header, delimiter)
    scales = {name: _unit(header, column) for name, column in columns.items()}
    return [_segment(row, columns, scales) for row in rows]


def _delimiter(text: str) -> str:
    """The first of tab, semicolon, comma and space that often has a whole time beside it."""
    lines = text.split("\n", 200)[:200]

    def fits(delimiter: str) -> int:
        split = ([c.strip('" ') for c in line.split(delimiter, 8)] for line in lines)
        return sum(len(row) > 1 and any(seconds(c) is not None for c in row) for row in split)

    counts = {delimiter: fits(delimiter) for delimiter in "\t;, "}
    # Decimal commas and spaces in labels make the last two fit by accident.
    if all(re.match(r"\s*[\d:]+,\d+ +[\d:]+,\d+(\s|$)|\s*$", line) for line in lines):
        return " "
    most = max(counts.values())
    return next((d for d, count in counts.items() if 2 * count >= most and d in text), "\t")


def _rows(text: str, delimiter: str, quoted: bool) -> list[Row]:
    lines = io.StringIO(text)
    if quoted:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    else:
        reader = csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    rows = []
    try:
        for cells in reader:
            if cells and cells[0].startswith('"') and not quoted:
                return _rows(text, delimiter, quoted=True)  # A spreadsheet saved it.
            while cells and not cells[-1].strip():
                cells.pop()
            if any(re.search(rf"\n[\d.:,]+{delimiter}[\d.:,]+", cell) for cell in cells):
                raise csv.Error("a quotation mark above is never closed")
            row = Row(reader.line_num, cells)
            # A backslash starts the frequency range of the Audacity label above.
            if cells and not cells[0].lstrip().startswith("\\") and not _is_comment(row):
                rows.append(row)
    except csv.Error as error:
        raise LabelError(f"line {reader.line_num}: {error}") from None
    return rows


def _is_comment(row: Row) -> bool:
    """Not a header behind a #, nor a spreadsheet's #VALUE! in a row of times."""
    if not row.cells[0].lstrip().startswith("#") or len(_named(row)) > 1:
        return False
    return not re.match(r"#[A-Z/0]+[!?]$|#N/A$|##+$", row.cells[0]) or len(row.cells) == 1


def _below_header(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """Pass over titles. A row with a time in it is data, so that a typo loses no row."""
    header = None
    for index, row in enumerate(rows):
        if any(seconds(cell) is not None for cell in (row.cells if header else row.cells[:2])):
            return header, [r for r in rows[index:] if not header or r.cells != header.cells]
        if _named(row):
            header = row
    if rows and header is not rows[-1]:
        raise LabelError(f"line {rows[-1].line}: found no times in the first two columns")
    return header, []


def _named(header: Row) -> Columns:
    """Empty if the row is no header."""
    columns: Columns = {}
    for index, cell in enumerate(header.cells):
        words = re.findall(r"[a-z]+", re.sub(r"\(.*?\)|\[.*?\]", "", cell.lower()))
        role = next((name for name, known in HEADINGS.items() if known & set(words)), None)
        # "speaker" is a likelier label than the "file name" before it.
        if role and len(words) <= 3 and (role not in columns or words in (["label"], ["speaker"])):
            columns[role] = index
    prose = len(header.cells) == 1 and len(header.cells[0].split()) > 2
    return columns if "start" in columns and not prose else {}


def _headed(header: Row, rows: list[Row]) -> Columns:
    """The named columns. Under other headings, times after the start are ends, and text labels."""
    columns = _named(header)
    for index in range(columns["start"] + 1, len(header.cells)):
        if index not in columns.values() and header.cell(index).strip().lower() != "value":
            timed = all(seconds(row.cell(index)) is not None for row in rows)
            ends = timed and index == columns["start"] + 1 and "duration" not in columns
            columns.setdefault("end" if ends else "label", index)
    return columns


def _unit(header: Row | None, column: int) -> float:
    words = set(re.findall(r"[a-z]+", header.cell(column).lower())) if header else set()
    if header and words & {"frame", "frames", "sample", "samples"}:
        raise LabelError(f"line {header.line}: times must be in seconds, not samples")
    if words & {"ms", "msec", "milliseconds"}:
        return 0.001
    return 60.0 if words & {"min", "minutes"} and not words & {"sec", "s", "ss"} else 1.0


def _guessed(rows: list[Row], delimiter: str) -> Columns:
    """Columns without a header: Audacity's, or one of Sonic Visualiser's exports."""

    def numeric(column: int) -> bool:
        return all(seconds(row.cell(column).lstrip("-")) is not None for row in rows)

    if all(seconds(row.cell(1)) is None for row in rows):
        return {"start": 0, "label": 1}
    exported = all(re.fullmatch(r"\d+[.,]\d{9}", row.cells[0]) for row in rows)
    width = max(len(row.cells) for row in rows)
    if exported and width == 2 and not any(re.search(r"[.,]\d{3}", row.cell(1)) for row in rows):
        return {"start": 0, "label": 1}  # Numbered instants.
    if numeric(1) and numeric(2) and (width > 3 or exported) and delimiter != " ":
        times = sorted([seconds(cell) or 0.0 for cell in row.cells[:3]] for row in rows)
        if all(abs(end - start - length) < 0.011 for start, end, length in times):
            return {"start": 0, "end": 1, "label": 3}
        if exported or all(abs(a[0] + a[2] - b[0]) < 0.011 for a, b in pairwise(times)):
            return {"start": 0, "duration": 2, "label": 3}
        raise LabelError(f"line {rows[0].line}: what are its three numbers? {ASK_FOR_HEADER}")
    if delimiter == " ":
        for row in rows:
            row.cells[2:] = [" ".join(row.cells[2:])]
    return {"start": 0, "end": 1, "label": 2}


def _check_commas(rows: list[Row], columns: Columns, header: Row | None, delimiter: str) -> None:
    """A comma can part columns, decimals or thousands. Refuse where it might be either."""
    timed = [column for name, column in columns.items() if name != "label"]
    cells = [(row.line, row.cell(column).strip()) for row in rows for column in timed]
    if any(re.fullmatch(r"\d+\.\d+", cell) for _, cell in cells):
        for line, cell in cells:
            if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
                raise LabelError(f"line {line}: is the comma in {cell} for decimals or thousands?")
    if delimiter != ",":
        return
    for row in rows:
        if header and len(row.cells) > len(header.cells):
            raise LabelError(f"line {row.line}: more columns than the header; a stray comma?")
    whole = all(re.fullmatch(r"[\d:]*", cell) for _, cell in cells)
    tiled = all(a.cell(1) == b.cell(0) for a, b in pairwise(rows))
    numbers = max(sum(cell.isdigit() for cell in row.cells) for row in rows)
    pairs = max(len(row.cells) for row in rows) == numbers == 2 and not tiled
    if whole and not header and (pairs or numbers > 3):
        raise LabelError(
            f"line {rows[0].line}: are some commas decimal ones? If not, {ASK_FOR_HEADER}"
        )


def _segment(row: Row, columns: Columns, scales: dict[str, float]) -> Segment:
    def value(name: str) -> float | None:
        text = row.cell(columns.get(name))
        return required(text, row.line) * scales[name] if text.strip() or name == "start" else None

    start, label = value("start") or 0.0, row.cell(columns.get("label")).strip()
    end = value("end")
    part = Segment(start, start + (value("duration") or 0.0) if end is None else end, label)
    if part.end < part.start:
        raise LabelError(
            f"line {row.line}: it ends at {part.end:g}, before its start at {start:g}; "
            f"if that is a duration, {ASK_FOR_HEADER}"
        )
    return replace(part, confidence=seconds(row.cell(columns.get("confidence"))))
