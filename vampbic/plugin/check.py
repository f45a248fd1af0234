"""Finding out whether the installed plugin works, and why not."""

import ctypes
import os
import sys
import tempfile
import wave
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from vampbic.errors import VampbicError
from vampbic.methods import METHODS
from vampbic.plugin import abi, editors, install
from vampbic.plugin.descriptors import ERROR_LABEL, Launcher
from vampbic.processes.workers import Failure, Task, Workers

if TYPE_CHECKING:
    from vampbic.base.arrays import Samples

REINSTALL = "Run: vampbic plugin install"
RATE, CHANGE = 16000, 10  # The test sound's rate, and the second at which it changes.


def check(folder: Path) -> list[str]:
    """Run the plugin as a host would. Gives the plugins' names, or raises with what is wrong."""
    names = _check_files(folder)
    trials: dict[str, Callable[[], list[float]]] = {
        "the plugin fails in a host": partial(_through_the_plugin, folder.absolute()),
        "the plugin works, but vampbic can't read audio files": _through_a_file,
    }
    results = Workers(1).run([Task(trial, timeout=300) for trial in trials.values()])
    for (_, found), trouble in zip(results, trials, strict=True):
        if isinstance(found, Failure):
            raise VampbicError(f"{trouble}: {found}")
        if len(found) != 1 or abs(found[0] - CHANGE) > 0.5:
            raise VampbicError(f"{trouble}: a test sound changes at {CHANGE} s, not at {found}")
    return names


def obstacles(folder: Path, editor: Path | None) -> list[str | None]:
    """For the given editor, or else each installed one: why it can't use the plugin, or None."""
    library, python = folder / install.LIBRARY, Path(sys.executable)
    found = [editor] if editor else editors.installed()
    return [editors.obstacle(each, library, python) for each in found]


def _check_files(folder: Path) -> list[str]:
    if missing := [name for name in install.FILES if not (folder / name).is_file()]:
        raise VampbicError(f"the plugin isn't installed in {folder}: no {missing[0]}. {REINSTALL}")
    launcher = Launcher.read((folder / install.DESCRIPTORS).read_bytes())
    if launcher is None:
        raise VampbicError(f"{folder / install.DESCRIPTORS} is damaged. {REINSTALL}")
    python = launcher.command[0]
    if not os.path.exists(python):
        raise VampbicError(f"its Python environment has moved: {python} is gone. {REINSTALL}")
    if Path(python).parent != Path(sys.executable).parent:
        raise VampbicError(f"it was installed from another environment, {python}. {REINSTALL}")
    methods = [
        method
        for method in METHODS.values()
        if method.installed and (launcher.model or not method.needs_model)
    ]
    for name, data in install.contents(methods, launcher).items():
        if (folder / name).read_bytes() != data:
            raise VampbicError(f"{folder / name} is out of date or damaged. {REINSTALL}")
    if launcher.model and not os.path.exists(launcher.model):
        raise VampbicError(f"its model has moved: {launcher.model} is gone. {REINSTALL}")
    return [method.name for method in methods]


def _test_sound() -> "Samples":
    import numpy as np

    noise = np.random.default_rng(0).normal(scale=0.1, size=CHANGE * RATE)
    return np.concatenate([np.convolve(noise, np.ones(8) / 3, "same"), noise], dtype=np.float32)


def _through_the_plugin(folder: Path) -> list[float]:
    """The default method's boundaries, from the whole sound as one block."""
    sound, plugin = _test_sound(), next(abi.plugins_in(folder / install.LIBRARY))
    instance = plugin.instantiate(ctypes.addressof(plugin), RATE)
    plugin.initialise(instance, 1, len(sound), len(sound))
    plugin.process(instance, (ctypes.c_void_p * 1)(sound.ctypes.data), 0, 0)
    segments = plugin.getRemainingFeatures(instance)[0]
    found = [
        (f.sec + f.nsec / 1e9, f.label.decode()) for f in segments.features[: segments.featureCount]
    ]
    plugin.cleanup(instance)
    if found and found[0][1].startswith(ERROR_LABEL):
        raise VampbicError(found[0][1].removeprefix(ERROR_LABEL))
    return [time for time, _ in found[1:]]


def _through_a_file() -> list[float]:
    from vampbic.pipeline import segment

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "test.wav")
        with wave.open(path, "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((_test_sound() * 2**15).astype("<i2").tobytes())
        return segment(path).boundaries
