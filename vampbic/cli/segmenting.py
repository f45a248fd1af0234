"""The commands `segment` and `methods`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from vampbic.adapters import FORMATS, find_format
from vampbic.archive.batch import Product
from vampbic.archive.exports import Analysis
from vampbic.archive.folder import OutputFolder
from vampbic.archive.segmenting import Summary, segment_into
from vampbic.audio.finding import find_audio
from vampbic.base.paths import UserPath
from vampbic.cli import common, settings
from vampbic.cli.common import PATH, tell
from vampbic.methods import METHODS, find_method
from vampbic.methods.parameters import in_words
from vampbic.processes.workers import Failure, Task, Workers, run_tasks

BINARY = ("sv", "midi", "png")


@click.command(epilog=settings.EPILOG)
@click.argument("audio", nargs=-1, required=True, type=PATH)
@click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="Write the results into this folder."
)
@click.option(
    "-f",
    "--formats",
    metavar="LIST",
    help=f"What to write, with commas between: {', '.join(FORMATS)}. Default: audacity,svl,midi.",
)
@settings.options
@click.option(
    "--overwrite",
    is_flag=True,
    help="Analyse again, and replace earlier results. Those that you edited are always kept.",
)
@common.jobs
@common.scheduler
def segment(
    audio: tuple[Path, ...],
    output: Path | None,
    formats: str | None,
    method: str | None,
    preset: Path | None,
    overwrite: bool,
    jobs: int | None,
    scheduler: str | None,
    **parameters: Any,
) -> None:
    """Find the segments of recordings.

    AUDIO is any number of sound files, videos or folders. Without -o, the segments are printed:
    start, end and label. A voice that returns has the same label.
    """
    analysis = Analysis.checked(*settings.chosen(method, preset, parameters))
    default = "audacity,svl,midi" if output else "audacity"
    names = list(dict.fromkeys(name.strip().lower() for name in (formats or default).split(",")))
    for name in names:
        find_format(name)
    if not output and (len(names) > 1 or names[0] in BINARY):
        raise click.UsageError("without -o, only one text format can be printed")

    failures: list[str] = []
    files = find_audio(audio, failures.append)
    for failure in failures:
        tell(failure)
    workers = Workers(jobs, scheduler) if len(files) > 1 or scheduler else None
    with common.progress_bar("Segmenting") as progress:
        analysis = replace(analysis, progress=None if workers else progress)
        if output:
            folder = OutputFolder(output, overwrite)
            summary = segment_into(folder, files, names, analysis, workers, progress)
        else:
            results = _analysed(list(files), names[0], analysis, workers, progress)
    if output:
        _report(summary, output, len(files))
    sys.exit(bool(failures + (summary.failures if output else _print(results))))


def _report(summary: Summary, folder: Path, count: int) -> None:
    counts = f"{summary.segmented} segmented, {summary.already_done} already done"
    counts += f", {len(summary.failed)} failed"
    counts += f", {summary.rebuilt} rebuilt from corrections" if summary.rebuilt else ""
    counts += f", {summary.warned} with warnings about the audio" if summary.warned else ""
    if count > 1 or summary.segmented or summary.rebuilt or summary.already_done:
        tell(f"{folder}: {counts}")
    if summary.outdated:
        tell(f"{summary.outdated} done by another version of vampbic; --overwrite analyses again")
    for line in (*summary.notices, *summary.warnings, *summary.failures):
        tell(line)


def _analysed(
    files: list[Path],
    form: str,
    analysis: Analysis,
    workers: Workers | None,
    progress: Callable[[float], None],
) -> dict[Path, Any]:
    """Each file's Product or Failure, in the order given."""
    place = Path.absolute if workers and workers.scheduler else UserPath
    tasks = [Task(partial(analysis.export, {form: Path(form)}, place(audio))) for audio in files]
    results = dict.fromkeys(files)
    for done, (number, result) in enumerate(run_tasks(tasks, workers), 1):
        results[files[number]] = result
        progress(done / len(files))
    return results


def _print(results: dict[Path, Any]) -> list[str]:
    """Gives the failures, which it has reported."""
    failures = []
    for audio, result in results.items():
        if isinstance(result, Failure):
            result = Product(failures=[result])
        for data in result.files.values():
            click.echo(f"# {audio}\n" * (len(results) > 1) + data.decode(), nl=False)
        for line in (*result.hints, *result.warnings, *result.failures):
            tell(Failure(line).about(audio))
        failures += result.failures
    return failures


@click.command()
@click.argument("name", required=False)
def methods(name: str | None) -> None:
    """List the methods, or the options of one."""
    text = click.HelpFormatter(max_width=100)
    if name:
        text.write_text(find_method(name).summary)
        text.write_paragraph()
        text.write_dl(
            (p.flag, f"{p.help} ({p.range}; default {in_words(p.default)})")
            for p in METHODS[name].parameters
        )
    else:
        text.write_dl(
            (m.name, m.summary + " Needs the neural extra." * (not m.installed))
            for m in METHODS.values()
        )
        text.write("\n`vampbic methods NAME` lists a method's options.\n")
    click.echo(text.getvalue(), nl=False)


COMMANDS = (segment, methods)
