"""Training examples: a few sources take turns, in one room or each time in another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import oaconvolve

from training.sources import Source
from training.synthesis import claps, wander
from vampbic.base.streams import RATE
from vampbic.features import network
from vampbic.features.spectra import Spectrogram
from vampbic.segmentation import KINDS

BLOCK = RATE // 10  # Samples for each of the network's outputs.
SOURCES, TURNS = 12, 3  # In a programme, and of each source.
TURN_BLOCKS = np.linspace(7, 21, SOURCES * TURNS).round().astype(int)
# How often each sort of programme is made, and the chance of each kind of source in it.
CASTS = (
    (0.52, {"speech": 1.0}),
    (0.14, {"solo": 1.0}),
    (0.16, {"solo": 0.35, "choir": 0.65}),
    (0.18, {"speech": 0.08, "solo": 0.08, "choir": 0.12, "music": 0.54, "noise": 0.18}),
)
REAL_SHARE = {"solo": 0.7, "choir": 0.3, "noise": 0.6}  # Against made-up sources.
# Another speed makes another voice. Singers and choirs are few, so they are stretched further.
SPEEDS = {"speech": (0.87, 1.15), "solo": (0.72, 1.2), "choir": (0.68, 1.25)}


class Voice(NamedTuple):
    source: Source
    speed: float

    def sound(self, length: int, decibels: float, rng: Generator) -> np.ndarray:
        return _at_level(self.source.excerpt(length, rng, self.speed), decibels)


class Programme(NamedTuple):
    """The network's input, the turn of each block, and the voice and the kind of each turn."""

    frames: np.ndarray
    turns: np.ndarray
    voices: np.ndarray
    kinds: np.ndarray
    one_room: bool


