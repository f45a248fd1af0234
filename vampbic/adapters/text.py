"""Bytes as text, however an editor or a spreadsheet saved them."""

from codecs import BOM_UTF8


def decode(data: bytes) -> str:
    """By the byte-order mark, or else as UTF-8, or else as Windows-1252."""
    from bs4.dammit import UnicodeDammit  # A tenth of a second, which writing needn't pay.

    if not data.removeprefix(BOM_UTF8):  # It would log a complaint.
        return ""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
