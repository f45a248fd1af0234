"""A file's streams, or those of an excerpt of it."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from vampbic.audio.blocks import Block, excerpt
from vampbic.audio.decoding import Warn, read_blocks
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
    header, warnings = read_header(path, track), list[str]()
    duration = min(header.duration, end or header.duration) - start
    # A thread wouldn't do: Essentia holds the interpreter lock, and decoding wants it often.
    apart = duration > WORTH_A_PROCESS
    decode = partial(_decode, path, track, start, end)
    if apart and not header.codec.startswith("pcm_"):  # Which is too quick to repay a thread.
        decode = partial(_decode_ahead, path, track, start, end, header.codec)

    def chunks(inputs: Inputs) -> Generator[Chunk]:
        work = partial(_read, decode, channel, inputs)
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
    decode: Callable[[Warn], Generator[Block]], channel: int, inputs: Inputs
) -> Generator[Chunk | str]:
    """The chunks, and then the warnings."""
    warnings: list[str] = []
    with closing(decode(warnings.append)) as blocks:
        yield from chunks_of(blocks, channel, inputs)
    yield from warnings


def _decode(path: Path, track: int, start: float, end: float, warn: Warn) -> Generator[Block]:
    with closing(read_blocks(path, track, warn)) as blocks:
        yield from excerpt(blocks, start, end)


def _decode_ahead(
    path: Path, track: int, start: float, end: float, codec: str, warn: Warn
) -> Generator[Block]:
    """A thread decodes. Nothing stops it early, so this is only for a child process."""
    from vampbic.audio.flac import read_flac_blocks

    # libFLAC's reader first checks the whole file, which an excerpt may not repay.
    read = read_flac_blocks if codec == "flac" and not end else read_blocks
    return ahead(excerpt(read(path, track, warn), start, end), BLOCKS_AHEAD)
