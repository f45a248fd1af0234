"""Rebuild labelled recordings to be harder, longer, shorter or damaged, and score a method on them.

usage: hard_cases.py [FOLDER] [--only TEXT ...] [--method METHOD]
"""

from collections.abc import Callable

import numpy as np

from vampbic import Annotation, Segment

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
