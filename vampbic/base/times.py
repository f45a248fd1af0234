"""Times as people type them."""

import re

from vampbic.errors import LabelError

_TIME = re.compile(
    r"(?:(?:(\d{1,4}):)?(\d{1,6}):)?\+?(\d*[.,]?\d+(?:e[-+]?\d{1,3})?|\d+\.)(?: ?s(?:ec)?)?",
    re.IGNORECASE | re.ASCII,
)
_GROUPED = re.compile(r"\d{1,3}([,. '’\xa0\u202f])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")


def seconds(text: str) -> float | None:
    """From 75.5, 75,5, 1:15.5 or 0:01:15.5. None if the text is no time."""
    text = text.strip()
    if len(text) > 40:
        return None
    sign, text = (-1, text[1:]) if text.startswith(("-", "−")) else (1, text)
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if not (match := _TIME.fullmatch(text)):
        return None
    hours, minutes, rest = int(match[1] or 0), int(match[2] or 0), float(match[3].replace(",", "."))
    if (match[2] and rest >= 60) or (match[1] and minutes >= 60):
        return None
    return sign * (hours * 3600 + minutes * 60 + rest)


def required(text: str, line: int) -> float:
    time = seconds(text)
    if time is None:
        raise LabelError(f"line {line}: {text[:40]!r} is not a time, such as 75.5 or 1:15.5")
    return time


def clock(time: float, decimals: int = 3) -> str:
    """As hours, minutes and seconds.

    >>> clock(75.5), clock(3599.9999), clock(75.5, decimals=0)
    ('00:01:15.500', '01:00:00.000', '00:01:16')
    """
    minutes, rest = divmod(round(time, decimals), 60)
    width = decimals + 3 if decimals else 2
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:0{width}.{decimals}f}"
