"""Many files into one output folder: in parallel, resumable, and replacing nothing unasked."""

import math
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from vampbic.errors import AudioError, OutputError
from vampbic.files import check_writable
from vampbic.record import Fingerprint, Record
from vampbic.workers import Failure, Task, Workers, attempt


@dataclass(frozen=True)
class Job:
    """`work(audio, formats)` gives the bytes of each format, to go in the files of `outputs`."""

    audio: Path
    work: Callable[[Path, list[str]], list[bytes]]
    outputs: Mapping[str, Path]
    settings: Mapping[str, Any]
    timeout: float = math.inf


class Outcome(NamedTuple):
    job: Job
    skipped: bool = False
    failure: str | None = None


def run_jobs(
    jobs: Sequence[Job], folder: Path, overwrite: bool, workers: Workers | None
) -> Iterator[Outcome]:
    """Workers only compute, and this process writes. With no `workers` it does both."""
    record, claimed = Record(folder), set[Path]()
    pending: list[tuple[Job, Job]] = []
    for job in jobs:
        rest = attempt(partial(_remainder, job, record, overwrite, claimed))
        if isinstance(rest, Failure):
            yield Outcome(job, failure=rest.about(job.audio))
        elif rest.outputs:
            pending.append((job, rest))
        else:
            yield Outcome(job, skipped=True)

    # A cluster's workers have working folders of their own.
    place = Path.absolute if workers and workers.scheduler else Path
    tasks = [
        Task(partial(_perform, job.work, place(job.audio), list(job.outputs)), job.timeout)
        for _, job in pending
    ]
    here = ((number, attempt(task.work)) for number, task in enumerate(tasks))
    with closing(workers.run(tasks) if workers else here) as results:
        for number, result in results:
            job, rest = pending[number]
            if not isinstance(result, Failure):
                contents = dict(zip(rest.outputs.values(), result[1], strict=True))
                result = attempt(
                    partial(record.write, contents, overwrite, result[0], job.settings)
                )
            yield Outcome(job, failure=result and result.about(job.audio))


def _remainder(job: Job, record: Record, overwrite: bool, claimed: set[Path]) -> Job:
    """The job without the outputs that are already there. Raises if one can't be written."""
    missing = {}
    if not stat.S_ISREG(job.audio.stat().st_mode):
        raise AudioError("not a file")
    for name, path in job.outputs.items():
        if path in claimed:
            raise OutputError(f"another input's result is also named {path}")
        claimed.add(path)
        if overwrite or not path.is_file():
            check_writable(path, overwrite)
            missing[name] = path
        elif objection := record.objection(path, job.audio, job.settings):
            raise OutputError(f"{path} {objection}; use --overwrite to replace it")
    return replace(job, outputs=missing)


def _perform(
    work: Callable[[Path, list[str]], list[bytes]], audio: Path, formats: list[str]
) -> tuple[Fingerprint, list[bytes]]:
    before = audio.stat().st_mtime_ns
    with ThreadPoolExecutor(1) as pool:
        fingerprint = pool.submit(Fingerprint.of, audio)
        contents = work(audio, formats)
    if audio.stat().st_mtime_ns != before:
        raise OutputError("the file changed while it was being read")
    return fingerprint.result(), contents
