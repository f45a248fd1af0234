"""Every system over every recording of a folder."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from vampbic.archive.batch import Job, run_jobs
from vampbic.archive.folder import OutputFolder
from vampbic.archive.record import Audio, Origin, State
from vampbic.audio.tracks import Header, read_header
from vampbic.base.paths import UserPath
from vampbic.errors import AudioError, OutputError
from vampbic.evaluation import report
from vampbic.evaluation.metrics import TOLERANCE, check_tolerance
from vampbic.evaluation.ranking import Comparison, Row, ranked
from vampbic.evaluation.references import Corpus, read_corpus
from vampbic.evaluation.systems import System, installed_systems
from vampbic.methods import DEFAULT
from vampbic.processes.workers import Workers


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
    """Run methods and Vamp plugins on a folder, rank them, and write a report under `output`.

    Args:
        systems: Such as `"dcap,voters=9"` or `"library:plugin:output"`. By default, all that are
            installed.
        reference: Where the right labels are, if not beside the audio.
        tolerance: How many seconds off a boundary may be.
        timeout: Seconds for a system on a file. By default, a minute more than the file lasts.
        overwrite: Run again even what an earlier run left valid results for.
        jobs: How many processes to use. By default, one a core.
        scheduler: The address of a Dask cluster to use instead.
        progress: Is called with the share of the work that is done.

    Returns:
        The ranked `rows`, and the `failures`. One system's failure costs only its own row.
    """
    check_tolerance(tolerance)
    named = [System.parse(text) for text in dict.fromkeys(systems)]
    corpus = read_corpus(UserPath(folder), UserPath(reference) if reference else None)
    results = OutputFolder(UserPath(output), overwrite)
    report.check_outputs(corpus, results)
    headers, chosen = _read_headers(corpus), _with_defaults(named, corpus)
    rows = [Row(system.name) for system in chosen]
    work = [
        (row, path, job)
        for system, row in zip(chosen, rows, strict=True)
        for path, job in _jobs(system, row, corpus, headers, results, timeout)
    ]
    outcomes = run_jobs([job for _, _, job in work], results, Workers(jobs, scheduler))
    for done, (number, outcome) in enumerate(outcomes, 1):
        row, path, job = work[number]
        row.failures += outcome.failures
        corpus.notes += outcome.notices
        if outcome.written:
            row.add(job.audio, path, headers[job.audio].duration)
        if progress:
            progress(done / len(work))
    comparison = _concluded(corpus, headers, rows, tolerance)
    report.write(comparison, results)
    return comparison


def _with_defaults(named: list[System], corpus: Corpus) -> list[System]:
    """With none named, everything is run. If only others' plugins are, ours joins them."""
    if not named:
        return [System.parse(name) for name in installed_systems(corpus.notes.append)]
    if all(system.is_plugin and not system.key.startswith("vampbic:") for system in named):
        return [System.parse(DEFAULT), *named]
    return named


def _jobs(
    system: System,
    row: Row,
    corpus: Corpus,
    headers: Mapping[Path, Header],
    results: OutputFolder,
    timeout: float | None,
) -> Iterator[tuple[Path, Job]]:
    """What a system still has to do, and where each result goes. Earlier ones join its row."""
    origin = Origin(settings=system.stamp())
    for audio, header in headers.items():
        path = results.path / "results" / system.folder / f"{corpus.names[audio]}.json"
        try:
            if _is_reusable(path, Audio(audio), origin, results):
                row.add(audio, path, header.duration)
            else:
                allowed = timeout or 60 + header.duration
                yield path, Job(audio, partial(system.run, path), origin, allowed)
        except OutputError as error:
            row.failures.append(str(error))


def _concluded(
    corpus: Corpus, headers: Mapping[Path, Header], rows: list[Row], tolerance: float
) -> Comparison:
    """A recording that no system could hear is left out of the ranking."""
    estimates = [item for row in rows for item in row.estimates.items()]
    corpus.notes += dict.fromkeys(f"{a}: {w}" for a, found in estimates for w in found.warnings)
    heard = {a: h for a, h in headers.items() if any(a in row.estimates for row in rows)}
    references = {audio: corpus.references[audio] for audio in heard if audio in corpus.references}
    return Comparison(corpus, heard, ranked(rows, references, tolerance), tolerance)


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
