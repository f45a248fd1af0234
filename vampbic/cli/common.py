"""Options and printing that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from vampbic.base.paths import UserPath
from vampbic.evaluation.legend import LEGEND

PATH = click.Path(path_type=UserPath, readable=False)

overwrite = click.option("--overwrite", is_flag=True, help="Replace files that already exist.")
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many files to work on at once. By default, one a core.",
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Work on this Dask cluster, which must see the audio."
)


def tell(message: str) -> None:
    click.echo(("\r\x1b[K" if sys.stderr.isatty() else "") + message, err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. Only a terminal shows the bar."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=200, label=label, file=sys.stderr, hidden=hidden) as bar:

        def show(share: float) -> None:
            if steps := round(share * 200) - bar.pos:
                bar.update(steps)

        yield show


def print_table(rows: Sequence[Sequence[object]]) -> None:
    def text(cell: object) -> str:
        return "-" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)

    cells = [[text(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *rest in cells:
        click.echo("  ".join([name.ljust(first), *map(str.rjust, rest, widths)]))


def print_legend(headings: Iterable[object]) -> None:
    """On standard error, so that the table alone can go down a pipe."""
    legend = click.HelpFormatter(max_width=100)
    legend.write_dl([(str(name), LEGEND[str(name)]) for name in headings if name in LEGEND])
    tell(f"\n{legend.getvalue()}")


def finish(failures: Sequence[str]) -> None:
    for failure in failures:
        tell(failure)
    if failures:
        sys.exit(1)
