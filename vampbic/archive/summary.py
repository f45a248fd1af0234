"""Who and what is heard, how often and how long, over any number of label files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from vampbic.adapters import csv
from vampbic.archive.label_files import choose_labels, label_files
from vampbic.archive.record import Records
from vampbic.base.paths import UserPath
from vampbic.errors import LabelError
from vampbic.segmentation import Annotation, Total

GROUPINGS: tuple[Literal["source", "kind"], ...] = ("source", "kind")


class Row(NamedTuple):
    """A source's or a kind's totals in one label file."""

    file: str
    by: str
    name: str
    turns: int
    seconds: float
    share: float


@dataclass
class Catalogue:
    """The labels of each file that was read, and what was wrong with any."""

    labels: dict[Path, Annotation] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def rows(self) -> Iterator[Row]:
        for path, labels in self.labels.items():
            for by in GROUPINGS:
                for name, (turns, seconds, share) in labels.totals(by).items():
                    yield Row(str(path), by, name, turns, round(seconds, 3), round(share, 4))

    def kinds(self) -> dict[str, Total]:
        """Over all the files. Sources can't be added so: one file's Speaker 1 isn't another's."""
        whole = sum(labels.extent for labels in self.labels.values()) or 1
        sums: dict[str, Total] = {}
        for labels in self.labels.values():
            for kind, (turns, seconds, _) in labels.totals("kind").items():
                before = sums.get(kind, Total(0, 0, 0))
                seconds += before.seconds
                sums[kind] = Total(before.turns + turns, seconds, seconds / whole)
        return sums

    def as_csv(self) -> bytes:
        return csv.table([Row._fields, *self.rows()])


def summary(*paths: str | os.PathLike[str]) -> Catalogue:
    """Read label files, and folders of them to any depth, for their totals.

    Of a recording's several formats in a folder, one is read: an edited one, if there is any. A
    file that can't be read costs only itself, and is in the result's `failures`.
    """
    catalogue, records = Catalogue(), Records()
    for given in map(UserPath, paths):
        groups = (
            label_files(given, catalogue.failures.append) if given.is_dir() else {given: [given]}
        )
        if not groups:
            catalogue.failures.append(f"{given}: no label files in this folder")
        for candidates in groups.values():
            try:
                path, labels = choose_labels(candidates, records)
            except LabelError as error:
                catalogue.failures.append(str(error))
                continue
            catalogue.labels[path] = labels
            catalogue.warnings += [f"{path}: {warning}" for warning in labels.warnings]
    return catalogue
