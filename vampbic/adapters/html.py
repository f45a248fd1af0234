"""A page with a timeline and totals, which plays the recording and needs no network."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2

from vampbic.adapters.colours import colours
from vampbic.adapters.links import relative_url
from vampbic.adapters.tiers import as_tiers
from vampbic.base.times import clock
from vampbic.segmentation import Annotation, Segment


@dataclass(frozen=True)
class Lane:
    """One annotation in a timeline. Each mark has a row, so that none hides another."""

    marks: list[tuple[Segment, int]]
    palette: dict[str, str]
    name: str
    note: str

    @classmethod
    def of(
        cls,
        annotation: Annotation,
        palette: dict[str, str] | None = None,
        name: str = "",
        note: str = "",
    ) -> "Lane":
        tiers = as_tiers(annotation, name).values()
        marks = [(part, row) for row, tier in enumerate(tiers) for part in tier]
        marks.sort(key=lambda mark: mark[0].start)
        return cls(marks, palette or colours(annotation), name, note)

    @property
    def rows(self) -> int:
        return 1 + max((row for _, row in self.marks), default=0)


def write(annotation: Annotation, folder: Path | None) -> bytes:
    return page("result.html", folder, annotation=annotation).encode(errors="replace")


def fragment(annotation: Annotation) -> str:
    """The timeline and the totals alone. A notebook runs no scripts, and plays no local files."""
    return page("notebook.html", None, annotation=annotation)


def page(template: str, folder: Path | None, **values: Any) -> str:
    """A page that is to lie in `folder`."""
    return _templates().get_template(template).render(urls=partial(_urls, folder), **values)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["lane"] = Lane.of
    environment.filters["clock"] = _short_clock
    return environment


def _short_clock(time: float, decimals: int = 1) -> str:
    """With hours only where there are some, as a player shows it."""
    return clock(time, decimals).removeprefix("00:").removeprefix("0")


def _urls(folder: Path | None, audio: Path | None) -> list[str]:
    """Where to look for the recording: from the page, and then where it was."""
    if audio is None:
        return []
    relative = relative_url(audio, folder)
    return [f"./{relative}"] * bool(relative) + [audio.absolute().as_uri()]