class Studio:
    """Makes programmes from sources, and from the reverberation of rooms."""

    def __init__(self, sources: Sequence[Source], rooms: Sequence[np.ndarray]) -> None:
        self.rooms = rooms
        self.sources: dict[tuple[str, bool], list[Source]] = {}
        for source in sources:
            self.sources.setdefault((source.kind, source.is_real), []).append(source)
        self.hand_claps = Voice(Source.of("claps", "noise", claps(3, np.random.default_rng(0))), 1)

    def random_programme(self, rng: Generator) -> Programme:
        chances = CASTS[rng.choice(len(CASTS), p=[share for share, _ in CASTS])][1]
        kinds = rng.choice(list(chances), SOURCES, p=list(chances.values()))
        return self.programme([self.voice(kind, rng) for kind in kinds], rng.random() < 0.75, rng)

    def voice(self, kind: str, rng: Generator) -> Voice:
        is_real = rng.random() < REAL_SHARE.get(kind, 1) or (kind, False) not in self.sources
        sources = self.sources[kind, is_real]
        speed = rng.uniform(*SPEEDS.get(kind, (0.8, 1.25))) if is_real else rng.uniform(0.9, 1.1)
        return Voice(sources[rng.integers(len(sources))], speed)

    def programme(self, cast: Sequence[Voice], one_room: bool, rng: Generator) -> Programme:
        order = rng.permutation(np.arange(len(cast)).repeat(TURNS))
        lengths = rng.permutation(TURN_BLOCKS)[: len(order)]
        singers = [self._singer(voice, rng) for voice in cast]
        turns = [
            self._turn(cast[number], singers[number], blocks * BLOCK, rng)
            for number, blocks in zip(order, lengths, strict=True)
        ]
        if one_room:
            sound = self._in_a_room(np.concatenate(turns), rng)
            shared, own = _microphone(rng), [_colour(1.5, rng) for _ in cast]
            colours = [shared * own[number] * _colour(0.5, rng) for number in order]
        else:
            sound = np.concatenate([self._in_a_room(turn, rng) for turn in turns])
            colours = [_microphone(rng) for _ in turns]
        power = power_spectra(sound)
        power *= np.repeat(np.float32(colours), lengths * network.BLOCK_FRAMES, axis=0)
        kinds = np.array([KINDS.index(cast[number].source.kind) for number in order])
        turn_of_block = np.arange(len(turns)).repeat(lengths)
        return Programme(network.features(power), turn_of_block, order, kinds, one_room)

    def alone(self, voice: Voice, length: int, rng: Generator) -> np.ndarray:
        """The network's input for one voice, with a room and a microphone of its own."""
        power = power_spectra(self._in_a_room(voice.sound(length, 0, rng), rng))
        return network.features(power * np.float32(_microphone(rng)))

    def _singer(self, voice: Voice, rng: Generator) -> Voice | None:
        """Most pieces of music become songs, with a singer, a chorus or a rapper."""
        if voice.source.kind != "music" or rng.random() < 0.4:
            return None
        return self.voice(rng.choice(["solo", "choir", "speech"], p=[0.8, 0.1, 0.1]), rng)

    def _turn(self, voice: Voice, singer: Voice | None, length: int, rng: Generator) -> np.ndarray:
        """At times a speaker has another, or music, faintly behind."""
        sound = voice.sound(length, 0, rng)
        if singer and rng.random() < 0.8:
            sound += singer.sound(
                length, rng.uniform(-4, 7 if singer.source.kind == "solo" else 1), rng
            )
        elif voice.source.kind == "speech" and rng.random() < 0.1:
            sound += self.voice("speech", rng).sound(length, rng.uniform(-25, -10), rng)
        elif voice.source.kind == "speech" and rng.random() < 0.04:
            sound += self.voice("music", rng).sound(length, rng.uniform(-20, -7), rng)
        return _at_level(sound, rng.normal(0, 3))

    def _in_a_room(self, sound: np.ndarray, rng: Generator) -> np.ndarray:
        behind = rng.random()
        if behind < 0.1:
            sound = sound + self.voice("music", rng).sound(len(sound), rng.uniform(-28, -14), rng)
        elif behind < 0.17:
            sound = sound + self.hand_claps.sound(len(sound), rng.uniform(-18, -4), rng)
        if rng.random() < 0.65:
            tail = self.rooms[rng.integers(len(self.rooms))]
            if rng.random() < 0.5:  # A smaller room: the same echoes, dying sooner.
                tail = tail[: RATE // 2] * np.exp(
                    np.arange(len(tail[: RATE // 2])) / -rng.uniform(400, 3000)
                )
            wet = oaconvolve(sound, np.float32(tail[: len(sound)]))[: len(sound)]
            sound = sound + _at_level(wet, rng.uniform(-19, 4))
        if rng.random() < 0.8:
            sound = sound + self.voice("noise", rng).sound(len(sound), rng.uniform(-42, -11), rng)
        return sound.clip(-2.5, 2.5) if rng.random() < 0.04 else sound


def power_spectra(sound: np.ndarray) -> np.ndarray:
    spectrogram = Spectrogram(network.TRANSFORM)
    pieces = np.array_split(np.float32(sound)[None], len(sound) // (4 * RATE) + 1, axis=1)
    return np.concatenate([*map(spectrogram.push, pieces), spectrogram.finish()])


def _at_level(sound: np.ndarray, decibels: float) -> np.ndarray:
    return sound * np.float32(10 ** (decibels / 20) / (np.sqrt(sound @ sound / len(sound)) + 1e-6))


def _colour(decibels: float, rng: Generator) -> np.ndarray:
    """A smooth random gain in power for each bin of a spectrum."""
    curve = wander(64, 14, rng)[(63 * np.sqrt(network.FREQUENCIES / (RATE / 2))).astype(int)]
    return 10 ** (decibels * curve / 10)


def _microphone(rng: Generator) -> np.ndarray:
    """A colour, within the band of a telephone, of an old tape or of a good recording."""
    low, high = [(250, 3600), (100, 5000), (40, 12000)][rng.choice(3, p=[0.17, 0.08, 0.75])]
    hertz = network.FREQUENCIES + 1
    band = 1 / (1 + (low * rng.uniform(0.5, 1.3) / hertz) ** 6) / (1 + (hertz / high) ** 50)
    return band * _colour(rng.uniform(1, 5), rng)
