"""Searching a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path


def walk(folder: Path, failed: Callable[[str], None]) -> Iterator[Path]:
    """The files at any depth, without hidden ones. `failed` is told of unreadable folders."""
    seen = set()

    def unreadable(error: OSError) -> None:
        failed(f"{error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        seen.add(os.path.realpath(parent))
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and os.path.realpath(Path(parent, name)) not in seen
        )
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
