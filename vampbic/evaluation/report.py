"""A comparison as a table, a CSV file, an HTML page and Sonic Visualiser documents."""

from itertools import accumulate
from pathlib import Path

from vampbic.adapters import csv, html, sv
from vampbic.adapters.colours import colours_like
from vampbic.adapters.html import Lane
from vampbic.archive.folder import OutputFolder
from vampbic.archive.record import Origin
from vampbic.errors import OutputError
from vampbic.evaluation.legend import LEGEND
from vampbic.evaluation.overlaps import best_partners, shared_time
from vampbic.evaluation.ranking import Comparison, Row, agreement
from vampbic.evaluation.references import Corpus
from vampbic.segmentation import SILENCE, Annotation, Segment

PAGE, TABLE = "report.html", "comparison.csv"
Cell = str | float | None


def check_outputs(corpus: Corpus, folder: OutputFolder) -> None:
    """Raise before the work if the report couldn't be written after it."""
    for name in (PAGE, TABLE, *(f"{name}.sv" for name in corpus.names.values())):
        folder.check(folder.path / name, folder.inspect(folder.path / name), Origin())


def write(comparison: Comparison, folder: OutputFolder) -> None:
    contents = {PAGE: _page(comparison, folder.path), TABLE: csv.table(table(comparison))}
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


def _lanes(comparison: Comparison, audio: Path) -> list[Lane]:
    """All in the colours of the first, which is the reference if there is one."""
    layers = _layers(comparison, audio)
    model = next(iter(layers.values()))
    scores = {
        row.name: f"{row.scores[audio].f:.2f}" for row in comparison.rows if audio in row.scores
    }
    lanes = []
    for name, layer in layers.items():
        shared = {pair: t for pair, t in shared_time(model, layer).items() if SILENCE not in pair}
        palette = colours_like(model, layer, best_partners(shared))
        lanes.append(Lane.of(layer, palette, name, scores.get(name, "")))
    return lanes


def _page(comparison: Comparison, folder: Path) -> bytes:
    page = html.page(
        PAGE,
        folder,
        comparison=comparison,
        table=table(comparison),
        lanes=lambda audio: _lanes(comparison, audio),
        length=lambda audio: _length(comparison, audio),
        agreement=lambda a, b: agreement(a, b, comparison.tolerance),
        plotted=_plotted(comparison),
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
