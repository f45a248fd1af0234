"""Make the sample clips and their labels. CREDITS.md lists the Debian packages that this needs."""

from collections.abc import Callable, Iterator
from pathlib import Path

import av
import numpy as np
import soundfile

import vampbic
from vampbic import Annotation, Segment

RATE = 16000
ASTERISK = Path("/usr/share/asterisk")
Source = Callable[[float], np.ndarray]  # Gives about so many seconds of sound.

VOWELS = np.array([[730, 1090, 2440], [530, 1840, 2480], [300, 2200, 3000], [570, 840, 2410]])
SCALE = np.array([0, 2, 4, 5, 7, 9])


def decoded(path: Path) -> np.ndarray:
    with av.open(path, format="g722") as file:
        samples = np.hstack([frame.to_ndarray()[0] for frame in file.decode(audio=0)]) / 32768
    loud = np.flatnonzero(np.abs(samples) > 0.03 * np.abs(samples).max())
    return samples[max(0, loud[0] - 800) : loud[-1] + 1600]


def speaker(folder: str) -> Source:
    paths = sorted((ASTERISK / "sounds" / folder).glob("[cv][om]*.g722"))
    sentences = (decoded(path) for path in paths if 14_000 < path.stat().st_size < 32_000)
    return lambda seconds: gathered(sentences, seconds)


def gathered(pieces: Iterator[np.ndarray], seconds: float) -> np.ndarray:
    sound = next(pieces)
    while len(sound) < seconds * RATE:
        sound = np.r_[sound, next(pieces)]
    return sound


def music(name: str) -> Source:
    piece = decoded(ASTERISK / "moh" / f"{name}.g722")
    return lambda seconds: piece[30 * RATE :][: int(seconds * RATE)]


def singers(rng: np.random.Generator, *voices: tuple[float, float, float]) -> Source:
    """Synthetic voices in unison or octaves, each (lowest pitch, formant scale, spectral slope)."""

    def notes() -> Iterator[np.ndarray]:
        while True:
            time = np.arange(int(rng.choice([0.25, 0.4, 0.6]) * RATE)) / RATE
            step, vowel = rng.choice(SCALE), VOWELS[rng.integers(len(VOWELS))]
            sound = sum(
                note(time, low * 2 ** (step / 12), vowel * k, slope) for low, k, slope in voices
            )
            yield sound * np.minimum(1, np.minimum(time, time[::-1]) / 0.04 + 0.2)

    def note(time: np.ndarray, pitch: float, formants: np.ndarray, slope: float) -> np.ndarray:
        vibrato = 0.012 * np.sin(2 * np.pi * rng.uniform(5, 6.5) * time + rng.uniform(0, 6))
        phase = 2 * np.pi * np.cumsum(pitch * (1 + rng.normal(0, 0.004) + vibrato)) / RATE
        numbers = np.arange(1, int(7500 / pitch))[:, None]
        gains = (1 / (1 + ((numbers * pitch - formants) / 130) ** 2)).sum(axis=1, keepdims=True)
        wave = ((gains + 0.02) / numbers**slope * np.sin(numbers * phase)).sum(axis=0)
        return wave / wave.std() + rng.normal(0, 0.01, len(time))

    melody = notes()
    return lambda seconds: gathered(melody, seconds)


def write(name: str, sources: dict[str, Source], turns: list[tuple[int, float]]) -> None:
    sound, parts = np.zeros(0), []
    for number, seconds in turns:
        label = list(sources)[number]
        turn = sources[label](seconds)
        parts.append(Segment(len(sound) / RATE, (len(sound) + len(turn)) / RATE, label))
        sound = np.r_[sound, turn * 0.07 / turn.std(), np.zeros(RATE // 5)]
    sound += np.random.default_rng(0).normal(0, 0.0005, len(sound))
    path = Path(__file__).with_name(name)
    soundfile.write(path.with_suffix(".ogg"), sound.clip(-1, 1), RATE)
    vampbic.save(Annotation(tuple(parts)), path.with_suffix(".txt"), overwrite=True)


def main() -> None:
    rng = np.random.default_rng(0)
    english, italian, french = map(speaker, ("en_US_f_Allison", "it_IT_m_Carlo", "fr_CA_f_June"))
    write(
        "speakers",
        {"English": english, "Italian": italian, "French": french},
        [(0, 6), (1, 5), (0, 3), (2, 7), (1, 3), (2, 4), (0, 5), (1, 6)],
    )
    tunes = music("manolo_camp-morning_coffee"), music("reno_project-system")
    write(
        "speech_and_music",
        {"English": english, "Italian": italian, "Morning Coffee": tunes[0], "System": tunes[1]},
        [(2, 10), (0, 8), (1, 6), (3, 11), (0, 6), (1, 7)],
    )
    choir = [(low, k, 0.9) for low in (110, 220) for k in (0.92, 1.0, 1.1, 1.2)]
    write(
        "singing",
        {
            "high solo": singers(rng, (247, 1.18, 1.5)),
            "low solo": singers(rng, (123, 0.9, 0.4)),
            "choir": singers(rng, *choir),
        },
        [(0, 6), (2, 5), (1, 6), (2, 4), (0, 5), (1, 5), (2, 6), (0, 5), (1, 6)],
    )


if __name__ == "__main__":
    main()
