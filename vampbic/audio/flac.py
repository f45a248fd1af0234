"""Long FLAC files, by libFLAC for as long as nothing is wrong with them.

It decodes a block in one call, where FFmpeg needs the interpreter lock twice for every packet.
But only FFmpeg reads on past damage, so that takes over at the first sign of any.
"""

from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import av
import soundfile

from vampbic.audio.blocks import BLOCK_SIZE, Block, excerpt
from vampbic.audio.decoding import Warn, read_blocks
from vampbic.audio.tracks import open_container

# The last two are soundfile's, for a name that isn't Unicode or that ends in .raw.
REFUSALS = (soundfile.SoundFileError, av.FFmpegError, UnicodeError, TypeError)


def read_flac_blocks(path: Path, track: int, warn: Warn) -> Generator[Block]:
    """The same samples and warnings as `read_blocks` gives."""
    count, rate = 0, 1
    with suppress(*REFUSALS), soundfile.SoundFile(path) as file:
        if file.format == "FLAC" and _unbroken_length(path) == file.frames:
            rate, kind = file.samplerate, "int16" if file.subtype == "PCM_16" else "int32"
            while len(samples := file.read(2 * BLOCK_SIZE, kind, always_2d=True)):
                yield Block(samples.T, rate)
                count += len(samples)
            if count == file.frames:
                return
    yield from excerpt(read_blocks(path, track, warn), count / rate, 0)


def _unbroken_length(path: Path) -> int | None:
    """The samples in all packets, if each starts where the last ended. libFLAC wouldn't say."""
    length = 0
    with open_container(path) as container:
        for packet in container.demux(audio=0):
            if packet.size and packet.pts != length:
                return None
            length += packet.duration or 0
    return length
