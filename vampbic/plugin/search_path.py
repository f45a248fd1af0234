"""Where Vamp hosts look for plugins."""

import os
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from vampbic.errors import VampbicError

LIBRARY_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")


def plugin_path() -> list[str]:
    """The folders on VAMP_PATH, or else the Vamp SDK's usual ones and the one that Debian uses."""
    if listed := _listed():
        return list(map(str, listed))
    if sys.platform == "win32":
        return [str(_usual_folder())]
    if sys.platform == "darwin":
        return [str(_usual_folder()), "/Library/Audio/Plug-Ins/Vamp"]
    debian = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/vamp"
    own = [str(_usual_folder()), str(Path.home() / ".vamp")]
    return [*own, "/usr/local/lib/vamp", "/usr/lib/vamp", debian]


def default_folder() -> Path:
    """Where to install for this user. VAMP_PATH, if it is set, replaces the usual folders."""
    usual = _usual_folder()
    return max(_listed() or [usual], key=lambda f: (f.is_relative_to(Path.home()), f == usual))


def libraries() -> dict[str, Path]:
    """The plugin libraries on the search path by name, found without loading any."""
    found: dict[str, Path] = {}
    for folder in plugin_path():
        for path in sorted(Path(folder).glob("*")):
            if path.suffix.lower() == LIBRARY_SUFFIX:
                found.setdefault(path.stem.lower(), path)
    return found


def require_host() -> None:
    if find_spec("vampyhost") is None:
        raise VampbicError(
            "running other Vamp plugins needs the package vamphost, which isn't installed. "
            "It has wheels for Python 3.11 to 3.13, and none for ARM Linux"
        )


def _usual_folder() -> Path:
    if sys.platform == "win32":  # There, hosts look in no folder of the user's own.
        return Path(os.environ.get("PROGRAMFILES", "C:\\Program Files"), "Vamp Plugins")
    return Path.home() / ("Library/Audio/Plug-Ins/Vamp" if sys.platform == "darwin" else "vamp")


def _listed() -> list[Path]:
    return [Path(part) for part in os.environ.get("VAMP_PATH", "").split(os.pathsep) if part]
