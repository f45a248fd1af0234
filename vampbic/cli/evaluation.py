"""The commands `evaluate`, `compare` and `tune`."""

import json
from pathlib import Path
from typing import Any

import click

from vampbic.base.writing import check_writable
from vampbic.cli import common
from vampbic.cli.common import PATH, print_table, tell
from vampbic.evaluation.metrics import TOLERANCE, Score, weighted
from vampbic.evaluation.references import Corpus, evaluate_paths
from vampbic.methods.presets import write_preset

_tolerance = click.option(
    "--tolerance",
    default=TOLERANCE,
    show_default=True,
    metavar="SECONDS",
    help="How far off a boundary may be.",
)
_reference = click.option(
    "--reference", type=PATH, metavar="DIR", help="Where the right labels are, if not by the audio."
)


@click.command()
@click.argument("reference", type=PATH)
@click.argument("estimate", type=PATH)
@_tolerance
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def evaluate(reference: Path, estimate: Path, tolerance: float, as_json: bool) -> None:
    """Score labels against the right ones: two files, or two folders."""
    result = evaluate_paths(reference, estimate, tolerance)
    scores, failures = result.scores, result.failures
    for note in result.notes:
        tell(note)
    files = {name: score.figures() for name, score in scores.items()}
    totals: dict[str, Any] = {}
    if scores:
        pooled = sum(scores.values(), Score()).figures()
        totals = {"pooled": pooled, "weighted": weighted(list(scores.values()))}
    if as_json:
        document = {"tolerance": tolerance, "files": files, **totals, "failures": failures}
        click.echo(json.dumps(document, indent=2))
    elif scores:
        rows = [*files.items(), *(totals.items() if len(files) > 1 else ())]
        print_table([["file", *pooled], *([name, *map(row.get, pooled)] for name, row in rows)])
        common.print_legend(pooled)
    common.finish(failures)


@click.command()
@click.argument("folder", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="DIR", help="Where the report goes."
)
@click.option(
    "--with",
    "systems",
    multiple=True,
    metavar="SYSTEM",
    help="A method or a plugin, with any parameters: dcap,voters=9 or library:plugin:output,x=1. "
    "Repeat it for more. Without it, everything installed is run.",
)
@_reference
@_tolerance
@click.option(
    "--timeout",
    type=click.FloatRange(1),
    metavar="SECONDS",
    help="How long a system may take on a file. By default, a minute more than the file lasts.",
)
@common.overwrite
@common.jobs
@common.scheduler
def compare(folder: Path, output: Path, **options: Any) -> None:
    """Find out which method or Vamp plugin suits a folder."""
    from vampbic.evaluation import report
    from vampbic.evaluation.comparison import compare

    with common.progress_bar("Comparing") as progress:
        comparison = compare(folder, output, progress=progress, **options)
    _describe(comparison.corpus)
    table = report.table(comparison)
    print_table(table)
    common.print_legend(table[0])
    tell(comparison.verdict)
    tell(f"The report is {output / report.PAGE}")
    common.finish(comparison.failures)


@click.command()
@click.argument("folder", type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    default="vampbic-preset.json",
    show_default=True,
    help="The preset.",
)
@click.option(
    "-m", "--method", "methods", multiple=True, metavar="NAME", help="Try only this method."
)
@click.option("--try", "tries", multiple=True, metavar="NAME=A,B", help="Try these values too.")
@_reference
@_tolerance
@common.overwrite
@common.jobs
def tune(
    folder: Path, output: Path, tries: tuple[str, ...], overwrite: bool, **options: Any
) -> None:
    """Find the best settings for labelled audio, and save them for segment --preset."""
    from vampbic.evaluation.tuning import tune

    check_writable(output, overwrite)
    pairs = (text.partition("=") for text in tries)
    grid = {name.replace("-", "_"): values.split(",") for name, _, values in pairs}
    with common.progress_bar("Tuning") as progress:
        sweep = tune(folder, grid=grid, progress=progress, **options)
    _describe(sweep.corpus)
    method, parameters = sweep.trials[sweep.best]
    write_preset(output, method, parameters, overwrite)
    chosen = ", ".join(f"{name}={value}" for name, value in parameters.items()) or "its defaults"
    click.echo(f"Best of {len(sweep.trials)} settings: {method} with {chosen}")
    scores = {
        f"{sweep.trials[0].method} untuned": sweep.pooled(0),
        "best, on the files that chose it": sweep.pooled(sweep.best),
        "cross-validated: expect this on new files": sweep.cross_validated,
        "oracle: the best setting for each file": sweep.oracle,
    }
    rows = [
        [name, *((s.f, s.precision, s.recall) if s else [None] * 3)] for name, s in scores.items()
    ]
    print_table([["", "f", "precision", "recall"], *rows])
    common.print_legend(["f", "precision", "recall"])
    tell(f"Use it with: vampbic segment AUDIO --preset {output}")
    common.finish(sweep.corpus.failures)


def _describe(corpus: Corpus) -> None:
    for audio, labels in corpus.reference_files.items():
        tell(f"Reference for {audio}: {labels}")
    for note in corpus.notes:
        tell(note)
    if not corpus.references:
        tell("There are no references, so the table shows how far the systems agree.")


COMMANDS = (evaluate, compare, tune)
