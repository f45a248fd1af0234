"""Score `--voices` on recordings in which a person has the same label throughout.

Each person's example is 10 s from another recording. A random half of all the people are known, so
a recording has strangers in it, and most of the known people aren't in it. Without a folder, the
halves of a sample stand in for two recordings.
"""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import butter, oaconvolve, sosfilt

import vampbic
from hard_cases import RATE, Case, Random, spliced, turns
from tapes import read
from vampbic import Annotation

EXAMPLE = 10 * RATE
Examples = dict[str, np.ndarray]


def in_a_room(samples: np.ndarray, rng: Random) -> np.ndarray:
    """Reverberation of 0.3 to 0.8 s, up to as loud as the voice, a tilt, and noise."""
    time = np.arange(RATE) / RATE
    tail = rng.normal(size=RATE) * 10 ** (-3 * time / rng.uniform(0.3, 0.8)) * (time > 0.005)
    response = np.r_[1, tail / np.linalg.norm(tail) * 10 ** (rng.uniform(-10, 0) / 20)]
    wet = oaconvolve(samples, np.convolve(response, [1, rng.uniform(-0.7, 0.7)]))[: len(samples)]
    noise = np.convolve(rng.normal(size=len(wet)), np.hanning(5), "same")
    return np.float32(wet / wet.std() + noise / noise.std() * 10 ** (-25 / 20)) * samples.std()


def by_telephone(samples: np.ndarray) -> np.ndarray:
    return np.float32(sosfilt(butter(6, [300, 3400], "band", fs=RATE, output="sos"), samples))


def examples_in(case: Case, people: str) -> Examples:
    """The first 10 s of each person who has so much."""
    labels = {part.label for part in case[1] if re.match(people, part.label)}
    clips = {who: [piece for piece, label in turns(case) if label == who] for who in sorted(labels)}
    joined = {who: np.concatenate(pieces)[:EXAMPLE] for who, pieces in clips.items()}
    return {who: clip for who, clip in joined.items() if len(clip) == EXAMPLE}


def trials(cases: list[Case], people: str, rng: Random) -> Iterator[tuple[str, Case, Examples]]:
    """Each recording twice in each condition: with one half of the people known, then the other."""
    examples = [examples_in(case, people) for case in cases]
    for number, (samples, reference) in enumerate(cases):
        others = [examples[n] for n in rng.permutation(len(cases)) if n != number]
        everyone = {name: clip for each in others for name, clip in each.items()}
        for half in filter(len, np.array_split(rng.permutation(sorted(everyone)), 2)):
            known = {str(name): everyone[name] for name in half}
            yield "As they are", (samples, reference), known
            elsewhere = {name: in_a_room(clip, rng) for name, clip in known.items()}
            yield "Examples in other rooms", (samples, reference), elsewhere
            yield "Both in other rooms", (in_a_room(samples, rng), reference), elsewhere
            yield "Recordings by telephone", (by_telephone(samples), reference), known
            telephoned = {name: by_telephone(clip) for name, clip in known.items()}
            yield "Examples by telephone", (samples, reference), telephoned
            yield "Both by telephone", (by_telephone(samples), reference), telephoned


def seconds(reference: Annotation, found: Annotation, known: Examples) -> Counter[str]:
    """The known people's time, and the time that has the right name or a wrong one."""
    totals = Counter(known=sum(part.duration for part in reference if part.label in known))
    for named in (part for part in found if part.label in known):
        for true in reference:
            shared = max(0, min(named.end, true.end) - max(named.start, true.start))
            totals["right" if named.label == true.label else "wrong"] += shared
    return totals


def sample_cases() -> list[Case]:
    pieces = turns(read(Path(__file__).parents[1] / "sample_audio/speakers.ogg"))
    return [spliced(pieces[: len(pieces) // 2] * 2), spliced(pieces[len(pieces) // 2 :] * 2)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--people", default="", help="a pattern for the labels that are speakers")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    paths = [path for folder in options.folders for path in sorted(folder.rglob("*.ogg"))]
    cases = list(map(read, paths)) or sample_cases()
    totals, rng = dict[str, Counter[str]](), np.random.default_rng(options.seed)
    for condition, (samples, reference), known in trials(cases, options.people, rng):
        with tempfile.TemporaryDirectory() as folder:
            for name, clip in known.items():
                soundfile.write(Path(folder, f"{name}.wav"), clip, RATE, "FLOAT")
            found = vampbic.segment(samples, sample_rate=RATE, voices=folder)
        totals.setdefault(condition, Counter()).update(seconds(reference, found, known))
    print("| Condition | Named, % | Wrong, % |\n|---|---|---|")
    for condition, total in totals.items():
        named = total["right"] / total["known"]
        wrong = total["wrong"] / (total["right"] + total["wrong"] or 1)
        print(f"| {condition} | {100 * named:.0f} | {100 * wrong:.1f} |")


if __name__ == "__main__":
    main()
