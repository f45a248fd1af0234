"""People's names for the speakers of a recording, from a folder of example clips."""

import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vampbic.audio.finding import find_audio
from vampbic.base.arrays import Floats, Mask
from vampbic.core.changes import Sources
from vampbic.core.recognition import NOBODY, Voiceprints, recognised
from vampbic.errors import AudioError, SettingsError
from vampbic.features import Recording, cepstra
from vampbic.features.files import read_recording
from vampbic.methods.automatic import IDENTITY, NETWORK, VOICE
from vampbic.segmentation import SILENCE

STREAMS = (VOICE, NETWORK, IDENTITY)
LEAST_EXAMPLE = 2.0  # Seconds of speech, its pauses not counted.
NARROW = -37.0  # dB of treble. Full-band speech has over -28, and a telephone's under -45.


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


class Voice(NamedTuple):
    """A person has one voice by telephone and one otherwise, which can't be compared."""

    name: str
    is_narrow: bool


def known_voices(folder: Path) -> dict[Voice, Floats]:
    """Each voice's embedding. Raises if a clip can't be used."""
    voices: dict[Voice, Floats] = {}
    for name, clips in example_clips(folder).items():
        prints = [_heard(clip, clip.stat().st_mtime_ns) for clip in clips]
        if sum(each.seconds[0] for each in prints) < LEAST_EXAMPLE:
            raise AudioError(f"{clips[0]}: too little speech to know {name} by; give about 10 s")
        for each in (each for each in prints if each.seconds[0]):
            voice = Voice(name, bool(_is_narrow(each)[0]))
            voices[voice] = voices.get(voice, 0) + each.embeddings[0]
    return voices


def people_in(
    recording: Recording, boundaries: Floats, sources: Sources, folder: Path
) -> dict[int, str]:
    """The name of each speaker who is recognised, by the number of the segment."""
    voices, is_spoken = known_voices(folder), np.array(sources.kinds) == "speech"
    if not is_spoken.any():
        return {}
    turns = _voiceprints(recording, boundaries)
    is_narrow = _is_narrow(turns.pooled(sources.numbers, len(is_spoken)))
    comparable = is_spoken[:, None] & (is_narrow[:, None] == [voice.is_narrow for voice in voices])
    known = np.array(list(voices.values()))
    found = recognised(turns, sources.numbers, is_narrow, known, comparable)
    names = [voice.name for voice in voices]
    return {turn: names[voice] for turn, voice in enumerate(found.tolist()) if voice != NOBODY}


def _is_narrow(prints: Voiceprints) -> Mask:
    """Whether nearly nothing lies above a telephone's band."""
    return np.asarray(cepstra.treble(prints.cepstra) < NARROW * prints.blocks)


@lru_cache(4096)
def _heard(clip: Path, modified: int) -> Voiceprints:
    """Once for a whole batch, unless the clip changes."""
    return _voiceprints(read_recording(clip, STREAMS), np.zeros(0))


def _voiceprints(recording: Recording, boundaries: Floats) -> Voiceprints:
    voice, network, identity = (recording.streams[spec] for spec in STREAMS)
    return Voiceprints.of(voice, network, identity, boundaries)
