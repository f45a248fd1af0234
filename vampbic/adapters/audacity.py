"""Audacity label tracks."""

from vampbic.adapters.tables import read_table
from vampbic.segmentation import Annotation


def read(data: bytes) -> Annotation:
    return read_table(data, quoted=False)


def write(annotation: Annotation) -> bytes:
    lines = (f"{p.start:.6f}\t{p.end:.6f}\t{_one_line(p.label)}\n" for p in annotation)
    return "".join(lines).encode(errors="replace")


def _one_line(label: str) -> str:
    """Audacity loses what follows a tab, and stops at a stray line."""
    return " ".join(label.replace("\t", " ").splitlines())
