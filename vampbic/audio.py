"""A file, or an array, as blocks of samples."""

import stat
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vampbic.arrays import Samples
from vampbic.containers import is_cut_short, lag_behind, ogg_links
from vampbic.errors import AudioError
from vampbic.limits import check_audio

if TYPE_CHECKING:
    from av import AudioFrame
    from av.audio.stream import AudioStream

BLOCK = 1 << 16
LOUDEST = 1e12  # Far past any scale that audio is stored at; the power of more would overflow.

# Only containers that hold their own sound: a playlist would open other files or the network.
CONTAINERS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,eac3,flac,flv,matroska,mov,mp3,mpc,mpc8,mpeg,"
    "mpegts,mxf,nistsphere,ogg,rm,shn,tta,voc,w64,wav,wv"
)

# Having freed so large an array, glibc keeps the memory of each block for the next. Otherwise it
# hands it back every time, and a fifth of the decoding goes in page faults.
np.empty(30 << 20, np.uint8)


class Block(NamedTuple):
    """Samples (channels, time) as stored. Rate and channels may differ from the last block's."""

    samples: np.ndarray
    rate: int


@dataclass(frozen=True)
class Header:
    """What a file says of itself. `duration` is 0 where it doesn't say."""

    rate: int
    channels: int
    duration: float


def read_header(path: Path) -> Header:
    with naming(path), _opened(_address(path)) as stream:
        return _header(stream)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name in front of what is wrong with it."""
    try:
        yield
    except AudioError as error:
        raise AudioError(f"{path}: {error}") from None


def read_blocks(path: Path) -> Generator[Block]:
    """Decode the first sound track, and raise if it is damaged or breaks off."""
    import av

    whole, seconds = _address(path), 0.0
    # FFmpeg stops where a chained Ogg file changes its format, so each link is opened alone.
    links = [f"subfile,,start,{a},end,{b},,:{whole}" for a, b in ogg_links(path)]
    for address in links if len(links) > 1 else [whole]:
        with _opened(address) as stream:
            began, lag = seconds, 0.0
            try:
                for frames in _runs(stream):
                    block = Block(_samples(frames), frames[0].sample_rate)
                    seconds += block.samples.shape[1] / block.rate
                    lag = lag_behind(stream, frames[-1], seconds - began)
                    yield block
            except (av.FFmpegError, EOFError):
                raise AudioError(f"the audio is damaged or breaks off at {seconds:.1f} s") from None
            if is_cut_short(path, stream, seconds - began + lag):
                raise AudioError(f"the audio breaks off at {seconds:.1f} s")
    if not seconds:
        raise AudioError("the file holds no samples")


def array_blocks(samples: ArrayLike, rate: int) -> Iterator[Block]:
    """Blocks of a mono array, or of a two-dimensional one whose shorter axis is the channels."""
    array = np.asarray(samples)
    if array.ndim not in (1, 2) or array.dtype.kind not in "iuf" or not array.size:
        raise AudioError("samples must be a non-empty array of numbers with 1 or 2 dimensions")
    array = np.atleast_2d(array)
    if array.shape[0] > array.shape[1]:
        array = array.T
    check_audio(rate, len(array), array.shape[1] / max(rate, 1))
    for start in range(0, array.shape[1], BLOCK):
        yield Block(array[:, start : start + BLOCK], rate)


def as_floats(stored: np.ndarray) -> Samples:
    """A copy with full scale at 1, and zeros for NaN and infinity."""
    with np.errstate(over="ignore", invalid="ignore"):
        samples = stored.astype(np.float32, order="C")
    if stored.dtype.kind != "f":
        samples *= 2.0 ** (1 - 8 * stored.itemsize)
        if stored.dtype.kind == "u":
            samples -= 1
    elif not -LOUDEST < samples.min() <= samples.max() < LOUDEST:
        samples[~(np.abs(samples) < LOUDEST)] = 0
    return samples


def _address(path: Path) -> str:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise AudioError("not a file")
        with path.open("rb") as file:
            if not file.read(1):
                raise AudioError("the file is empty")
    except OSError as error:
        raise AudioError(error.strerror) from None
    return f"file:{path.absolute()}"


@contextmanager
def _opened(address: str) -> Iterator["AudioStream"]:
    import av

    options = {"protocol_whitelist": "file,subfile", "format_whitelist": CONTAINERS}
    unreadable = AudioError("not an audio file, or one that is damaged or incomplete")
    try:
        container = av.open(address, container_options=options, metadata_errors="replace")
    except av.FFmpegError:
        raise unreadable from None
    with container:
        if not container.streams.audio or container.streams.audio[0].codec_context is None:
            raise AudioError("the file has no sound track that can be decoded")
        stream = container.streams.audio[0]
        header = _header(stream)
        if not header.rate:
            raise unreadable
        check_audio(header.rate, header.channels, header.duration)
        yield stream


def _header(stream: "AudioStream") -> Header:
    if stream.duration and stream.time_base:
        duration = float(stream.duration * stream.time_base)
    else:
        duration = (stream.container.duration or 0) / 1e6  # type: ignore[attr-defined]
    return Header(stream.sample_rate, stream.channels, duration)


def _frames(stream: "AudioStream") -> Iterator["AudioFrame"]:
    import av

    for packet in stream.container.demux(stream):  # type: ignore[attr-defined]
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            # Tags and padding lie between and after MP3 frames, and lack a frame's first byte.
            if stream.container.format.name != "mp3" or bytes(packet).startswith(b"\xff"):
                raise


def _runs(stream: "AudioStream") -> Iterator[list["AudioFrame"]]:
    """Frames of one shape, a block's worth at a time: converting each alone is slow."""
    run: list[AudioFrame] = []
    shape, size = None, 0
    for frame in _frames(stream):
        this = (frame.sample_rate, frame.layout.nb_channels, frame.format.name)
        if run and (this != shape or size >= BLOCK):
            yield run
            run, size = [], 0
        run.append(frame)
        shape, size = this, size + frame.samples
    if run:
        yield run


def _samples(frames: list["AudioFrame"]) -> np.ndarray:
    form, channels = frames[0].format, frames[0].layout.nb_channels
    kind = np.dtype({"u": "u", "s": "i"}.get(form.name[0], "f") + str(form.bytes))
    width = form.bytes * (1 if form.is_planar else channels)
    parts = ([memoryview(plane)[: f.samples * width] for plane in f.planes] for f in frames)
    flat = np.frombuffer(b"".join(chain.from_iterable(zip(*parts, strict=True))), kind)
    return flat.reshape(channels, -1) if form.is_planar else flat.reshape(-1, channels).T
