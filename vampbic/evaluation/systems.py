"""What can be compared: one of our methods, or any Vamp plugin's output."""

import re
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from vampbic import __version__
from vampbic.errors import SettingsError
from vampbic.methods import METHODS, find_method
from vampbic.workers import Failure, Task, Workers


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
        try:
            return cls(text, key, {name: float(value) for name, value in given.items()})
        except ValueError:
            raise SettingsError(f"in {text}, a plugin's parameters must be numbers") from None

    @property
    def folder(self) -> str:
        plain = re.sub(r"[^\w.=-]", "_", self.name)[:100]
        return plain if plain == self.name else f"{plain}-{zlib.crc32(self.name.encode()):08x}"

    @property
    def settings(self) -> dict[str, Any]:
        return {"version": __version__, "method": self.key, "parameters": self.parameters}

    def run(self, audio: Path, formats: list[str]) -> list[bytes]:
        """The result as JSON, with the seconds that it took, decoding included."""
        from vampbic.adapters import json
        from vampbic.audio import read_blocks
        from vampbic.evaluation.host import run_plugin

        segment = None if ":" in self.key else _warmed(self.key, self.parameters.get("model"))
        began = time.perf_counter()
        if segment:
            found = segment(audio, **self.parameters)
        else:
            found = run_plugin(read_blocks(audio), self.key, self.parameters)
        seconds = time.perf_counter() - began
        return [json.write(replace(found, source=audio.absolute()), seconds=seconds)]


@cache
def _warmed(method: str, model: str | None) -> Callable[..., Any]:
    """Imports and compiling aren't part of a method's speed."""
    from vampbic import pipeline

    pipeline.warm_up(METHODS[method], **({"model": model} if model else {}))
    return partial(pipeline.segment, method=method)


def installed_systems(failed: Callable[[str], None] = lambda _: None) -> list[str]:
    """Our methods, then the onset and segmentation outputs of other plugins."""
    from vampbic.evaluation import host

    libraries = [path for path in host.libraries() if path.stem != "vampbic"]
    tasks = [Task(partial(host.segmenters, path), timeout=30) for path in libraries]
    names = [method.name for method in METHODS.values() if method.installed]
    for number, keys in sorted(Workers().run(tasks)):
        if isinstance(keys, Failure):
            failed(f"{libraries[number]} was passed over: {keys}")
        else:
            names += keys
    return names
