"""What each piece of auto's evidence adds, and how well its constants hold on other recordings.

Each FOLDER holds recordings with their labels, and gets a column. This script reaches into the
package, since users have no reason to change these constants.
"""

import argparse
import runpy
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

import vampbic
from vampbic import Annotation, Segment
from vampbic.audio.finding import find_audio
from vampbic.core.auto.method import Auto
from vampbic.core.auto.tuning import TUNING, Tuning
from vampbic.features.files import read_recording
from vampbic.methods.automatic import NETWORK, VOICE

Scorer = Callable[[Path, list[float]], tuple[int, int, int]]  # Hits, false alarms and misses.
FOLDS, FACTORS = 5, (0.8, 1.25)
# The constants that switch a piece off.
PIECES = {
    "the embedding": (
        "embedding_score",
        "neighbour_embedding",
        "embedding_order",
        "embedding_weight",
    ),
    "the kinds": ("speech_weight", "solo_weight", "choir_weight", "kind_weight"),
    "the neighbours": ("neighbour_score", "affinity_weight"),
    "the Gaussians' separation": ("separation_weight",),
    "turn length": ("turn_weight",),
}


def own_scorer(reference: Path, times: list[float]) -> tuple[int, int, int]:
    found = Annotation(tuple(Segment(time, time) for time in times))
    score = vampbic.evaluate(vampbic.load(reference), found)
    return score.hits, score.false_alarms, score.misses


class Bench:
    """The recordings, decoded once."""

    def __init__(self, folders: list[Path], scorer: Scorer) -> None:
        self.folders, self.scorer = folders, scorer
        self.recordings = [
            (column, audio.with_suffix(".txt"), read_recording(audio, [VOICE, NETWORK]).streams)
            for column, folder in enumerate(folders)
            for audio in find_audio([folder], print)
        ]
        self.columns = np.array([column for column, _, _ in self.recordings])

    def counts(self, tuning: Tuning) -> np.ndarray:
        """Hits, false alarms and misses for each recording."""
        auto = Auto(sensitivity=0.5, shortest=0.5, sources=0, tuning=tuning)
        return np.array(
            [
                self.scorer(
                    labels, auto.find_changes(streams[VOICE], streams[NETWORK]).times.tolist()
                )
                for _, labels, streams in self.recordings
            ]
        )

    def print_row(self, name: str, counts: np.ndarray) -> None:
        """F, or the false alarms in a folder that has no changes."""
        cells = []
        for column in range(len(self.folders)):
            hits, false, missed = counts[self.columns == column].sum(axis=0)
            cells.append(
                f"{2 * hits / (2 * hits + false + missed):.2f}" if hits + missed else false
            )
        print(f"| {name} |", *(f"{cell} |" for cell in cells), flush=True)


def without(bench: Bench, constants: tuple[str, ...]) -> np.ndarray:
    """The counts with a piece switched off, at the threshold that then errs least."""
    tuning = replace(TUNING, **dict.fromkeys(constants, 0.0))
    shifts = (-3, -1.5, 0, 1.5)
    trials = [bench.counts(replace(tuning, threshold=TUNING.threshold + shift)) for shift in shifts]
    return min(trials, key=lambda counts: counts[:, 1:].sum())


def cross_validated(bench: Bench, names: list[str]) -> np.ndarray:
    """Each recording's counts under the one change of a constant that suits the others best."""
    values = asdict(TUNING)
    varied = (
        replace(TUNING, **{name: type(values[name])(values[name] * factor)})
        for name in names
        for factor in FACTORS
    )
    counts = np.array([bench.counts(tuning) for tuning in (TUNING, *varied)])
    errors, folds = counts[:, :, 1:].sum(axis=2), np.arange(len(bench.recordings)) % FOLDS
    best = [errors[:, folds != fold].sum(axis=1).argmin() for fold in folds]
    return counts[best, np.arange(len(folds))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    samples = Path(__file__).parents[1] / "sample_audio"
    parser.add_argument("folders", nargs="*", type=Path, default=[samples])
    parser.add_argument("--scorer", help="a Python file whose count(labels, times) scores instead")
    parser.add_argument("--cross-validate", nargs="*", metavar="CONSTANT", help="by default, all")
    options = parser.parse_args()
    scorer = runpy.run_path(options.scorer)["count"] if options.scorer else own_scorer
    bench = Bench(options.folders, scorer)

    print("| Evidence |", *(f"{folder.name} |" for folder in options.folders))
    print("|---" * (len(options.folders) + 1) + "|")
    bench.print_row("All", bench.counts(TUNING))
    if options.cross_validate is None:
        for name, constants in PIECES.items():
            bench.print_row(f"Without {name}", without(bench, constants))
    else:
        names = options.cross_validate or list(asdict(TUNING))
        bench.print_row("Cross-validated", cross_validated(bench, names))


if __name__ == "__main__":
    main()
