"""Score `--by item` on labelled tapes, and on harder tapes that are made from their items.

Each label of a tape is one item, and an announcement's label starts with "speech". Without a
folder, the samples' turns stand in for items.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

import vampbic
from hard_cases import RATE, Case, Random, struck, turns
from vampbic import Annotation, Score, Segment

TOLERANCE = 1.0
Piece = tuple[np.ndarray, str]


def tape(pieces: list[Piece], gap: Callable[[str, str], float], hiss: float, rng: Random) -> Case:
    """`gap` gives the seconds between two labels, and `hiss` is in dB. At a negative gap, the
    first piece fades out under the second."""
    samples, parts, at = np.zeros(sum(len(p) + 10 * RATE for p, _ in pieces), np.float32), [], 0
    for piece, label in pieces:
        seconds = gap(parts[-1].label, label) if parts else 0
        overlap = max(0, -int(seconds * RATE))
        samples[at - overlap : at] *= np.geomspace(0.5, 0.02, overlap)
        at += int(seconds * RATE)
        samples[at : at + len(piece)] += 0.05 * piece / piece.std()
        parts.append(Segment(at / RATE, (at + len(piece)) / RATE, f"{label} {len(parts)}"))
        at += len(piece)
    noise = rng.normal(scale=0.05 * 10 ** (hiss / 20), size=at)
    return samples[:at] + np.float32(noise), Annotation(tuple(parts))


def applause(rng: Random) -> Piece:
    def hands() -> np.ndarray:
        colour = rng.normal(size=6)

        def clap(time: np.ndarray) -> np.ndarray:
            return np.convolve(rng.normal(size=len(time)), colour, "same") * np.exp(-time / 0.008)

        return np.roll(struck(length, rng.uniform(0.2, 0.35), clap, rng)[:length], length // 7)

    length = int(rng.uniform(5, 12) * RATE)
    return sum(hands() for _ in range(12)) * np.hanning(length) ** 0.25, "noise"


def variants(case: Case, rng: Random) -> Iterator[tuple[str, Case]]:
    def usual(before: str, after: str) -> float:
        return rng.uniform(0.5, 4)

    def over_a_fade(before: str, after: str) -> float:
        return -3 if after.startswith("speech") else usual(before, after)

    items = turns(case)
    songs = [item for item in items if not item[1].startswith("speech")]
    concert = [
        piece
        for item in items
        for piece in ([item] if item[1].startswith("speech") else [item, applause(rng)])
    ]
    yield "As they are", case
    yield "Songs only", tape([songs[n] for n in rng.permutation(len(songs))], usual, -35, rng)
    yield "Hiss 20 dB down", tape(items, usual, -20, rng)
    yield "Applause between pieces", tape(concert, lambda *_: rng.uniform(0, 1), -35, rng)
    yield "An announcer over a fade", tape(items, over_a_fade, -35, rng)
    yield "No gaps", tape(items, lambda *_: 0, -35, rng)


def score(reference: Annotation, found: Annotation) -> Score:
    """An item is found if it starts within a second of the gap before it."""
    starts = [Segment(part.start, part.start) for part in found if part.kind != "silence"]
    return vampbic.evaluate(reference, Annotation(tuple(starts[1:])), tolerance=TOLERANCE)


def read(path: Path) -> Case:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(samples.mean(axis=1), rate, RATE), vampbic.load(path.with_suffix(".txt"))


def sample_tape() -> Case:
    folder = Path(__file__).parents[1] / "sample_audio"
    talk, (mixed, _) = read(folder / "speakers.ogg")[0], read(folder / "speech_and_music.ogg")
    pieces = [
        (np.tile(mixed[: 10 * RATE], 3), "music"),
        (talk[: 20 * RATE], "speech"),
        (read(folder / "singing.ogg")[0], "singing"),
    ]
    return tape(pieces, lambda *_: 2.5, -35, np.random.default_rng(0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cases = map(read, sorted(options.folder.rglob("*.ogg"))) if options.folder else [sample_tape()]
    rng, scores = np.random.default_rng(options.seed), dict[str, Score]()
    for name, (samples, reference) in (each for case in cases for each in variants(case, rng)):
        found = vampbic.segment(samples, sample_rate=RATE, by="item")
        scores[name] = scores.get(name, Score()) + score(reference, found)
    print("| Tapes | F | Precision | Recall |\n|---|---|---|---|")
    for name, total in scores.items():
        print(f"| {name} | {total.f:.2f} | {total.precision:.2f} | {total.recall:.2f} |")


if __name__ == "__main__":
    main()
