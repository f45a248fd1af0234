"""Every system over every recording of a folder, and how they rank."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from vampbic.adapters import load
from vampbic.archive.batch import Job, run_jobs
from vampbic.archive.folder import OutputFolder
from vampbic.archive.record import Audio, Origin, State
from vampbic.audio.tracks import Header, read_header
from vampbic.errors import AudioError, OutputError
from vampbic.evaluation.metrics import TOLERANCE, Score, check_tolerance, edges, evaluate
from vampbic.evaluation.references import Corpus, read_corpus
from vampbic.evaluation.systems import System, installed_systems
from vampbic.methods import DEFAULT
from vampbic.processes.workers import Workers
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
    results = OutputFolder(Path(output), overwrite)
    report.check_outputs(corpus, results)
    if chosen and all(s.is_plugin and not s.key.startswith("vampbic:") for s in chosen):
        chosen.insert(0, System.parse(DEFAULT))
    chosen = chosen or [System.parse(name) for name in installed_systems(corpus.notes.append)]

    headers = _read_headers(corpus)
    rows = {system.name: Row(system.name) for system in chosen}
    origins = {system.name: Origin(settings=system.stamp()) for system in chosen}
    work: list[tuple[Row, Path, Job]] = []
    for audio, header in headers.items():
        known = Audio(audio)
        for system in chosen:
            row, origin = rows[system.name], origins[system.name]
            path = results.path / "results" / system.folder / f"{corpus.names[audio]}.json"
            try:
                if _is_reusable(path, known, origin, results):
                    row.add(audio, path, header.duration)
                else:
                    job = Job(
                        audio, partial(system.run, path), origin, timeout or 60 + header.duration
                    )
                    work.append((row, path, job))
            except OutputError as error:
                row.failures.append(str(error))
    outcomes = run_jobs([job for _, _, job in work], results, Workers(jobs, scheduler))
    for done, (number, outcome) in enumerate(outcomes, 1):
        row, path, job = work[number]
        row.failures += outcome.failures
        corpus.notes += outcome.notices
        if outcome.written:
            row.add(job.audio, path, headers[job.audio].duration)
        if progress:
            progress(done / len(work))
    warnings = (
        f"{audio}: {warning}"
        for row in rows.values()
        for audio, estimate in row.estimates.items()
        for warning in estimate.warnings
    )
    corpus.notes += dict.fromkeys(warnings)

    heard = {a: h for a, h in headers.items() if any(a in row.estimates for row in rows.values())}
    references = {audio: corpus.references[audio] for audio in heard if audio in corpus.references}
    comparison = Comparison(
        corpus, heard, _ranked([*rows.values()], references, tolerance), tolerance
    )
    report.write(comparison, results)
    return comparison


def _read_headers(corpus: Corpus) -> dict[Path, Header]:
    headers = {}
    for audio in corpus.names:
        try:
            headers[audio] = read_header(audio)
        except AudioError as error:
            corpus.failures.append(str(error))
    return headers


def _is_reusable(result: Path, audio: Audio, origin: Origin, folder: OutputFolder) -> bool:
    """Whether an earlier run's result still stands. Raises if it doesn't, and can't be replaced."""
    found = folder.inspect(result, audio)
    if found.state is State.EDITED:
        raise OutputError(f"{result} was edited, so it is no longer this system's; move it away")
    if found.origin.settings == origin.settings and audio.matches(found.origin.audio):
        return not folder.overwrite
    folder.check(result, found, origin)
    return False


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
