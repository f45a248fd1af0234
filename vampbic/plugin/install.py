"""Putting the plugin where hosts look for it, and taking it away."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from vampbic.base.writing import write_files
from vampbic.errors import VampbicError
from vampbic.methods import METHODS, Method
from vampbic.plugin import descriptors
from vampbic.plugin.descriptors import Launcher
from vampbic.processes import children

LIBRARY = "vampbic.dylib" if sys.platform == "darwin" else "vampbic.so"
DESCRIPTORS = "vampbic.plugins"
FILES = (LIBRARY, DESCRIPTORS, "vampbic.cat", "vampbic.n3")


def install(folder: Path) -> dict[str, str]:
    """Write the files and compile the kernels. Gives the methods left out, and why."""
    from vampbic.features.models import model_file
    from vampbic.pipeline import warm_up

    _bridge()  # Fail before the wait.
    methods, left_out, model = [], {}, ""
    for method in (method for method in METHODS.values() if method.installed):
        try:
            if method.needs_model:
                model = str(model_file().absolute())  # A host may not have our HF_HOME.
            warm_up(method)
            methods.append(method)
        except VampbicError as error:
            left_out[method.name] = str(error)
    # The first folder is where this command happened to be run.
    search_path = sys.path if sys.flags.safe_path else sys.path[1:]
    launcher = Launcher(children.command("vampbic.plugin.worker", search_path), model)
    files = contents(methods, launcher)
    write_files({folder / name: data for name, data in files.items()}, overwrite=True)
    return left_out


def uninstall(folder: Path) -> list[Path]:
    paths = [folder / name for name in FILES if (folder / name).exists()]
    for path in paths:
        path.unlink()
    return paths


def contents(methods: Sequence[Method], launcher: Launcher) -> dict[str, bytes]:
    """The bytes of each of the plugin's files."""
    described = descriptors.descriptor_file(methods, launcher)
    files = _bridge(), described, descriptors.category_file(methods), descriptors.rdf_file(methods)
    return dict(zip(FILES, files, strict=True))


def _bridge() -> bytes:
    spec = find_spec("vampbic.plugin._bridge")
    if spec is None or spec.origin is None:
        raise VampbicError(
            "the plugin wasn't built, because no C compiler worked when vampbic was installed. "
            "Install one (build-essential on Debian, or xcode-select --install on macOS), "
            "then install vampbic again"
        )
    return Path(spec.origin).read_bytes()
