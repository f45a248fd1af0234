"""Text as rows of cells."""

import csv
import io
import re
from typing import NamedTuple

from vampbic.base.times import seconds
from vampbic.errors import LabelError

SAMPLE_LINES = 200  # Enough to tell what kind of table a file is.
NINE_DECIMALS = re.compile(r"-?\d+[.,]\d{9}")  # How Sonic Visualiser and Annotator write times.


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def times_in(rows: list[Row], column: int) -> list[float] | None:
    """A column's numbers, or None unless every row has one."""
    times = [time for row in rows if (time := seconds(row.cell(column))) is not None]
    return times if len(times) == len(rows) else None


def find_delimiter(text: str) -> str:
    """The first of tab, semicolon, comma and space that often has a whole time beside it."""
    if text.startswith("start,end,label"):  # Our own, whose labels may hold any delimiter.
        return ","
    lines = text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]

    def fits(delimiter: str) -> int:
        split = ([cell.strip('" ') for cell in line.split(delimiter, 8)] for line in lines)
        return sum(len(row) > 1 and any(seconds(c) is not None for c in row) for row in split)

    counts = {delimiter: fits(delimiter) for delimiter in "\t;, "}
    # Decimal commas and spaces in labels make the last two fit by accident.
    most = max(counts.values())
    return next((d for d, count in counts.items() if 2 * count >= most and d in text), "\t")


def split_rows(text: str, delimiter: str, quoted: bool) -> list[Row]:
    """The rows that aren't empty, with no spaces around their cells."""
    lines = io.StringIO(text)
    if quoted:
        _check_quotes(text, delimiter)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    else:
        reader = csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    rows = []
    try:
        for untrimmed in reader:
            cells = [cell.strip() for cell in untrimmed]
            while cells and not cells[-1]:
                cells.pop()
            if not cells or cells[0].startswith("\\"):  # The frequencies of Audacity's label above.
                continue
            if not quoted and _starts_a_quoted_table(cells):
                return split_rows(text, delimiter, quoted=True)
            rows.append(Row(reader.line_num, cells))
    except csv.Error as error:
        raise LabelError(f"line {reader.line_num}: {error}") from None
    return rows


def _starts_a_quoted_table(cells: list[str]) -> bool:
    """Spreadsheets quote any cell, and Sonic Annotator its labels."""
    return cells[0].startswith('"') or bool(
        NINE_DECIMALS.fullmatch(cells[0]) and re.fullmatch(r'"[^"]*"', cells[-1])
    )


def _check_quotes(text: str, delimiter: str) -> None:
    """A quotation mark that is never closed would swallow the rows below it."""

    def cells(strict: bool) -> list[str]:
        rows = csv.reader(
            io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
        )
        return [cell for row in rows for cell in row]

    try:
        cells(strict=True)
    except csv.Error as error:
        if "field limit" in str(error):
            raise LabelError("a quotation mark is never closed, or a label is too long") from None
        for cell in cells(strict=False):
            if "\n" in cell.strip():
                opening = cell.split("\n")[0][:40]
                raise LabelError(f"the quotation mark before {opening!r} is never closed") from None
