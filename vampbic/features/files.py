"""A file's streams, or those of an excerpt of it."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from vampbic.audio.blocks import Block, excerpt
from vampbic.audio.decoding import read_blocks
from vampbic.audio.tracks import read_header
from vampbic.base.limits import WORTH_A_PROCESS
from vampbic.base.streams import StreamSpec
from vampbic.errors import naming, shortened
from vampbic.features import Recording, extract_from
from vampbic.features.chunks import Chunk, Inputs, chunks_of
from vampbic.processes.isolated import Progress, iterate_in_child
from vampbic.processes.threads import ahead

BLOCKS_AHEAD = 16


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
    stated, warnings = read_header(path, track).duration, list[str]()
    duration = min(stated, end or stated) - start
    # A thread wouldn't do: Essentia holds the interpreter lock, and decoding wants it often.
    apart = duration > WORTH_A_PROCESS

    def chunks(inputs: Inputs) -> Generator[Chunk]:
        work = partial(_read, path, channel, track, start, end, inputs, apart)
        with closing(iterate_in_child(work) if apart else work()) as items:
            for item in items:
                if isinstance(item, str):
                    warnings.append(item)
                    continue
                yield item
                if progress and duration > 0:
                    progress(min(item.duration / duration, 1))

    with naming(path):
        return replace(extract_from(chunks, specs), warnings=shortened(warnings))


def _read(
    path: Path, channel: int, track: int, start: float, end: float, inputs: Inputs, apart: bool
) -> Generator[Chunk | str]:
    """The chunks, and then the warnings. In a process of its own, a thread decodes."""
    warnings: list[str] = []

    def blocks() -> Generator[Block]:
        with closing(read_blocks(path, track, warnings.append)) as decoded:
            yield from excerpt(decoded, start, end)

    with closing(ahead(blocks(), BLOCKS_AHEAD) if apart else blocks()) as heard:
        yield from chunks_of(heard, channel, inputs)
    yield from warnings
