"""The commands `convert` and `summary`, which work on label files."""

from collections.abc import Mapping
from pathlib import Path

import click

from vampbic.adapters import FORMATS, LABEL_SUFFIXES
from vampbic.archive import summary as summaries
from vampbic.archive.converting import convert_file, convert_folder
from vampbic.base.times import clock
from vampbic.cli import common
from vampbic.cli.common import PATH, tell
from vampbic.segmentation import Total


@click.command()
@click.argument("labels", type=PATH)
@click.argument("output", type=PATH)
@click.option(
    "--audio",
    type=PATH,
    help="The recording, or a folder of them. Sonic Visualiser's formats need it.",
)
@click.option(
    "-f", "--format", type=click.Choice(list(FORMATS)), help="By default, from OUTPUT's suffix."
)
@click.option(
    "--rename",
    multiple=True,
    metavar="OLD=NEW",
    help='Relabel all of a source\'s segments, as "Speaker 1=Maria". Repeat it for more.',
)
@common.overwrite
def convert(
    labels: Path,
    output: Path,
    audio: Path | None,
    format: str | None,
    rename: tuple[str, ...],
    overwrite: bool,
) -> None:
    """Write labels in another format, or with other names.

    LABELS and OUTPUT are two files, such as Audacity's .txt and Praat's .TextGrid, or two folders.
    """
    if not all(text.partition("=")[2].strip() for text in rename):
        raise click.UsageError('write each --rename as OLD=NEW, such as "Speaker 1=Maria"')
    names = {old.strip(): new.strip() for old, new in (text.split("=", 1) for text in rename)}
    if labels.is_dir():
        if not output.is_dir() and output.suffix.lower() in LABEL_SUFFIXES:
            raise click.UsageError(f"{labels} is a folder, so give a folder to write into, and -f")
        outcome = convert_folder(labels, output, format or "audacity", names, audio, overwrite)
        tell(f"{output}: {len(outcome.written)} written, {len(outcome.failures)} failed")
    else:
        outcome = convert_file(labels, output, format, names, audio, overwrite)
    for warning in outcome.warnings:
        tell(warning)
    common.finish(outcome.failures)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@click.option(
    "--csv", "as_csv", is_flag=True, help="Print one CSV table, with a column for the file."
)
def summary(paths: tuple[Path, ...], as_csv: bool) -> None:
    """Print each source's and each kind's turns, time and share.

    PATH is a label file or a folder. Of a recording's files in a folder, an edited one is read.
    """
    catalogue = summaries.summary(*paths)
    if as_csv:
        click.echo(catalogue.as_csv(), nl=False)
    else:
        for path, labels in catalogue.labels.items():
            _print_totals(str(path), {by: labels.totals(by) for by in summaries.GROUPINGS})
        if len(catalogue.labels) > 1:
            _print_totals(f"All {len(catalogue.labels)} files", {"kind": catalogue.kinds()})
    for warning in catalogue.warnings:
        tell(warning)
    common.finish(catalogue.failures)


def _print_totals(title: str, groups: Mapping[str, Mapping[str, Total]]) -> None:
    rows: list[list[object]] = []
    for by, totals in groups.items():
        rows.append([by, "turns", "time", "share"])
        for name, (turns, seconds, share) in totals.items():
            rows.append(
                [f"  {' '.join(name.split()) or '-'}", turns, clock(seconds, 1), f"{share:.1%}"]
            )
    click.echo(f"# {title}")
    common.print_table(rows)
    click.echo()


COMMANDS = (convert, summary)
