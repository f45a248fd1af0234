"""The editors on this machine, and why one of them couldn't use a plugin that works."""

import os
import shutil
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

NAMES = {"Audacity": "audacity", "Sonic Visualiser": "sonic-visualiser"}  # And their commands.
FLATPAKS = ("org.audacityteam.Audacity", "org.sonicvisualiser.SonicVisualiser")
FLATPAK_FOLDERS = ("/var/lib/flatpak/app", "~/.local/share/flatpak/app")
PROGRAM_FOLDERS = ("PROGRAMW6432", "PROGRAMFILES(X86)")
# Each architecture's number in the programs of Linux, Windows and macOS.
ARCHITECTURES = {
    "32-bit x86": (0x03, 0x014C, 0x00000007),
    "x86-64": (0x3E, 0x8664, 0x01000007),
    "32-bit ARM": (0x28, 0x01C4, 0x0000000C),
    "ARM64": (0xB7, 0xAA64, 0x0100000C),
}


def installed() -> list[Path]:
    """Each editor's program, or a Flatpak's folder."""
    return [place for place in _usual_places() if place.exists()]


def _usual_places() -> Iterator[Path]:
    for name, command in NAMES.items():
        if sys.platform == "win32":
            folders = filter(None, map(os.environ.get, PROGRAM_FOLDERS))
            yield from (Path(folder, name, f"{name}.exe") for folder in folders)
        elif sys.platform == "darwin":
            yield from (top / f"Applications/{name}.app" for top in (Path("/"), Path.home()))
        elif found := shutil.which(command):
            yield Path(found)
    yield from (Path(folder, app).expanduser() for folder in FLATPAK_FOLDERS for app in FLATPAKS)


def obstacle(editor: Path, library: Path, python: Path) -> str | None:
    """Why this editor can't use the plugin, and what to do about it."""
    if editor.name in FLATPAKS:
        if not (python := python.resolve()).is_relative_to("/usr"):
            return None
        return (
            f"{editor.name} is a Flatpak, which can't see {python}. Install vampbic with a Python "
            "in your home folder, by uv tool install --managed-python, and then the plugin again"
        )
    if editor.parent == Path("/snap/bin"):
        return f"{editor} is a snap, which can't start a program outside it. Use the AppImage"
    programs = sorted(editor.glob("Contents/MacOS/*")) if editor.is_dir() else [editor]
    theirs = {name for path in programs if path.is_file() for name in architectures(path)}
    (ours,) = architectures(library)
    if not theirs or ours in theirs:
        return None
    return (
        f"{editor} is built for {' and '.join(sorted(theirs))}, and the plugin for {ours}. "
        f"Install the editor's {ours} version"
    )


def architectures(program: Path) -> set[str]:
    """By its header. A script has none, and a Mac's program may have two."""
    with program.open("rb") as file:
        head = file.read(4096).ljust(1 << 17, b"\0")
    numbers: tuple[int, ...] = ()
    if head.startswith(b"\x7fELF"):
        numbers = struct.unpack_from("<H", head, 18)
    elif head.startswith(b"MZ"):
        numbers = struct.unpack_from("<H", head, struct.unpack_from("<H", head, 60)[0] + 4)
    elif head[1:4] == b"\xfa\xed\xfe":
        numbers = struct.unpack_from("<I", head, 4)
    elif head.startswith(b"\xca\xfe\xba\xbe"):
        numbers = struct.unpack_from(">" + "I16x" * head[7], head, 8)
    return {name for name, known in ARCHITECTURES.items() if set(known) & set(numbers)}
