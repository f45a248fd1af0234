"""Columns by the names in a header row."""

import re
from itertools import pairwise
from statistics import median

from vampbic.adapters.tables.columns import ASK_FOR_HEADER, Columns
from vampbic.adapters.tables.rows import Row, times_in
from vampbic.base.times import seconds
from vampbic.errors import LabelError

# A heading takes the first role that has one of its words.
ROLES = {
    "ignored": "file filename path view channel selection date",
    "value": "value bpm tempo freq frequency hz pitch level height db power score amplitude",
    "duration": "duration length dur delta",
    "end": "end stop offset to until finish out tmax endtime ende fin",
    "confidence": "confidence",
    "start": "start begin onset from in tmin time starttime seconds timestamp position boundary"
    " frame frames sample samples",
    "label": "label labels text speaker who singer name source title annotation",
}
BEST_LABELS = (["label"], ["labels"], ["speaker"], ["speaker", "id"])
OUR_HEADER = ["start", "end", "label", "confidence", "kind"]
LONGEST_HEADING = 3  # Words. More make a sentence.


def split_header(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows of data, without titles and comments.

    A row with anything like a time in it is data, so that a typo loses no row.
    """
    header, rows = None, [row for row in rows if not _is_comment(row)]
    for index, row in enumerate(rows):
        if _is_data(row):
            return header, [r for r in rows[index:] if not header or r.cells != header.cells]
        if _roles(row):
            header = row
    if rows and header is not rows[-1]:
        raise LabelError(f"line {rows[-1].line}: found no times")
    return header, []


def named_columns(header: Row, rows: list[Row]) -> Columns:
    """The named columns. Text under any other heading is a label too."""
    roles = _roles(header)
    _check_whisper(header, rows)
    start, end, duration = roles["start"], roles.get("end"), roles.get("duration")
    unnamed = [n for n in range(len(header.cells)) if n not in roles.values()]
    unknown = [n for n in unnamed if _role(header.cell(n)) is None]
    if end is None and duration is None and start + 1 in unknown and times_in(rows, start + 1):
        _check_ends(header, rows, start)
        end = start + 1
    texts = [n for n in unnamed if _role(header.cell(n)) != "ignored" and _has_text(rows, n)]
    beyond = list(range(len(header.cells), max(len(row.cells) for row in rows)))
    if "label" in roles:
        label = [roles["label"], *beyond]  # A delimiter in a label mustn't cut it short.
    else:  # Failing text, numbers such as those of clusters.
        label, texts = texts + beyond or [n for n in unknown if n > start and n != end][:1], []
    # Only our own table's last column is a kind of sound. In another it may be the label.
    kind = texts.pop() if header.cells == OUR_HEADER and texts else None
    units = {n: _unit(header, n) for n in (start, end, duration) if n is not None}
    return Columns(start, end, duration, roles.get("confidence"), kind, (*label,), (*texts,), units)


def without_repeated_views(header: Row, rows: list[Row]) -> list[Row]:
    """Raven lists a selection once for each view of the sound."""
    if header.cells[:2] != ["Selection", "View"]:
        return rows
    fullest_last = sorted(rows, key=lambda row: sum(map(bool, row.cells)))
    return list({row.cell(0): row for row in fullest_last}.values())


def unread_text(header: Row | None, rows: list[Row], columns: Columns) -> tuple[str, ...]:
    """A warning for each column of text that stood beside a label, and so wasn't read."""
    labelled = [row for row in rows if any(map(row.cell, columns.label))]
    return tuple(
        f"the labels are those under {header.cell(columns.label[0])!r}; "
        f"the text under {header.cell(column)!r} was not read"
        for column in columns.other_text
        if header and any(row.cell(column) for row in labelled)
    )


def _is_comment(row: Row) -> bool:
    """Not a header behind a #, nor a spreadsheet's #VALUE! or a label such as #1 beside times."""
    if not row.cells[0].startswith("#") or len(_roles(row)) > 1:
        return False
    if sum(seconds(cell) is not None for cell in row.cells) > 1 and row.cells[0][1:2] != " ":
        return False
    return not re.match(r"#[A-Z/0]+[!?]$|#N/A$|##+$|#\d+$", row.cells[0]) or len(row.cells) == 1


def _is_data(row: Row) -> bool:
    times = [seconds(cell) is not None for cell in row.cells]
    clock = re.match(r"\W{0,2}\w{1,2}:\d\d\b|\d+[.,]\d+\s+\d", row.cells[0])
    return any(times[:2]) or sum(times) > 1 or bool(clock)


def _words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)  # startTime
    return re.findall(r"[a-z]+", re.sub(r"\(.*?\)|\[.*?\]", "", spaced.lower()))


def _role(heading: str) -> str | None:
    words = _words(heading)
    if words in BEST_LABELS:
        return "label"
    found = (role for role, known in ROLES.items() if set(known.split()) & set(words))
    return next(found, None) if len(words) <= LONGEST_HEADING else None


def _roles(header: Row) -> dict[str, int]:
    """The column of each role that is read. Empty if the row is no header."""
    roles: dict[str, int] = {}
    for column, heading in enumerate(header.cells):
        role = _role(heading)
        if role is None or role in ("ignored", "value"):
            continue
        if role not in roles or _rank(heading) < _rank(header.cell(roles[role])):
            roles[role] = column
    prose = len(header.cells) == 1 and len(header.cells[0].split()) > 2
    return roles if "start" in roles and not prose else {}


def _rank(heading: str) -> int:
    """Lower for the likelier of two headings with one role: "speaker" over "name", "time" over
    "frame"."""
    if _words(heading) in BEST_LABELS:
        return BEST_LABELS.index(_words(heading))
    return len(BEST_LABELS) + _counts_samples(heading)


def _counts_samples(heading: str) -> bool:
    return bool(re.search(r"(?<![a-z])(frame|sample)s?(?![a-z])", heading.lower()))


def _has_text(rows: list[Row], column: int) -> bool:
    return any(row.cell(column) and seconds(row.cell(column)) is None for row in rows)


def _check_whisper(header: Row, rows: list[Row]) -> None:
    """Whisper's tables count milliseconds, under headings that don't say so."""
    whole = all(row.cell(0).isdigit() and row.cell(1).isdigit() for row in rows)
    if header.cells != ["start", "end", "text"] or not whole:
        return
    if median(int(row.cell(1)) - int(row.cell(0)) for row in rows) >= 500:
        raise LabelError(
            f"line {header.line}: are these seconds or milliseconds? "
            "Use the header start_s,end_s,text or start_ms,end_ms,text"
        )


def _check_ends(header: Row, rows: list[Row], start: int) -> None:
    """Numbers under an unknown heading are ends only if they give regions one after another."""
    spans = sorted(zip(times_in(rows, start) or [], times_in(rows, start + 1) or [], strict=False))
    if any(a > b for a, b in spans) or any(a[1] > b[0] + 0.01 for a, b in pairwise(spans)):
        raise LabelError(
            f"line {header.line}: is {header.cell(start + 1)!r} an end, a duration or a value? "
            + ASK_FOR_HEADER.replace("add a", "use a")
        )


def _unit(header: Row, column: int) -> float:
    words = set(re.findall(r"[a-z]+", header.cell(column).lower()))
    if _counts_samples(header.cell(column)):
        raise LabelError(f"line {header.line}: times must be in seconds, not samples or frames")
    if words & {"ms", "msec", "milliseconds"} and not words & {"ss", "sec"}:
        return 0.001
    return 60.0 if words & {"min", "minutes"} and not words & {"sec", "s", "ss"} else 1.0
