"""How a file that is being written points to its recording."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote


def relative_url(audio: Path, folder: Path | None) -> str | None:
    """From the folder, so that the link holds when both are moved. None on another drive."""
    with suppress(ValueError):
        if folder is not None:
            return quote(os.fsencode(Path(os.path.relpath(str(audio), str(folder))).as_posix()))
    return None
