"""Putting the plugin where hosts look for it, taking it away, and finding out why it fails."""

import os
import sys
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from vampbic.errors import VampbicError
from vampbic.files import write_files
from vampbic.methods import METHODS, Method
from vampbic.plugin import descriptors
from vampbic.workers import Failure, Task, Workers

LIBRARY = "vampbic.dylib" if sys.platform == "darwin" else "vampbic.so"
DESCRIPTORS = "vampbic.plugins"
FILES = (LIBRARY, DESCRIPTORS, "vampbic.cat", "vampbic.n3")
REINSTALL = "Run: vampbic plugin install"


def default_folder() -> Path:
    """Where this user's hosts look. VAMP_PATH, if it is set, replaces their usual folders."""
    usual = Path.home() / ("Library/Audio/Plug-Ins/Vamp" if sys.platform == "darwin" else "vamp")
    listed = [Path(part) for part in os.environ.get("VAMP_PATH", "").split(os.pathsep) if part]
    own = [folder for folder in listed if folder.is_relative_to(Path.home())]
    return usual if usual in listed else (own + listed + [usual])[0]


def install(folder: Path) -> dict[str, str]:
    """Write the files and compile the kernels. Gives the methods left out, and why."""
    from vampbic.pipeline import warm_up

    bridge, methods, left_out = _bridge(), [], {}
    for method in METHODS.values():
        try:
            if method.installed:
                warm_up(method)  # This also fetches a model, so that no host has to.
                methods.append(method)
        except VampbicError as error:
            left_out[method.name] = str(error)
    contents = _contents(bridge, methods)
    write_files({folder / name: data for name, data in contents.items()}, overwrite=True)
    return left_out


def uninstall(folder: Path) -> list[Path]:
    paths = [folder / name for name in FILES if (folder / name).exists()]
    for path in paths:
        path.unlink()
    return paths


def check(folder: Path) -> list[str]:
    """Run the plugin as a host would. Gives the plugins' names, or raises with what is wrong."""
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise VampbicError(f"the plugin isn't installed in {folder}: no {missing[0]}. {REINSTALL}")
    fields = (folder / DESCRIPTORS).read_bytes().split(b"\0")
    python = next((os.fsdecode(a) for a, b in pairwise(fields) if b == b"-I"), "")
    if python and not os.path.exists(python):
        raise VampbicError(f"its Python environment has moved: {python} is gone. {REINSTALL}")
    if python and Path(python).parent != Path(sys.executable).parent:
        raise VampbicError(f"it was installed from another environment, {python}. {REINSTALL}")
    methods = [method for method in METHODS.values() if method.installed]
    for name, data in _contents(_bridge(), methods, python).items():
        if (folder / name).read_bytes() != data:
            raise VampbicError(f"{folder / name} is out of date or damaged. {REINSTALL}")
    for _, result in Workers(1).run([Task(partial(_try_out, folder.absolute()), timeout=300)]):
        if isinstance(result, Failure):
            raise VampbicError(f"the plugin fails in a host: {result}")
    return [method.name for method in methods]


def _try_out(folder: Path) -> None:
    os.environ["VAMP_PATH"] = str(folder)

    import numpy as np

    from vampbic.audio import array_blocks
    from vampbic.evaluation.host import run_plugin

    noise = np.random.default_rng(0).normal(scale=0.1, size=10 * 16000)
    blocks = array_blocks(np.r_[np.convolve(noise, np.ones(8) / 3, "same"), noise], 16000)
    found = run_plugin(blocks, "vampbic:auto:segments", {}).boundaries
    if len(found) != 1 or abs(found[0] - 10) > 0.5:
        raise VampbicError(f"a test sound changes at 10 s, but it found {found}")


def _bridge() -> bytes:
    spec = find_spec("vampbic.plugin._bridge")
    if spec is None or spec.origin is None:
        raise VampbicError(
            "the plugin wasn't built, because no C compiler worked when vampbic was installed. "
            "Install one (build-essential on Debian, or xcode-select --install on macOS), "
            "then install vampbic again"
        )
    return Path(spec.origin).read_bytes()


def _contents(bridge: bytes, methods: list[Method], python: str = "") -> dict[str, bytes]:
    described = descriptors.descriptor_file(methods)
    if python:  # One environment's interpreter goes by several names.
        described = described.replace(
            os.fsencode(sys.executable) + b"\0", os.fsencode(python) + b"\0"
        )
    contents = bridge, described, descriptors.category_file(methods), descriptors.rdf_file(methods)
    return dict(zip(FILES, contents, strict=True))
