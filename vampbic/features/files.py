"""A file's streams, or those of an excerpt of it."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from vampbic.audio.blocks import excerpt, reported
from vampbic.audio.decoding import read_blocks
from vampbic.audio.prefetch import prefetched_blocks
from vampbic.audio.tracks import read_header
from vampbic.base.limits import WORTH_A_PROCESS
from vampbic.base.streams import StreamSpec
from vampbic.errors import naming, shortened
from vampbic.features import Recording, extract
from vampbic.processes.isolated import Progress


def read_recording(
    path: Path,
    specs: Iterable[StreamSpec],
    channel: int = 0,
    track: int = 0,
    start: float = 0.0,
    end: float = 0.0,
    progress: Progress | None = None,
) -> Recording:
    """The result can be analysed with any settings that need no other streams.

    Its times count from `start`. An `end` of 0 is the file's.
    """
    duration, warnings = read_header(path, track).duration, list[str]()
    duration = min(duration, end or duration)
    read = prefetched_blocks if duration - start > WORTH_A_PROCESS else read_blocks
    with naming(path), closing(read(path, track, warnings.append)) as blocks:
        heard = excerpt(reported(blocks, duration, progress), start, end)
        recording = extract(heard, specs, channel)
    return replace(recording, warnings=shortened(warnings))
