"""Columns without a header: Audacity's, or an export of Sonic Visualiser or Sonic Annotator."""

import re
from itertools import pairwise
from statistics import median

from vampbic.adapters.tables.columns import ASK_FOR_HEADER, Columns
from vampbic.adapters.tables.rows import NINE_DECIMALS, Row, times_in
from vampbic.base.times import seconds
from vampbic.errors import LabelError

ROUNDING = 0.011  # Seconds by which two spellings of one time may differ.
Pairs = list[tuple[float, float]]


def guess_columns(rows: list[Row], delimiter: str, has_quotes: bool) -> Columns:
    _check_first_column(rows)
    if all(seconds(row.cell(1)) is None for row in rows):
        return Columns(label=_from(1, rows))
    if _exported(rows, 0):
        return _exported_columns(rows, delimiter, has_quotes)
    width = max(len(row.cells) for row in rows)
    if width > 3 and times_in(rows, 1) and times_in(rows, 2):
        return _three_numbers(rows)
    if width == 2 and len(rows) > 1 and not re.fullmatch(r"-?\d+[.,]\d{6}", rows[0].cell(1)):
        check_bare_pairs(rows)
    return Columns(end=1, label=_from(2, rows))


def check_bare_pairs(rows: list[Row]) -> None:
    """Two numbers with no label are a region only if the regions don't overlap."""
    if _overlap(_pairs(rows)):
        raise _unsettled(rows, "an end, or a value such as a tempo")


def check_commas(rows: list[Row], columns: Columns, header: Row | None, delimiter: str) -> None:
    """A comma can part columns, decimals or thousands. Refuse where it might be either."""
    cells = [(row.line, row.cell(column)) for row in rows for column in columns.times]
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
    split = all(re.match(r"\d+ ", row.cell(1)) for row in rows)
    if whole and not header and (pairs or split or numbers > 3):
        raise LabelError(
            f"line {rows[0].line}: are some commas decimal ones? If not, {ASK_FOR_HEADER}"
        )


def _check_first_column(rows: list[Row]) -> None:
    """Whole numbers there may count rows or samples instead of seconds."""
    if not all(row.cell(0).isdigit() for row in rows):
        return
    counting = [row.cell(0) for row in rows] == [str(n + 1) for n in range(len(rows))]
    clocks = (row.cells[1:] if counting else row.cells[1:2] for row in rows)
    if all(any(":" in cell and seconds(cell) is not None for cell in cells) for cells in clocks):
        raise LabelError(
            f"line {rows[0].line}: does the first column number the rows? "
            "Add a header row such as index,start,end,label"
        )
    starts = sorted(set(times_in(rows, 0) or []))
    if (
        len(starts) > 1
        and starts[-1] > 12 * 3600
        and median(b - a for a, b in pairwise(starts)) > 3600
    ):
        raise LabelError(
            f"line {rows[0].line}: these times look like samples or milliseconds; "
            "add a header row such as start,end,label or start_ms,end_ms,label"
        )


def _exported(rows: list[Row], column: int) -> bool:
    return all(NINE_DECIMALS.fullmatch(row.cell(column)) for row in rows)


def _exported_columns(rows: list[Row], delimiter: str, has_quotes: bool) -> Columns:
    """These programs give a time nine decimals, and a value six digits at most.

    Sonic Visualiser writes time, value, duration and label, as far as a layer has them. Sonic
    Annotator writes time, duration, values and a quoted label, or in a .lab file the end instead.
    """
    pairs = _pairs(rows)
    if _exported(rows, 1) and _exported(rows, 2):
        return _three_numbers(rows)
    if _exported(rows, 2):
        return Columns(duration=2, label=_after_values(3, rows))
    if _exported(rows, 1):
        label = _after_values(2, rows)
        annotator = has_quotes or bool(times_in(rows, 2))
        if delimiter != "\t" and _second_is_duration(rows, pairs, annotator):
            return Columns(duration=1, label=label)
        return Columns(end=1, label=label)
    if len(pairs) > 1 and all(abs(a[1] - b[0]) < ROUNDING for a, b in pairwise(pairs)):
        return Columns(end=1, label=_from(2, rows))
    if len(pairs) > 1 and all(abs(sum(a) - b[0]) < ROUNDING for a, b in pairwise(pairs)):
        raise _unsettled(rows, "a duration or a value")
    counting = all(row.cell(1).isdigit() and len(row.cells) == 2 for row in rows)
    if _could_be_ends(pairs) and not _overlap(pairs) and not counting:
        raise _unsettled(rows, "an end, or a value such as a tempo")
    return Columns(label=_after_values(1, rows))


def _second_is_duration(rows: list[Row], pairs: Pairs, annotator: bool) -> bool:
    """Otherwise it is an end, as in any other table."""
    as_durations = [(start, start + length) for start, length in pairs]
    if not _could_be_ends(pairs):
        return True
    if _overlap(as_durations) and not _overlap(pairs):
        return False
    tiled = all(abs(a[1] - b[0]) < ROUNDING for a, b in pairwise(as_durations))
    if tiled and len(pairs) > 2:
        return True
    if annotator and pairs != as_durations:
        raise _unsettled(rows, "an end or a duration")
    return False


def _three_numbers(rows: list[Row]) -> Columns:
    """Start, end and duration, or else Sonic Visualiser's time, value and duration."""
    times = sorted([seconds(cell) or 0.0 for cell in row.cells[:3]] for row in rows)
    if all(abs(end - start - length) < ROUNDING for start, end, length in times):
        return Columns(end=1, label=_from(3, rows))
    if len(times) > 1 and all(abs(a[0] + a[2] - b[0]) < ROUNDING for a, b in pairwise(times)):
        return Columns(duration=2, label=_from(3, rows))
    raise LabelError(
        f"line {rows[0].line}: what are its three numbers? "
        "Add a header row such as start,end,value,label or time,value,duration,label"
    )


def _pairs(rows: list[Row]) -> Pairs:
    """The first two columns, by time. Empty unless both are all numbers."""
    return sorted(zip(times_in(rows, 0) or [], times_in(rows, 1) or [], strict=False))


def _could_be_ends(pairs: Pairs) -> bool:
    return bool(pairs) and all(start <= second for start, second in pairs)


def _overlap(spans: Pairs) -> bool:
    return any(a[1] > b[0] + ROUNDING for a, b in pairwise(spans))


def _from(first: int, rows: list[Row]) -> tuple[int, ...]:
    """Every column from `first` on, for a delimiter in a label mustn't cut it short."""
    return tuple(range(first, max(len(row.cells) for row in rows)))


def _after_values(first: int, rows: list[Row]) -> tuple[int, ...]:
    """The columns of the label. Where only values follow, the last of them is the label."""
    columns = _from(first, rows)
    while len(columns) > 1 and times_in(rows, columns[0]):
        columns = columns[1:]
    return columns


def _unsettled(rows: list[Row], choices: str) -> LabelError:
    return LabelError(
        f"line {rows[0].line}: is {rows[0].cell(1)} {choices}? To settle it, {ASK_FOR_HEADER}"
    )
