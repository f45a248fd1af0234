"""The work of `vampbic segment` on one recording: its labels, as the bytes of each format."""

import hashlib
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vampbic.adapters import format_of, render, with_audio
from vampbic.archive.batch import Product
from vampbic.archive.corrections import Master
from vampbic.archive.record import digest, settings_stamp
from vampbic.base.paths import UserPath
from vampbic.errors import describe
from vampbic.methods import Settings, find_method
from vampbic.segmentation import Annotation, Segmentation

Outputs = Mapping[str, Path]  # The file for each format.


@dataclass(frozen=True)
class Analysis:
    """A method with all of its settings."""

    method: str
    parameters: Settings
    progress: Callable[[float], None] | None = None
    voices: str | None = None  # A digest of the example clips and their names.

    @classmethod
    def checked(cls, name: str, given: Mapping[str, Any]) -> "Analysis":
        """Fails once for what would fail on every file."""
        method = find_method(name)
        settings = method.settings(given)
        if method.needs_model:
            from vampbic.features.models import model_file

            model_file(str(settings["model"]))
        if not settings["voices"]:
            return cls(name, settings)

        from vampbic.voices import example_clips, known_voices

        folder = UserPath(str(settings["voices"])).absolute()  # A cluster's workers are elsewhere.
        known_voices(folder)
        clips = {person: sorted(map(digest, own)) for person, own in example_clips(folder).items()}
        voices = hashlib.sha256(json.dumps(clips, sort_keys=True).encode()).hexdigest()
        return cls(name, settings | {"voices": str(folder)}, voices=voices)

    @property
    def stamp(self) -> dict[str, Any]:
        more = {"voices": self.voices} if self.voices else {}
        return settings_stamp(self.method, self.parameters, **more)

    def is_asked_by(self, stamp: Mapping[str, Any] | None) -> bool:
        """Whether any version's stamp asks for this analysis, given defaults for what it lacks."""
        if not stamp or (stamp["method"], stamp.get("voices")) != (self.method, self.voices):
            return False
        shared = {name: v for name, v in stamp["parameters"].items() if name in self.parameters}
        if not shared.items() <= self.parameters.items():
            return False
        return find_method(self.method).settings(shared) == self.parameters

    def export(self, outputs: Outputs, audio: Path) -> Product:
        from vampbic.pipeline import segment

        options: dict[str, Any] = {"progress": self.progress, **self.parameters}
        return _rendered(segment(audio, method=self.method, **options), outputs)


def export_correction(
    master: Master, track: int, end: float, outputs: Outputs, audio: Path
) -> Product:
    """The other formats of an edited file. `end` is an excerpt's, or else 0."""
    labels = with_audio(master.labels, audio, track)
    if format_of(master.path) == "points":  # They stand for the regions between them.
        from vampbic.audio.decoding import measure_duration

        labels = labels.regions(min(measure_duration(audio), end or math.inf))
    return _rendered(labels, outputs)


def _rendered(labels: Annotation, outputs: Outputs) -> Product:
    """A format that can't hold the labels costs only itself."""
    files, failures = {}, []
    for name, path in outputs.items():
        try:
            files[path] = render(labels, name, path.parent)
        except Exception as error:
            failures.append(f"{path} wasn't written: {describe(error)}")
    hints = [labels.hint] if isinstance(labels, Segmentation) and labels.hint else []
    return Product(files, labels.warnings, failures, hints)
