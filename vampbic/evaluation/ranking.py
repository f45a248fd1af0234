"""Each system's results over a folder, and how the systems rank."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vampbic.adapters import load
from vampbic.audio.tracks import Header
from vampbic.evaluation.metrics import Score, edges, evaluate
from vampbic.evaluation.references import Corpus
from vampbic.methods import DEFAULT
from vampbic.segmentation import Annotation, Segment

RESAMPLES = 2000


@dataclass
class Row:
    """One system's results by recording. A recording that it failed on counts as all misses."""

    name: str
    estimates: dict[Path, Annotation] = field(default_factory=dict)
    scores: dict[Path, Score] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    seconds: float = 0.0
    audio_seconds: float = 0.0
    agreement: float | None = None

    def add(self, audio: Path, result: Path, duration: float) -> None:
        self.estimates[audio] = load(result)
        self.seconds += json.loads(result.read_bytes())["seconds"]
        self.audio_seconds += duration

    @property
    def score(self) -> Score | None:
        return sum(self.scores.values(), Score()) if self.scores and self.estimates else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """F's 95 % bootstrap interval over files."""
        if self.score is None or len(self.scores) < 2:
            return None
        counts = np.array([(2 * s.hits, s.false_alarms + s.misses) for s in self.scores.values()])
        draws = np.random.default_rng(0).multinomial(
            len(counts), np.full(len(counts), 1 / len(counts)), RESAMPLES
        )
        right, wrong = (draws @ counts).T
        low, high = np.percentile(1 - wrong / np.maximum(right + wrong, 1), [2.5, 97.5])
        return float(low), float(high)

    @property
    def speed(self) -> float | None:
        """Times faster than the audio plays."""
        return self.audio_seconds / self.seconds if self.seconds else None


@dataclass
class Comparison:
    """`rows` are ranked by F or, without references, by agreement."""

    corpus: Corpus
    headers: dict[Path, Header]
    rows: list[Row]
    tolerance: float

    @property
    def failures(self) -> list[str]:
        return self.corpus.failures + [f"{r.name}: {f}" for r in self.rows for f in r.failures]

    @property
    def verdict(self) -> str:
        """Which system to use, in a sentence."""
        working = [row for row in self.rows if row.estimates]
        scored = [(row, row.score.f) for row in working if row.score]
        if not working:
            return "No system gave a result."
        if not scored:
            return (
                f"With no references, none is known to be right: start with {_default(working)}, "
                "and listen where the others disagree."
            )
        (best, f), *others = scored
        if not others:
            return f"Only {best.name} was scored, and it has an F of {f:.2f}."
        second, next_f = others[0]
        if round(f, 2) == round(next_f, 2):
            return f"Use {best.name} or {second.name}: both have the best F, {f:.2f}."
        is_clear = best.interval and next_f < best.interval[0]
        doubt = "" if is_clear else ", though on so few recordings that lead may be chance"
        return f"Use {best.name}: its F is {f:.2f}, against {next_f:.2f} for {second.name}{doubt}."


def _default(rows: list[Row]) -> str:
    names = [row.name for row in rows]
    return DEFAULT if DEFAULT in names else names[0]


def ranked(rows: list[Row], references: Mapping[Path, Annotation], tolerance: float) -> list[Row]:
    """The rows, scored, with the best first."""
    for row in rows:
        for audio, reference in references.items():
            estimate = row.estimates.get(audio, Annotation(()))
            row.scores[audio] = evaluate(reference, estimate, tolerance=tolerance)
        if not references:
            others = [agreement(row, other, tolerance) for other in rows if other is not row]
            known = [value for value in others if value is not None]
            row.agreement = sum(known) / len(known) if known else None
    return sorted(
        rows, key=lambda r: (not r.estimates, -(r.score.f if r.score else r.agreement or 0))
    )


def agreement(a: Row, b: Row, tolerance: float) -> float | None:
    """The F of one system's boundaries against the other's, where both have results."""

    def points(row: Row, audio: Path) -> Annotation:
        return Annotation(tuple(Segment(time, time) for time in edges(row.estimates[audio])))

    shared = a.estimates.keys() & b.estimates.keys()
    scores = (evaluate(points(a, audio), points(b, audio), tolerance=tolerance) for audio in shared)
    return sum(scores, Score()).f if shared else None
