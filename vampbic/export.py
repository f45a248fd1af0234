"""The work of `vampbic segment` on one file: audio in, the bytes of each format out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from vampbic import __version__
from vampbic.adapters import FORMATS, render
from vampbic.batch import Job
from vampbic.methods import Settings, find_method

Progress = Callable[[float], None] | None


@dataclass(frozen=True)
class Export:
    method: str
    parameters: Settings

    @classmethod
    def checked(cls, name: str, given: Mapping[str, Any]) -> "Export":
        """Fails once for what would fail on every file."""
        method = find_method(name)
        settings = method.settings(given)
        if "model" in settings:
            from vampbic.features.activity import model_file

            model_file(str(settings["model"]))
        return cls(name, settings)

    def __call__(self, audio: Path, formats: list[str], progress: Progress = None) -> list[bytes]:
        from vampbic.pipeline import segment

        result = segment(audio, method=self.method, progress=progress, **self.parameters)  # type: ignore[arg-type]
        return [render(result, name) for name in formats]

    def job(self, audio: Path, name: Path, formats: list[str], progress: Progress) -> Job:
        outputs = {form: Path(f"{name}{FORMATS[form].suffixes[0]}") for form in formats}
        settings = {"version": __version__, "method": self.method, "parameters": self.parameters}
        return Job(audio, partial(self, progress=progress), outputs, settings)
