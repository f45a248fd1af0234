"""People's names for the speakers of a recording, from a folder of example clips."""

import unicodedata
from functools import lru_cache
from pathlib import Path

import numpy as np

from vampbic.audio.finding import find_audio
from vampbic.base.arrays import Floats, Indices
from vampbic.core import recognition
from vampbic.core.changes import Sources
from vampbic.errors import AudioError, SettingsError
from vampbic.features import Recording
from vampbic.features.files import read_recording
from vampbic.methods.automatic import IDENTITY, NETWORK, VOICE
from vampbic.segmentation import SILENCE

STREAMS = (VOICE, NETWORK, IDENTITY)
LEAST_EXAMPLE = 2.0  # Seconds of speech, its pauses not counted.


def example_clips(folder: Path) -> dict[str, list[Path]]:
    """Each person's: NAME.flac or the like, and any in a folder NAME."""
    if not folder.is_dir():
        raise SettingsError(f"voices must be a folder of example clips, and {folder} is not")
    failures: list[str] = []
    people: dict[str, list[Path]] = {}
    for clip in find_audio([folder], failures.append):
        name = clip.stem if clip.parent == folder else clip.relative_to(folder).parts[0]
        if name == SILENCE:
            failures.append(f"{clip}: a person can't be called {SILENCE}")
        # macOS stores an accent apart from its letter.
        people.setdefault(unicodedata.normalize("NFC", name), []).append(clip)
    if failures:
        raise AudioError(failures[0])
    return people


def known_voices(folder: Path) -> dict[str, Floats]:
    """Each person's voiceprint. Raises if a clip can't be used."""
    voices = {}
    for name, clips in example_clips(folder).items():
        prints, seconds = zip(
            *(_heard(clip, clip.stat().st_mtime_ns) for clip in clips), strict=True
        )
        if sum(seconds) < LEAST_EXAMPLE:
            raise AudioError(f"{clips[0]}: too little speech to know {name} by; give about 10 s")
        voices[name] = np.sum(prints, axis=0)
    return voices


def named_sources(
    recording: Recording, boundaries: Floats, sources: Sources, folder: Path
) -> dict[int, str]:
    """The names of the speakers who are recognised, by their source's number."""
    voices, spoken = known_voices(folder), [kind == "speech" for kind in sources.kinds]
    if not any(spoken):
        return {}
    prints, seconds = _voiceprints(recording, boundaries, sources.numbers, len(spoken))
    people = recognition.recognised(prints, seconds * spoken, np.array(list(voices.values())))
    return {source: list(voices)[person] for source, person in people.items()}


@lru_cache(4096)
def _heard(clip: Path, modified: int) -> tuple[Floats, float]:
    """Once for a whole batch, unless the clip changes."""
    prints, seconds = _voiceprints(read_recording(clip, STREAMS), np.zeros(0), np.array([0]), 1)
    return prints[0], float(seconds[0])


def _voiceprints(
    recording: Recording, boundaries: Floats, numbers: Indices, count: int
) -> tuple[Floats, Floats]:
    voice, network, identity = (recording.streams[spec] for spec in STREAMS)
    return recognition.voiceprints(voice, network, identity, boundaries, numbers, count)
