"""A comparison as a table, a CSV file, an HTML page and Sonic Visualiser documents."""

from itertools import accumulate
from pathlib import Path

import jinja2

from vampbic.adapters import csv, sv
from vampbic.adapters.colours import colours
from vampbic.archive.folder import OutputFolder
from vampbic.archive.record import Origin
from vampbic.errors import OutputError
from vampbic.evaluation.legend import LEGEND
from vampbic.evaluation.ranking import Comparison, Row, agreement
from vampbic.evaluation.references import Corpus
from vampbic.segmentation import Annotation, Segment

PAGE, TABLE = "report.html", "comparison.csv"
Cell = str | float | None


def check_outputs(corpus: Corpus, folder: OutputFolder) -> None:
    """Raise before the work if the report couldn't be written after it."""
    for name in (PAGE, TABLE, *(f"{name}.sv" for name in corpus.names.values())):
        folder.check(folder.path / name, folder.inspect(folder.path / name), Origin())


def write(comparison: Comparison, folder: OutputFolder) -> None:
    contents = {PAGE: _page(comparison), TABLE: csv.table(table(comparison))}
    for audio, header in comparison.headers.items():
        whole = Annotation((Segment(0, _length(comparison, audio)),), header.rate, audio)
        try:
            document = sv.write_panes(whole, _layers(comparison, audio))
            contents[f"{comparison.corpus.names[audio]}.sv"] = document
        except OutputError as error:
            comparison.corpus.failures.append(f"{audio}: {error}")
    files = {folder.path / name: data for name, data in contents.items()}
    comparison.corpus.notes += folder.write(files, Origin())


def table(comparison: Comparison) -> list[list[Cell]]:
    """A heading, then the ranking."""

    def cells(row: Row) -> dict[str, Cell]:
        figures: dict[str, Cell] = {"agreement": row.agreement}
        if any(other.score for other in comparison.rows):
            score = row.score.figures() if row.score else {}
            low, high = row.interval or (None, None)
            figures = {"f": score.get("f"), "f_low": low, "f_high": high}
            figures |= {
                name: score.get(name) for name in ("precision", "recall", "purity", "coverage")
            }
        figures = {k: round(v, 3) if isinstance(v, float) else v for k, v in figures.items()}
        speed = row.speed and round(row.speed)
        return {
            "system": row.name,
            **figures,
            "times_real_time": speed,
            "failed": len(row.failures),
        }

    rows = [cells(row) for row in comparison.rows]
    return [[*rows[0]], *([*row.values()] for row in rows)]


def _layers(comparison: Comparison, audio: Path) -> dict[str, Annotation]:
    reference = comparison.corpus.references.get(audio)
    found = {row.name: row.estimates[audio] for row in comparison.rows if audio in row.estimates}
    return found if reference is None else {"Reference": reference} | found


def _length(comparison: Comparison, audio: Path) -> float:
    """Not by instants: some plugins mark one far past the end."""
    layers = _layers(comparison, audio).values()
    ends = (part.end for layer in layers for part in layer if part.duration)
    return max(0.01, comparison.headers[audio].duration, *ends)


def _page(comparison: Comparison) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("vampbic.evaluation", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template(PAGE).render(
        comparison=comparison,
        table=table(comparison),
        layers=lambda audio: _layers(comparison, audio),
        length=lambda audio: _length(comparison, audio),
        agreement=lambda a, b: agreement(a, b, comparison.tolerance),
        plotted=_plotted(comparison),
        colours=colours,
        legend=LEGEND,
    )
    return page.encode(errors="replace")


def _plotted(comparison: Comparison) -> list[tuple[str, float, float, float]]:
    """Each system's recall and precision, and a height for its name that clears the others'."""
    points = [
        (row.name, row.score.recall, row.score.precision) for row in comparison.rows if row.score
    ]
    points.sort(key=lambda point: point[2])
    gap = min(0.045, 1 / max(len(points), 1))
    wanted = [min(p[2], 1 - gap * (len(points) - 1 - rank)) for rank, p in enumerate(points)]
    heights = accumulate(wanted, lambda below, height: max(height, below + gap))
    return [(*point, height) for point, height in zip(points, heights, strict=True)]
