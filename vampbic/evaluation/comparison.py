"""Every system over every recording of a folder, and how they rank."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vampbic.adapters import load
from vampbic.audio import Header, read_header
from vampbic.batch import Job, run_jobs
from vampbic.errors import AudioError
from vampbic.evaluation.metrics import TOLERANCE, Score, check_tolerance, edges, evaluate
from vampbic.evaluation.references import Corpus, read_corpus
from vampbic.evaluation.systems import System, installed_systems
from vampbic.methods import DEFAULT
from vampbic.segmentation import Annotation, Segment
from vampbic.workers import Workers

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


def compare(
    folder: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    systems: Sequence[str] = (),
    reference: str | os.PathLike[str] | None = None,
    tolerance: float = TOLERANCE,
    timeout: float | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Comparison:
    """Run `systems`, by default all that are installed, and write the report under `output`.

    A system may take `timeout` seconds on a file: by default a minute more than the file lasts.
    """
    from vampbic.evaluation import report

    check_tolerance(tolerance)
    chosen = [System.parse(text) for text in dict.fromkeys(systems)]
    corpus = read_corpus(Path(folder), Path(reference) if reference else None)
    output = Path(output)
    report.check_outputs(corpus, output, overwrite)
    if chosen and all(":" in s.key and not s.key.startswith("vampbic:") for s in chosen):
        chosen.insert(0, System.parse(DEFAULT))
    chosen = chosen or [System.parse(name) for name in installed_systems(corpus.notes.append)]

    headers = {}
    for audio in corpus.names:
        try:
            headers[audio] = read_header(audio)
        except AudioError as error:
            corpus.failures.append(str(error))
    rows = {system.folder: Row(system.name) for system in chosen}
    work = [
        Job(
            audio,
            system.run,
            {system.folder: output / "results" / system.folder / f"{corpus.names[audio]}.json"},
            system.settings,
            timeout or 60 + header.duration,
        )
        for audio, header in headers.items()
        for system in chosen
    ]
    outcomes = run_jobs(work, output, overwrite, Workers(jobs, scheduler))
    for done, (job, _, failure) in enumerate(outcomes, 1):
        ((name, path),) = job.outputs.items()
        if failure:
            rows[name].failures.append(failure)
        else:
            rows[name].estimates[job.audio] = load(path)
            rows[name].seconds += json.loads(path.read_bytes())["seconds"]
            rows[name].audio_seconds += headers[job.audio].duration
        if progress:
            progress(done / len(work))

    heard = {a: h for a, h in headers.items() if any(a in row.estimates for row in rows.values())}
    references = {audio: corpus.references[audio] for audio in heard if audio in corpus.references}
    comparison = Comparison(
        corpus, heard, _ranked([*rows.values()], references, tolerance), tolerance
    )
    report.write(comparison, output)
    return comparison


def _ranked(rows: list[Row], references: Mapping[Path, Annotation], tolerance: float) -> list[Row]:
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
