"""A file as blocks of samples: all that can be decoded, and a warning for what can't."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer

from vampbic.audio import containers
from vampbic.audio.blocks import BLOCK_SIZE, Block, as_floats
from vampbic.audio.clocks import Packet, clock_for
from vampbic.audio.timeline import Listener, Timeline
from vampbic.audio.tracks import choose_tracks, first_bytes, open_container, passed_over
from vampbic.base.paths import UserPath
from vampbic.errors import AudioError, naming

Warn = Callable[[str], None]
RETRIES = 1000  # Failed reads in a row, each of which moves on a little, before a file has ended.


def read_blocks(
    path: Path, track: int = 0, warn: Warn = lambda _: None, listener: Listener | None = None
) -> Generator[Block]:
    """Decode a sound track on the timeline that a player shows.

    `track` counts from 1, and 0 is the file's default. `warn` is told what was wrong, and where.
    `listener` is told of each packet.
    """
    first_bytes(path)  # Refuses a pipe or a missing file, before the next line opens it.
    # FFmpeg stops where a chained Ogg file changes its format, so each link is opened alone.
    links, seconds = containers.ogg_links(path), 0.0
    parts = [*links] if len(links) > 1 else [None]
    for part in parts:
        try:
            with open_container(path, part) as container, path.open("rb") as file:
                last = part == parts[-1]
                for block in _decoded(file, container, track, seconds, last, warn, listener):
                    seconds += block.duration
                    yield block
        except AudioError:
            if not seconds:
                raise
            warn(f"the part that starts at {seconds:.2f} s is damaged, and was left out")
    if not seconds:
        raise AudioError("the file holds no samples that can be decoded")


def measure_duration(path: Path) -> float:
    """The seconds that a file really lasts, whatever its header says."""
    with naming(path):
        return sum(block.duration for block in read_blocks(path))


def _decoded(
    file: BinaryIO,
    container: InputContainer,
    track: int,
    start: float,
    last: bool,
    warn: Warn,
    listener: Listener | None,
) -> Iterator[Block]:
    """One container's blocks, which begin `start` seconds into the file."""
    path, streams = UserPath(file.name), choose_tracks(container, track)
    if not track and (notice := passed_over(container, streams)):
        warn(notice)
    timelines = [Timeline(s, clock_for(file, container, s), start, warn, listener) for s in streams]
    packets = _packets(container, streams)
    if container.format.name in containers.CHUNKED:
        packets = _with_unstated_samples(path, streams[0], packets, warn)
    if len(streams) == 1:
        yield from timelines[0].blocks(packets)
    else:
        copies = zip(timelines, tee(packets, len(streams)), strict=True)
        yield from _as_channels([line.blocks(_own(line.stream, copy)) for line, copy in copies])

    played, stated = timelines[0].position, containers.stated_duration(container, streams[0])
    if stated > played + containers.SLACK:
        warn(f"the audio breaks off at {played:.2f} s, though its header states {stated:.2f} s")
    elif timelines[0].broke_off or (last and containers.is_cut_short(path)):
        warn(f"the audio breaks off at {start + played:.2f} s")
    elif container.format.name == "flac" and 0 < stated < played - containers.SLACK:
        warn(_understated(stated))


def _packets(container: InputContainer, streams: list[AudioStream]) -> Iterator[Packet]:
    """Reads on after a damaged stretch, where FFmpeg's first attempt fails."""
    failures = 0
    while failures < RETRIES:
        try:
            for packet in container.demux(*streams):
                failures = 0
                yield packet
            return
        except IndexError:  # PyAV's, on a track that first appears in the middle of a broadcast.
            return
        except av.FFmpegError:
            failures += 1


def _with_unstated_samples(
    path: Path, stream: AudioStream, packets: Iterable[Packet], warn: Warn
) -> Iterator[Packet]:
    """The packets, and then any PCM that lies past the size which the header states."""
    first = end = 0
    for packet in packets:
        if packet.size:
            first, end = first or packet.pos or 0, (packet.pos or 0) + packet.size
            yield packet
    codec = stream.codec_context
    if first and codec.name.startswith("pcm_") and containers.has_samples_after(path, end):
        frame_bytes = (codec.bit_rate or 0) // (8 * codec.rate) or codec.channels
        stated_frames = (end - first) // frame_bytes
        warn(_understated(stated_frames / codec.rate))
        with path.open("rb") as file:
            file.seek(first + stated_frames * frame_bytes)
            while len(data := file.read(BLOCK_SIZE * frame_bytes)) >= frame_bytes:
                yield av.Packet(data)
    yield av.Packet()  # Empties the decoder.


def _understated(stated: float) -> str:
    return f"the header states {stated:.2f} s, but the audio goes on, and all of it was used"


def _own(stream: AudioStream, packets: Iterable[Packet]) -> Iterator[Packet]:
    return (packet for packet in packets if packet.stream.index == stream.index)


def _as_channels(tracks: list[Iterator[Block]]) -> Iterator[Block]:
    """Mono tracks of one rate, side by side. One that ends early goes on as silence."""
    held, rate = [np.zeros(0, np.float32) for _ in tracks], 0
    while True:
        for number, track in enumerate(tracks):
            if not len(held[number]) and (block := next(track, None)):
                held[number], rate = as_floats(block.samples)[0], block.rate
        length = min((len(samples) for samples in held if len(samples)), default=0)
        if not length:
            return
        rows = [s[:length] if len(s) else np.zeros(length, np.float32) for s in held]
        yield Block(np.stack(rows), rate)
        held = [samples[length:] for samples in held]
