"""Jobs run side by side. They only compute their files, and the calling process writes them."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from vampbic.archive.folder import OutputFolder
from vampbic.archive.record import Audio, Fingerprint, Origin
from vampbic.base.paths import UserPath
from vampbic.errors import OutputError
from vampbic.processes.workers import Failure, Task, Workers, attempt, run_tasks


@dataclass(frozen=True)
class Product:
    """The files that a job made, under names of its own choosing, and what went wrong."""

    files: dict[Path, bytes] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    failures: Sequence[str] = ()
    hints: Sequence[str] = ()


@dataclass(frozen=True)
class Job:
    """`work(audio)` may run in another process. The record notes `origin` for its files."""

    audio: Path
    work: Callable[[Path], Product]
    origin: Origin
    timeout: float = math.inf


@dataclass(frozen=True)
class Outcome:
    """The files written, and lines for the user. `warnings` are about the audio."""

    written: Sequence[Path] = ()
    notices: Sequence[str] = ()
    warnings: Sequence[str] = ()
    failures: Sequence[str] = ()


def run_jobs(
    jobs: Sequence[Job], folder: OutputFolder, workers: Workers | None
) -> Iterator[tuple[int, Outcome]]:
    """Each job's number and outcome, as they finish. With no `workers` they run in this process."""
    # A cluster's workers have working folders of their own.
    place = Path.absolute if workers and workers.scheduler else UserPath
    tasks = [Task(partial(_perform, job.work, place(job.audio)), job.timeout) for job in jobs]
    with closing(run_tasks(tasks, workers)) as results:
        for number, result in results:
            if not isinstance(result, Failure):
                result = attempt(partial(_publish, jobs[number], folder, *result))
            if isinstance(result, Failure):
                result = Outcome(failures=[result.about(jobs[number].audio)])
            yield number, result


def _perform(work: Callable[[Path], Product], path: Path) -> tuple[Fingerprint, Product]:
    audio, modified = Audio(path), path.stat().st_mtime_ns
    with ThreadPoolExecutor(1) as pool:
        fingerprint = pool.submit(lambda: audio.fingerprint)
        product = work(path)
    if path.stat().st_mtime_ns != modified:
        raise OutputError("the file changed while it was being read")
    return fingerprint.result(), product


def _publish(job: Job, folder: OutputFolder, audio: Fingerprint, product: Product) -> Outcome:
    notices = folder.write(product.files, replace(job.origin, audio=audio))
    notices += [f"{job.audio}: {line}" for line in product.hints]
    warnings = [f"{job.audio}: {line}" for line in product.warnings]
    failures = [f"{job.audio}: {line}" for line in product.failures]
    return Outcome(list(product.files), notices, warnings, failures)
