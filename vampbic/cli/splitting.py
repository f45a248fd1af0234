"""The command `split`."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click

from vampbic.archive.exports import Analysis
from vampbic.archive.label_files import labels_for
from vampbic.audio.finding import find_audio
from vampbic.base.limits import ENCODINGS
from vampbic.base.paths import resolved
from vampbic.cli import common, settings
from vampbic.cli.common import PATH, tell
from vampbic.processes.workers import Failure, Task, Workers, run_tasks


@click.command(epilog=settings.EPILOG)
@click.argument("audio", nargs=-1, required=True, type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    required=True,
    metavar="DIR",
    help="Each recording's clips go into a folder of its name in here.",
)
@click.option(
    "--labels",
    type=PATH,
    metavar="PATH",
    help="Cut by these labels, or by those in this folder, instead of analysing the audio.",
)
@click.option(
    "--only",
    multiple=True,
    metavar="LABEL",
    help="Write only this source or kind. Repeat it for more.",
)
@click.option(
    "--encode",
    type=click.Choice(ENCODINGS),
    help="Write this format instead of the recording's own.",
)
@settings.options
@common.overwrite
@common.jobs
def split(
    audio: tuple[Path, ...],
    output: Path,
    labels: Path | None,
    only: tuple[str, ...],
    encode: str | None,
    method: str | None,
    preset: Path | None,
    overwrite: bool,
    jobs: int | None,
    **parameters: Any,
) -> None:
    """Write a numbered and tagged clip for each segment.

    With --by item, a clip is a whole song or announcement. PCM and FLAC are cut to the sample, and
    lossy audio isn't encoded again. Silence is left out.
    """
    from vampbic.archive.splitting import split

    name, given = settings.chosen(method, preset, parameters)
    if labels and (method or preset or given.keys() - {"track"}):
        raise click.UsageError("--labels says where to cut, so it takes no options of an analysis")
    Analysis.checked(name, given)
    failures: list[str] = []
    files = _outside(find_audio(audio, failures.append), output, audio)
    found = labels_for(files, labels, failures.append) if labels else dict.fromkeys(files)
    options = given if labels else given | {"method": name}
    work = partial(split, only=only, encode=encode, overwrite=overwrite, **options)
    workers, lines = Workers(jobs) if len(found) > 1 else None, []
    with common.progress_bar("Splitting") as progress:
        each = partial(work, progress=None if workers else progress)
        tasks = [
            Task(partial(each, path, output / files[path], labels=found[path])) for path in found
        ]
        for done, (number, result) in enumerate(run_tasks(tasks, workers), 1):
            path = list(found)[number]
            if isinstance(result, Failure):
                failures.append(result.about(path))
            else:
                count = len(result.clips)
                lines.append(f"{output / files[path]}: {count} clip{'s' * (count != 1)}")
                lines += [f"{path}: {warning}" for warning in result.warnings]
            progress(done / len(tasks))
    for line in lines:
        tell(line)
    common.finish(failures)


def _outside(files: Mapping[Path, Path], output: Path, given: tuple[Path, ...]) -> dict[Path, Path]:
    """Without the clips of an earlier run, which a search of the folder above them finds."""
    folders = {resolved(output / name) for name in files.values()}
    return {
        path: name
        for path, name in files.items()
        if path in given or resolved(path).parent not in folders
    }
