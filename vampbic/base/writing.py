"""Writing files without losing anything."""

import os
import re
import secrets
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from vampbic.errors import OutputError

LONGEST_NAME = 120  # Bytes, which leaves room for a suffix and for folders above.
HELD_OPEN = "another program has it open, or you lack the right. Close it, and run this again"


def check_writable(path: Path, overwrite: bool = False) -> None:
    """Raise now if writing `path` later would fail, or would replace a file."""
    with explained(path):
        if path.is_dir():
            raise OutputError(f"{path} is a folder")
        if not overwrite and os.path.lexists(path):
            raise OutputError(f"{path} exists; use --overwrite to replace it")
        if sys.platform == "win32" and os.path.lexists(path):
            _check_replaceable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        probe = _beside(path)
        try:
            probe.write_bytes(b"\n")
        finally:
            probe.unlink(missing_ok=True)


def _check_replaceable(path: Path) -> None:
    """Windows can't replace a file that is open. A virus scanner lets go within a moment."""
    if not os.access(path, os.W_OK):
        raise OutputError(f"can't replace {path}: it is read-only")
    for _ in range(20):
        with suppress(PermissionError):
            return os.rename(path, path)
        time.sleep(0.1)
    raise OutputError(f"can't replace {path}: {HELD_OPEN}")


def write_files(contents: Mapping[Path, bytes], overwrite: bool = False) -> None:
    """Write every file whole, or none of them."""
    drafts = {path: _beside(path) for path in contents}
    try:
        for path, draft in drafts.items():
            check_writable(path, overwrite)
            with explained(path), draft.open("wb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            with explained(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def back_up(path: Path) -> Path:
    """Copy a file to NAME.bak or, if that is taken, to NAME.2.bak and so on."""
    suffixes = (f".{number}.bak" if number > 1 else ".bak" for number in count(1))
    names = (path.with_name(path.name + suffix) for suffix in suffixes)
    backup = next(name for name in names if not os.path.lexists(name))
    with explained(backup):
        write_files({backup: path.read_bytes()})
    return backup


def portable_name(text: str) -> str:
    """Text as one part of a path, on any system, once a number is in front of it.

    >>> portable_name('01 ../AC/DC: "Live"?. ')
    '01 .._AC_DC_ _Live__'
    """
    plain = re.sub(r'[<>:"/\\|?*\0-\x1f\x7f]', "_", " ".join(text.split()))
    return plain.encode(errors="replace")[:LONGEST_NAME].decode(errors="ignore").rstrip(". ")


def _beside(path: Path) -> Path:
    return path.with_name(f".vampbic-{secrets.token_hex(6)}.tmp")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns the system's errors into ours, about this path."""
    try:
        yield
    except FileExistsError as error:
        raise OutputError(f"can't write {path}: {error.filename} is not a folder") from None
    except OSError as error:
        is_held = sys.platform == "win32" and isinstance(error, PermissionError) and path.is_file()
        reason = HELD_OPEN if is_held else error.strerror
        raise OutputError(f"can't write {path}: {reason}") from None
