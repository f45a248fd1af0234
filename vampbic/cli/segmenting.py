"""The commands `segment`, `convert` and `methods`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from vampbic.adapters import FORMATS, find_format, load, save
from vampbic.batch import run_jobs
from vampbic.cli import common
from vampbic.cli.common import PATH, tell
from vampbic.export import Export
from vampbic.files import find_audio
from vampbic.methods import DEFAULT, METHODS, find_method
from vampbic.presets import read_preset
from vampbic.workers import Failure, Task, Workers, attempt

SHOWN = ("sensitivity", "shortest", "sources", "channel", "as_published", "model")
PRINTABLE = ("audacity", "points", "csv", "json", "rttm", "chapters", "svl")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _parameter_options(command: Callable[..., None]) -> Callable[..., None]:
    """An option for each parameter of any method. `methods` explains the hidden ones."""
    parameters = {p.name: p for method in METHODS.values() for p in method.parameters}
    for name, p in reversed(parameters.items()):
        flags, text, metavar = _flag(name), p.help, None
        if isinstance(p.default, bool):
            flags += "" if name in SHOWN else f"/{_flag(f'no_{name}')}"
        else:
            text += f" ({p.range}; usually {p.usual})" if p.default else ""
            metavar = "SECONDS" if p.unit else "PATH" if isinstance(p.default, str) else "N"
        option = click.option(
            flags,
            is_flag=not metavar,
            default=None,
            help=text,
            metavar=metavar,
            hidden=name not in SHOWN,
        )
        command = option(command)
    return command


@click.command(epilog="`vampbic methods NAME` lists the further options of each method.")
@click.argument("audio", nargs=-1, required=True, type=PATH)
@click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="Write the results into this folder."
)
@click.option(
    "-f",
    "--formats",
    metavar="LIST",
    help=f"What to write, with commas between: {', '.join(FORMATS)}. Usually audacity,svl,midi.",
)
@click.option("-m", "--method", metavar="NAME", help=f"How to find the changes. Usually {DEFAULT}.")
@click.option("--preset", type=PATH, metavar="FILE", help="Use the settings that `tune` saved.")
@_parameter_options
@common.overwrite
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
    saved_method, saved = read_preset(preset) if preset else (method or DEFAULT, {})
    if method and method != saved_method:
        raise click.UsageError(f"{preset} is a preset for {saved_method}, not for {method}")
    given = {name: value for name, value in parameters.items() if value is not None}
    export = Export.checked(saved_method, saved | given)
    usual = "audacity,svl,midi" if output else "audacity"
    names = list(dict.fromkeys(name.strip().lower() for name in (formats or usual).split(",")))
    for name in names:
        find_format(name)
    if not output and (len(names) > 1 or names[0] not in PRINTABLE):
        raise click.UsageError("without -o, only one text format can be printed")

    failures: list[str] = []
    files = find_audio(audio, failures.append)
    for failure in failures:
        tell(failure)
    workers = Workers(jobs, scheduler) if len(files) > 1 or scheduler else None
    if output:
        _write(files, names, export, output, overwrite, workers, failures)
    else:
        _print(list(files), names, export, workers, failures)
    sys.exit(bool(failures))


def _write(
    files: dict[Path, Path],
    formats: list[str],
    export: Export,
    folder: Path,
    overwrite: bool,
    workers: Workers | None,
    failures: list[str],
) -> None:
    failed, skipped = [], 0
    with common.progress_bar("Segmenting") as progress:
        within = None if workers else progress
        jobs = [export.job(audio, folder / name, formats, within) for audio, name in files.items()]
        for done, outcome in enumerate(run_jobs(jobs, folder, overwrite, workers), 1):
            skipped += outcome.skipped
            if outcome.failure:
                failed.append(outcome.failure)
            progress(done / len(jobs))
    if len(files) > len(failed) or len(files) > 1:
        written = len(files) - len(failed) - skipped
        tell(f"{folder}: {written} segmented, {skipped} already done, {len(failed)} failed")
    for failure in failed:
        tell(failure)
    failures += failed


def _print(
    files: list[Path],
    formats: list[str],
    export: Export,
    workers: Workers | None,
    failures: list[str],
) -> None:
    with common.progress_bar("Segmenting") as progress:
        if workers:
            results = {}
            for number, result in workers.run([Task(partial(export, f, formats)) for f in files]):
                results[number] = result
                progress(len(results) / len(files))
        else:
            results = dict(enumerate(attempt(partial(export, f, formats, progress)) for f in files))
    for number, audio in enumerate(files):
        if isinstance(result := results[number], Failure):
            failures.append(result.about(audio))
            tell(failures[-1])
        else:
            click.echo(f"# {audio}\n" * (len(files) > 1) + result[0].decode(), nl=False)


@click.command()
@click.argument("labels", type=PATH)
@click.argument("output", type=PATH)
@click.option("--audio", type=PATH, help="The recording. Sonic Visualiser's formats need it.")
@click.option(
    "-f", "--format", type=click.Choice(list(FORMATS)), help="Usually from OUTPUT's suffix."
)
@common.overwrite
def convert(
    labels: Path, output: Path, audio: Path | None, format: str | None, overwrite: bool
) -> None:
    """Write labels in another format, such as Audacity's .txt as Sonic Visualiser's .svl."""
    save(load(labels), output, format=format, audio=audio, overwrite=overwrite)


@click.command()
@click.argument("name", required=False)
def methods(name: str | None) -> None:
    """List the methods, or the options of one."""
    text = click.HelpFormatter(max_width=100)
    if name:
        text.write_text(find_method(name).summary)
        text.write_paragraph()
        text.write_dl(
            (_flag(p.name), f"{p.help} ({p.range}; usually {p.usual})")
            for p in METHODS[name].parameters
        )
    else:
        text.write_dl(
            (m.name, m.summary + " Needs the neural extra." * (not m.installed))
            for m in METHODS.values()
        )
        text.write("\n`vampbic methods NAME` lists a method's options.\n")
    click.echo(text.getvalue(), nl=False)


COMMANDS = (segment, convert, methods)
