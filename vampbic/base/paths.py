"""Paths that the system opens whatever they are called, and however long they are."""

import ntpath
import os
import re
import sys
from contextlib import suppress
from pathlib import Path, WindowsPath

EXTENDED, NETWORK = "\\\\?\\", "\\\\?\\UNC\\"
LONGEST_PLAIN = 200  # Windows stops at 260 characters, and a folder must have room for its files.
DEVICE = re.compile(r"(?i)\\(con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]|conin\$|conout\$) *(\.|\\|$)")


def extended(path: str) -> str:
    r"""A path in the form that Windows takes as it stands, if it would refuse the plain one.

    >>> print(extended(r"C:\tapes\..\aux.wav"), extended(r"\\server\share\con"), extended(r"C:\a"))
    \\?\C:\aux.wav \\?\UNC\server\share\con C:\a
    """
    whole = ntpath.dirname(ntpath.abspath(ntpath.join(path, "_")))  # A last AUX would be a device.
    if whole.startswith(EXTENDED) or not (len(whole) > LONGEST_PLAIN or DEVICE.search(whole)):
        return path
    return NETWORK + whole[2:] if whole.startswith("\\\\") else EXTENDED + whole


if sys.platform == "win32":

    class _ExtendedPath(WindowsPath):
        """Prints as it was typed. Paths that are made from it are of its class too."""

        def __fspath__(self) -> str:
            return extended(str(self))

        def is_absolute(self) -> bool:
            return Path(str(self)).is_absolute()  # Some Pythons would judge by the form above.

    UserPath: type[Path] = _ExtendedPath
else:
    UserPath: type[Path] = Path


def absolute(path: str | Path) -> Path:
    """With no .. in it, and in the plain form, so that two can be compared."""
    whole = os.path.abspath(path)
    if whole.startswith(NETWORK):
        return UserPath("\\\\" + whole.removeprefix(NETWORK))
    return UserPath(whole.removeprefix(EXTENDED))


def resolved(path: Path) -> Path:
    """With links followed too, where the drive can tell."""
    with suppress(OSError):
        return absolute(os.path.realpath(path))
    return absolute(path)
