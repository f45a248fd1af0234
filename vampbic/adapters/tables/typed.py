"""Lists as people type them, such as `0:07 Guest one` and `00:00 - 00:07 Host`."""

import re
from collections.abc import Iterator

from vampbic.adapters.tables.columns import ASK_FOR_HEADER
from vampbic.adapters.tables.guessing import check_bare_pairs
from vampbic.adapters.tables.headings import split_header
from vampbic.adapters.tables.rows import SAMPLE_LINES, Row
from vampbic.base.times import required, seconds
from vampbic.errors import LabelError
from vampbic.segmentation import Segment

_TIME = r"\d+(?::\d+){0,2}(?:[.,]\d+)?(?:e[-+]?\d+)?s?"
_AFTER_TIME = r"[\])]?(?=$|[\s,;|–—]|-(?!\d)|:(?!\d)|\.\s)"
_LINE = re.compile(
    rf"""(?:[-*•]\s+|\d+[.)]\s+(?=[\[(]?\d+:\d\d))?  # A bullet, or the item's number.
    [\[(]?(?P<start>-?{_TIME})
    (?:[\])]?(?P<link>\s*(?:-->|->|[–—]|-\s|to)\s*|-|\ +)[\[(]?(?P<end>-?{_TIME}))?
    {_AFTER_TIME}(?P<label>.*)""",
    re.VERBOSE,
)


def is_typed_list(text: str) -> bool:
    """Whether most lines that start with a time go on with a space or a dash, not a delimiter."""
    lines = [line.strip() for line in text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]]
    timed = [line for line in lines if _LINE.match(line)]
    titles = lines[: lines.index(timed[0])] if timed else []
    if any(len(line.split()) > 1 and _is_header(line) for line in titles):
        return False
    return 2 * sum(map(_is_typed, timed)) > len(timed)


def read_list(text: str) -> Iterator[Segment]:
    matches: dict[int, re.Match[str]] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if match := _LINE.match(line):
            matches[number] = match
        elif line and not line.startswith("#") and (matches or re.search(r"\w:\d\d\b", line)):
            raise LabelError(f"line {number}: it doesn't start with a time, such as 75.5 or 1:15.5")
    _check_list(matches)
    all_have_ends = all(match["end"] for match in matches.values())
    for number, match in matches.items():
        start = required(match["start"], number)
        if _has_end(match, all_have_ends, number):
            end, label = required(match["end"], number), match["label"]
        else:
            end, label = start, match.string[match.end("start") :].lstrip("])")
        if end < start:
            raise LabelError(
                f"line {number}: it ends at {end:g}, before its start at {start:g}; "
                f"if that is a duration or a value, {ASK_FOR_HEADER}"
            )
        yield Segment(start, end, re.sub(r"^(?:[,;:.]|\s*[-–—|]\s|[-–—])", "", label).strip())


def _check_list(matches: dict[int, re.Match[str]]) -> None:
    if all(
        re.match(r"\d+[.)]?\s.*\d:\d\d\W*$", match.string) and ":" not in match["start"]
        for match in matches.values()
    ):
        raise LabelError(f"line {min(matches)}: each line must start with its time, not its number")
    if not any(match["label"] or (match["link"] or "").strip() for match in matches.values()):
        check_bare_pairs([Row(line, match.string.split()) for line, match in matches.items()])


def _is_typed(line: str) -> bool:
    if re.match(r"[\d:]+,\d+ +[\d:]+,\d+(\s|$)", line):  # Decimal commas.
        return True
    first_cells = (line.split(delimiter)[0].strip('" ') for delimiter in "\t;,")
    return all(seconds(cell) is None for cell in first_cells)


def _is_header(line: str) -> bool:
    """Such as `start duration label`, but not a title such as `Start of side A`."""
    cells = re.split(r"\s*[\t;,]\s*", line) if re.search(r"[\t;,]", line) else line.split()
    named = re.search(r"(?i)\b(dur|duration|length|value)\b|_ms\b|\(ms\)", line)
    return bool(named and split_header([Row(0, cells), Row(0, ["0"])])[0])


def _has_end(match: re.Match[str], all_have_ends: bool, line: int) -> bool:
    """Whether a second number is the end, and not the beginning of a label such as `2 guests`."""
    if not match["end"]:
        return False
    if ":" in match["start"] and ":" not in match["end"]:
        return False
    if all_have_ends or match["link"].strip():
        return True
    if required(match["end"], line) < required(match["start"], line):
        return False
    raise LabelError(
        f"line {line}: is {match['end']} the end, or part of the label? "
        f"To settle it, put tabs between the columns and {ASK_FOR_HEADER}"
    )
