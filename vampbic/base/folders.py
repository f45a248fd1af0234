"""Searching a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from vampbic.base.paths import resolved


def walk(folder: Path, failed: Callable[[str], None]) -> Iterator[Path]:
    """The files at any depth, without hidden ones. `failed` is told of unreadable folders.

    `os.walk` joins plain strings, which Windows refuses once they are long.
    """
    seen = set()

    def files_in(parent: Path) -> Iterator[Path]:
        seen.add(resolved(parent))
        try:
            paths = [parent / name for name in sorted(os.listdir(parent)) if name[0] != "."]
        except OSError as error:
            failed(f"{parent}: {error.strerror}")
            return
        folders = dict.fromkeys(filter(os.path.isdir, paths))
        yield from (path for path in paths if path not in folders)
        for unseen in [path for path in folders if resolved(path) not in seen]:
            yield from files_in(unseen)

    return files_in(folder)
