"""`vampbic segment` into a folder: what each recording still needs, and what came of it."""

import stat
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from vampbic.adapters import FORMATS
from vampbic.archive.batch import Job, run_jobs
from vampbic.archive.corrections import Master, find_master, with_opening
from vampbic.archive.exports import Analysis, export_correction
from vampbic.archive.folder import OutputFolder
from vampbic.archive.record import Audio, Found, Origin, State, digest
from vampbic.errors import AudioError, OutputError
from vampbic.processes.workers import Failure, Workers, attempt


@dataclass
class Summary:
    """Counts of recordings, and the lines that the user should read."""

    segmented: int = 0
    rebuilt: int = 0  # From a correction.
    already_done: int = 0
    outdated: int = 0  # Of those already done: by another version.
    failed: set[Path] = field(default_factory=set)
    warned: int = 0
    notices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def fail(self, audio: Path, reason: str) -> None:
        self.failed.add(audio)
        self.failures.append(reason)


def segment_into(
    folder: OutputFolder,
    recordings: Mapping[Path, Path],
    formats: Sequence[str],
    analysis: Analysis,
    workers: Workers | None,
    progress: Callable[[float], None],
) -> Summary:
    """Write what is missing for each recording, under the relative name that it maps to."""
    summary, jobs = Summary(), []
    planner = Planner(folder, formats, analysis, summary)
    for audio, name in recordings.items():
        job = attempt(partial(planner.job_for, audio, name))
        if isinstance(job, Failure):
            summary.fail(audio, job.about(audio))
        elif job:
            jobs.append(job)
        elif audio not in summary.failed:
            summary.already_done += 1

    for done, (number, outcome) in enumerate(run_jobs(jobs, folder, workers), 1):
        job = jobs[number]
        if outcome.written and job.origin.master:
            summary.rebuilt += 1
        elif outcome.written:
            summary.segmented += 1
        summary.notices += outcome.notices
        summary.warnings += outcome.warnings
        summary.warned += bool(outcome.warnings)
        for reason in outcome.failures:
            summary.fail(job.audio, reason)
        progress(done / len(jobs))
    return summary


@dataclass
class Planner:
    """Decides from what is in the folder, before any analysis, and reports to `summary`."""

    folder: OutputFolder
    formats: Sequence[str]
    analysis: Analysis
    summary: Summary
    claimed: set[Path] = field(default_factory=set)

    def job_for(self, path: Path, name: Path) -> Job | None:
        """None if there is nothing to do. Raises if a file is in the way."""
        if not stat.S_ISREG(path.stat().st_mode):
            raise AudioError("not a file")
        audio = Audio(path)
        results = self._results(audio, name)
        master = self._master(audio, dict(results.values()) | self._former_results(audio, name))
        unedited = {f: r for f, r in results.items() if r[1].state is not State.EDITED}
        if master:
            return self._rebuilding(audio, unedited, master)
        return self._analysing(audio, {f: r for f, r in unedited.items() if f in self.formats})

    def _results(self, audio: Audio, name: Path) -> dict[str, tuple[Path, Found]]:
        """The formats that are asked for, and the others in which this audio has a result."""
        results = {}
        for form, declared in FORMATS.items():
            path = self.folder.path / f"{name}{declared.suffixes[0]}"
            found = self.folder.inspect(path, audio)
            if form in self.formats:
                if path in self.claimed:
                    raise OutputError(f"another input's result is also named {path}")
                self.claimed.add(path)
            if form in self.formats or audio.matches(found.origin.audio):
                results[form] = path, found
        return results

    def _former_results(self, audio: Audio, name: Path) -> dict[Path, Found]:
        """A recording's results change their name when a namesake joins it, or leaves."""
        names = {name.with_name(audio.path.stem), name.with_name(audio.path.name)} - {name}
        paths = (
            self.folder.path / f"{n}{form.suffixes[0]}" for n in names for form in FORMATS.values()
        )
        found = {path: self.folder.inspect(path, audio) for path in paths}
        return {path: each for path, each in found.items() if audio.matches(each.origin.audio)}

    def _master(self, audio: Audio, results: Mapping[Path, Found]) -> Master | None:
        edited = {path: found for path, found in results.items() if found.state is State.EDITED}
        for path, found in list(edited.items()):
            if not audio.matches(found.origin.audio):
                reason = f"{path} was edited for other audio, and was kept; move it away"
                if not self.folder.overwrite:
                    raise OutputError(reason)
                self.summary.notices.append(reason)
                del edited[path]
        failures: list[str] = []
        master = find_master(edited, failures.append)
        for reason in failures:
            self.summary.fail(audio.path, reason)
        for path in edited:
            if not any(reason.startswith(f"{path}: ") for reason in failures):
                follow = "; the other formats follow it" if master and path == master.path else ""
                self.summary.notices.append(f"kept {path}, which was edited{follow}")
        return master

    def _rebuilding(
        self, audio: Audio, results: Mapping[str, tuple[Path, Found]], master: Master
    ) -> Job | None:
        origin, outputs = Origin(master=master.path.name, master_sha256=digest(master.path)), {}
        for form, (path, found) in results.items():
            if replace(found.origin, audio=None) != origin or not audio.matches(found.origin.audio):
                self.folder.check(path, found, origin)
                outputs[form] = path
        # The edited file may be of an excerpt, which this run needn't name again.
        stamp = self.folder.inspect(master.path).origin.settings or self.analysis.stamp
        start, end = (float(stamp["parameters"].get(name, 0)) for name in ("start", "end"))
        track = int(self.analysis.parameters["track"])
        ours = [path for path, found in results.values() if found.state is State.UNEDITED]
        work = partial(export_correction, with_opening(master, ours, start), track, end, outputs)
        return Job(audio.path, work, origin) if outputs else None

    def _analysing(self, audio: Audio, results: Mapping[str, tuple[Path, Found]]) -> Job | None:
        origin, outputs, outdated = Origin(settings=self.analysis.stamp), {}, False
        for form, (path, found) in results.items():
            if self.folder.overwrite or found.state is not State.UNEDITED or found.origin.master:
                self.folder.check(path, found, origin)
                outputs[form] = path
            elif not self.analysis.is_asked_by(found.origin.settings):
                raise OutputError(f"{path} was made with other settings; --overwrite replaces it")
            elif not audio.matches(found.origin.audio):
                raise OutputError(f"{path} was made from other audio; --overwrite replaces it")
            else:
                outdated |= found.origin.settings != origin.settings
        self.summary.outdated += outdated
        work = partial(self.analysis.export, outputs)
        return Job(audio.path, work, origin) if outputs else None
