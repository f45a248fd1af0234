"""Putting the plugin where hosts look for it, and taking it away."""

import sys
from collections.abc import Sequence
from pathlib import Path

from vampbic.base.writing import check_writable, explained, write_files
from vampbic.errors import OutputError, VampbicError
from vampbic.methods import METHODS, Method
from vampbic.plugin import descriptors
from vampbic.plugin.descriptors import Launcher
from vampbic.plugin.search_path import LIBRARY_SUFFIX, plugin_path
from vampbic.processes import children

LIBRARY = f"vampbic{LIBRARY_SUFFIX}"
DESCRIPTORS = "vampbic.plugins"
FILES = (LIBRARY, DESCRIPTORS, "vampbic.cat", "vampbic.n3")


def install(folder: Path) -> dict[str, str]:
    """Write the files and compile the kernels. Gives the methods left out, and why."""
    from vampbic.features.models import model_file
    from vampbic.pipeline import warm_up

    _check_rights(folder, "install")  # Before the wait.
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
    files = {folder / name: data for name, data in contents(methods, launcher).items()}
    # Windows can't replace a library that an editor has loaded, and it seldom changes.
    new = {p: data for p, data in files.items() if not p.is_file() or p.read_bytes() != data}
    write_files(new, overwrite=True)
    return left_out


def uninstall(folder: Path) -> list[Path]:
    paths = [folder / name for name in FILES if (folder / name).exists()]
    if paths:
        _check_rights(folder, "uninstall")
    for path in paths:
        with explained(path):
            path.unlink()
    return paths


def contents(methods: Sequence[Method], launcher: Launcher) -> dict[str, bytes]:
    """The bytes of each of the plugin's files."""
    described = descriptors.descriptor_file(methods, launcher)
    bridge = (Path(__file__).parent / "bridge" / LIBRARY).read_bytes()
    files = bridge, described, descriptors.category_file(methods), descriptors.rdf_file(methods)
    return dict(zip(FILES, files, strict=True))


def _check_rights(folder: Path, command: str) -> None:
    try:
        check_writable(folder / DESCRIPTORS, overwrite=True)
    except OutputError as error:
        if sys.platform == "win32" and not folder.absolute().is_relative_to(Path.home()):
            error.add_note(_as_administrator(folder.absolute(), command))
        raise


def _as_administrator(folder: Path, command: str) -> str:
    steps = [
        "That folder needs an administrator.",
        'In the Start menu, type cmd, choose "Run as administrator", and run:',
        f'    "{sys.executable}" -m vampbic plugin {command} --dir "{folder}"',
    ]
    if command == "install":
        own = Path.home() / "Vamp Plugins"
        steps += [
            "Or, with no administrator, run these two, and then sign out and in again:",
            f'    setx VAMP_PATH "{";".join([str(own), *plugin_path()])}"',
            f'    vampbic plugin install --dir "{own}"',
        ]
    return "\n".join(steps)
