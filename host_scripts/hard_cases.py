"""Rebuild labelled recordings to be shorter, longer, harder or damaged, and score a method on each.

Turns are cut out by their labels, so the recordings should have no overlaps.
"""

import argparse
import io
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import soundfile
import soxr

import vampbic
from vampbic import Annotation, Score, Segment

RATE = 16000
Case = tuple[np.ndarray, Annotation]
Random = np.random.Generator


def turns(case: Case) -> list[tuple[np.ndarray, str]]:
    samples, reference = case
    return [(samples[int(p.start * RATE) : int(p.end * RATE)], p.label) for p in reference]


def spliced(pieces: list[tuple[np.ndarray, str]], overlap: float = 0.0) -> Case:
    samples, parts, at = np.zeros(sum(len(piece) for piece, _ in pieces), np.float32), [], 0
    for piece, label in pieces:
        samples[at : at + len(piece)] += piece
        parts.append(Segment(at / RATE, (at + len(piece)) / RATE, label))
        at += len(piece) - min(int(overlap * RATE), len(piece) // 3)
    return samples[: round(max(part.end for part in parts) * RATE)], Annotation(tuple(parts))


def under(case: Case, sound: np.ndarray, decibels: float) -> Case:
    samples, reference = case
    sound = np.resize(sound, len(samples))
    return samples + sound * samples.std() / sound.std() * 10 ** (decibels / 20), reference


def struck(
    length: int, every: float, stroke: Callable[[np.ndarray], np.ndarray], rng: Random
) -> np.ndarray:
    time, track = np.arange(2 * RATE) / RATE, np.zeros(length + 3 * RATE, np.float32)
    for beat in np.arange(0, length / RATE, every):
        at = int((beat + rng.uniform(0, 0.04)) * RATE)
        track[at : at + len(time)] += rng.uniform(0.6, 1) * stroke(time)
    return track


def claps(case: Case, rng: Random) -> Case:
    def clap(time: np.ndarray) -> np.ndarray:
        return np.convolve(rng.normal(size=len(time)), [1, 2, 1], "same") * np.exp(-time / 0.015)

    return under(case, struck(len(case[0]), 0.5, clap, rng), -6)


def bells(case: Case, rng: Random) -> Case:
    def bell(time: np.ndarray) -> np.ndarray:
        partials = rng.choice([880, 1175]) * np.array([[1], [2.76], [5.4]])
        return (np.sin(2 * np.pi * partials * time) * np.exp(-time * partials / 300)).sum(axis=0)

    return under(case, struck(len(case[0]), 0.75, bell, rng), -10)


def accompaniment(case: Case, rng: Random) -> Case:
    def chord(time: np.ndarray) -> np.ndarray:
        notes = rng.choice([110, 147, 165, 131]) * np.array([1, 1.5, 2, 2.5])
        harmonics = np.arange(1, 13)[:, None]
        waves = np.sin(2 * np.pi * notes[:, None, None] * harmonics * time) / harmonics
        return (waves * np.exp(-time * harmonics)).sum(axis=(0, 1))

    return under(case, struck(len(case[0]), 1.0, chord, rng), -10)


def short_turns(case: Case, rng: Random) -> Case:
    """Every turn cut at its quietest moment between 1.05 and 1.4 s."""

    def cut(piece: np.ndarray) -> np.ndarray:
        power = (piece[16800:22400][: (len(piece) - 16800) // 160 * 160].reshape(-1, 160) ** 2).sum(
            1
        )
        return piece[: 16800 + 160 * int(power.argmin())]

    return spliced([(cut(piece), label) for piece, label in turns(case) if len(piece) > 17000])


def rare_voice(case: Case, rng: Random) -> Case:
    """The first source keeps only one turn in four."""
    pieces = turns(case)
    first = [index for index, (_, label) in enumerate(pieces) if label == pieces[0][1]]
    return spliced(
        [p for index, p in enumerate(pieces) if index not in first or index in first[1::4]]
    )


def overlapping(case: Case, rng: Random) -> Case:
    return spliced(turns(case), overlap=0.7)


def first_30_s(case: Case, rng: Random) -> Case:
    samples, reference = case
    parts = (replace(part, end=min(part.end, 30)) for part in reference if part.start < 29)
    return samples[: 30 * RATE], Annotation(tuple(parts))


def joined(cases: list[Case]) -> Case:
    starts = np.cumsum([0] + [len(samples) / RATE for samples, _ in cases])
    parts = (
        Segment(start + part.start, start + part.end, f"{part.label} from {start}")
        for start, (_, reference) in zip(starts, cases, strict=False)
        for part in reference
    )
    return np.concatenate([samples for samples, _ in cases]), Annotation(tuple(parts))


def interleaved(a: Case, b: Case) -> Case:
    """Turns of two recordings by turns: speech and song, if they are of those kinds."""
    return spliced(list(chain.from_iterable(zip(turns(a), turns(b), strict=False))))


def as_mp3(samples: np.ndarray) -> np.ndarray:
    file = io.BytesIO()
    soundfile.write(file, soxr.resample(samples, RATE, 44100), 44100, format="MP3")
    return soxr.resample(soundfile.read(io.BytesIO(file.getvalue()))[0], 44100, RATE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="*", type=Path, default=[Path(__file__).parents[1] / "sample_audio"]
    )
    parser.add_argument("--method", default="auto")
    options = parser.parse_args()
    cases = []
    for labels in sorted(path for folder in options.folders for path in folder.rglob("*.txt")):
        audio = next(
            p for p in sorted(labels.parent.iterdir()) if p.stem == labels.stem and p != labels
        )
        samples, rate = soundfile.read(audio, dtype="float32", always_2d=True)
        cases.append((soxr.resample(samples.mean(axis=1), rate, RATE), vampbic.load(labels)))

    def found(samples: np.ndarray, **controls: int) -> Annotation:
        return vampbic.segment(samples, sample_rate=RATE, method=options.method, **controls)

    rng, half = np.random.default_rng(0), len(cases) // 2
    groups = {"whole": cases, "joined into one file": [joined(cases)]}
    for change in (first_30_s, rare_voice, claps, bells, accompaniment, overlapping, short_turns):
        groups[change.__name__.replace("_", " ")] = [change(case, rng) for case in cases]
    groups["interleaved"] = list(map(interleaved, cases[:half], cases[half:]))
    print("| Case | F | F with the number of sources given |\n|---|---|---|")
    for name, group in groups.items():
        free, told = Score(), Score()
        for samples, reference in group:
            free += vampbic.evaluate(reference, found(samples))
            sources = min(len({part.label for part in reference}), 50)
            told += vampbic.evaluate(reference, found(samples, sources=sources))
        print(f"| {name} | {free.f:.2f} | {told.f:.2f} |", flush=True)

    damage = {
        "40 dB quieter": lambda x: x / 100,
        "through 44.1 kHz": lambda x: soxr.resample(soxr.resample(x, RATE, 44100), 44100, RATE),
        "through MP3": as_mp3,
        "5 s of zeros first": lambda x: np.r_[np.zeros(5 * RATE), x],
    }
    clean = [found(samples).points() for samples, _ in cases]
    print(
        "\n| Change to the audio | F against the unchanged result, ±0.1 s | ±0.5 s |\n|---|---|---|"
    )
    for name, change in damage.items():
        near, far = Score(), Score()
        for (samples, _), before in zip(cases, clean, strict=True):
            lead = 5 * ("zeros" in name)
            times = [t - lead for t in found(change(samples)).boundaries if t > lead + 1]
            after = Annotation(tuple(Segment(t, t) for t in times))
            near += vampbic.evaluate(before, after, tolerance=0.1)
            far += vampbic.evaluate(before, after)
        print(f"| {name} | {near.f:.2f} | {far.f:.2f} |")


if __name__ == "__main__":
    main()
