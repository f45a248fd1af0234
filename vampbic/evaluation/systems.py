"""What can be compared: one of our methods, or any Vamp plugin's output."""

import re
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from vampbic.archive.batch import Product
from vampbic.archive.record import digest, settings_stamp
from vampbic.errors import ModelError, SettingsError, VampbicError
from vampbic.methods import METHODS, Method, find_method
from vampbic.plugin import search_path
from vampbic.processes.workers import Failure, Task, Workers


@dataclass(frozen=True)
class System:
    name: str
    key: str  # A method, or library:plugin:output.
    parameters: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "System":
        """From `dcap,voters=9` or `vamp:library:plugin:output,threshold=3`."""
        key, *pairs = (part.strip() for part in text.split(","))
        if not all("=" in pair for pair in pairs):
            raise SettingsError(f"in {text}, write each parameter as name=value")
        given: dict[str, Any] = dict(pair.split("=", 1) for pair in pairs)
        if ":" not in key:
            return cls(text, key, find_method(key).settings(given))
        key = key.removeprefix("vamp:")
        if key.count(":") not in (1, 2):
            raise SettingsError(f"name a plugin as library:plugin:output, not {key}")
        search_path.require_host()
        try:
            return cls(text, key, {name: float(value) for name, value in given.items()})
        except ValueError:
            raise SettingsError(f"in {text}, a plugin's parameters must be numbers") from None

    @property
    def is_plugin(self) -> bool:
        return ":" in self.key

    @property
    def folder(self) -> str:
        plain = re.sub(r"[^\w.=-]", "_", self.name)[:100]
        return plain if plain == self.name else f"{plain}-{zlib.crc32(self.name.encode()):08x}"

    def stamp(self) -> dict[str, Any]:
        """A plugin's includes its library's bytes, since few count their versions."""
        library = search_path.libraries().get(self.key.split(":")[0].lower())
        more = {"library": digest(library)} if self.is_plugin and library else {}
        return settings_stamp(self.key, self.parameters, **more)

    def run(self, output: Path, audio: Path) -> Product:
        """The result as JSON, with the seconds that it took, decoding included."""
        from vampbic.adapters import json

        segment = self._plugin() if self.is_plugin else self._method()
        began = time.perf_counter()
        found = segment(audio)
        seconds = time.perf_counter() - began
        return Product(
            {output: json.write(replace(found, source=audio.absolute()), seconds=seconds)}
        )

    def _plugin(self) -> Callable[[Path], Any]:
        from vampbic.audio.decoding import read_blocks
        from vampbic.plugin.client import run_plugin

        def segment(audio: Path) -> Any:
            warnings: list[str] = []
            found = run_plugin(read_blocks(audio, warn=warnings.append), self.key, self.parameters)
            return replace(found, warnings=tuple(warnings))

        return segment

    def _method(self) -> Callable[[Path], Any]:
        from vampbic.pipeline import segment

        _warm_up(self.key, self.parameters.get("model"))
        return partial(segment, method=self.key, **self.parameters)


@cache
def _warm_up(method: str, model: str | None) -> None:
    """Imports and compiling aren't part of a method's speed."""
    from vampbic.pipeline import warm_up

    warm_up(METHODS[method], **({"model": model} if model else {}))


def usable_methods(failed: Callable[[str], None] = lambda _: None) -> list[Method]:
    """The methods that are installed, without any whose model can't be had, as when offline."""
    usable = []
    for method in (method for method in METHODS.values() if method.installed):
        try:
            if method.needs_model:
                from vampbic.features.models import model_file

                model_file()
            usable.append(method)
        except ModelError as error:
            failed(f"{method.name} was passed over: {error}")
    return usable


def installed_systems(failed: Callable[[str], None] = lambda _: None) -> list[str]:
    """Our methods, then the onset and segmentation outputs of other plugins."""
    names = [method.name for method in usable_methods(failed)]
    try:
        search_path.require_host()
    except VampbicError as error:
        failed(f"Other plugins were passed over: {error}")
        return names

    from vampbic.plugin.client import segmenters

    libraries = [path for name, path in search_path.libraries().items() if name != "vampbic"]
    tasks = [Task(partial(segmenters, path), timeout=30) for path in libraries]
    for number, keys in sorted(Workers().run(tasks)):
        if isinstance(keys, Failure):
            failed(f"{libraries[number]} was passed over: {keys}")
        else:
            names += keys
    return names
