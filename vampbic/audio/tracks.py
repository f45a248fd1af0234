"""Opening a file with FFmpeg, and choosing which of its sound tracks to hear."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
from av.audio.codeccontext import AudioCodecContext
from av.audio.stream import AudioStream
from av.container import InputContainer

from vampbic.base.limits import LONGEST, check_audio
from vampbic.errors import AudioError, naming

# These hold no sound of their own, and would open other files or the network.
PLAYLISTS = {"concat", "dash", "hls", "imf", "lavfi", "rtp", "rtsp", "sap", "sdp", "vobsub"}
_CONTAINERS = [
    name
    for name in sorted(av.formats_available - PLAYLISTS)
    if not name.startswith("image2") and not name.endswith(("_pipe", "tty"))  # Pictures and text.
]
_WHITELISTS = {"protocol_whitelist": "file,subfile", "format_whitelist": ",".join(_CONTAINERS)}
# WAV's usual small packets are slow, and so is probing many large ones.
_FOR_WAV = {"max_size": "262144", "max_probe_packets": "1"}
_WAV = re.compile(rb"(RIFF|RF64|BW64)....WAVE", re.DOTALL)
_OPTIONS: dict[str, Any] = {}
if int(av.__version__.split(".")[0]) < 19:  # Until then, a tag that wasn't UTF-8 was an error.
    _OPTIONS["metadata_errors"] = "replace"
UNREADABLE = "not an audio file, or one that is damaged or incomplete"


@dataclass(frozen=True)
class Header:
    """What a file says of itself. `duration` is 0 where it doesn't say, and may be wrong."""

    rate: int
    channels: int
    duration: float
    codec: str
    is_lossless: bool
    sample_type: str  # As it is decoded, in FFmpeg's terms: u8, s16, s32, flt or dbl.
    bits: int  # 16, 24 or 32: enough to hold each sample of lossless audio.
    tags: dict[str, str]


def read_header(path: Path, track: int = 0) -> Header:
    """The header of the track that would be heard. Audio past a limit is refused here."""
    with naming(path), open_container(path) as container:
        streams = choose_tracks(container, track)
        duration = (container.duration or 0) / av.time_base
        if duration > LONGEST and not _reaches_the_limit(container, streams[0]):
            duration = 0.0
        decoder, tags = streams[0].codec_context, container.metadata | streams[0].metadata
        header = Header(
            decoder.sample_rate,
            sum(s.codec_context.channels for s in streams),
            duration,
            decoder.codec.canonical_name,
            decoder.codec.lossless or decoder.name.startswith("pcm_"),
            decoder.format.packed.name if decoder.format else "",
            _bits(decoder),
            {name.lower(): text for name, text in tags.items()},
        )
        check_audio(header.rate, header.channels, header.duration)
        return header


def _bits(decoder: AudioCodecContext) -> int:
    """FFmpeg decodes both 24 and 32 bits to 32, so those go by the codec."""
    if not decoder.format or decoder.format.bits <= 16:
        return 16
    extra = decoder.extradata or b""
    if decoder.name == "flac" and len(extra) > 13:
        return 24 if (int.from_bytes(extra[12:14]) >> 4 & 31) < 24 else 32
    if decoder.name == "alac" and len(extra) > 17:
        return 24 if extra[17] <= 24 else 32
    is_wide = decoder.format.name[0] != "s" or "32" in decoder.name or decoder.name == "wavpack"
    return 32 if is_wide else 24


def first_bytes(path: Path) -> bytes:
    """Raises unless it is a file that has any."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise AudioError("not a file")
        with path.open("rb") as file:
            head = file.read(12)
    except OSError as error:
        raise AudioError(error.strerror) from None
    if not head:
        raise AudioError("the file is empty")
    return head


@contextmanager
def open_container(path: Path, part: tuple[int, int] | None = None) -> Iterator[InputContainer]:
    """A file, or a range of its bytes."""
    options = _WHITELISTS | (_FOR_WAV if _WAV.match(first_bytes(path)) else {})
    address = f"file:{os.fspath(path.absolute())}"  # So that FFmpeg can't take it for a URL.
    if part:
        address = f"subfile,,start,{part[0]},end,{part[1]},,:{address}"
    try:
        container = av.open(address, "r", container_options=options, **_OPTIONS)
    except av.FFmpegError:
        raise AudioError(UNREADABLE) from None
    with container:
        yield container


def choose_tracks(container: InputContainer, track: int) -> list[AudioStream]:
    """Sound track number `track`, counted from 1, or for 0 the one that a player would play.

    MXF stores each channel as a mono track, so there that may be several.
    """
    tracks = list(container.streams.audio)
    if track > len(tracks):
        raise AudioError(f"no sound track {track}: the file has {len(tracks)}")
    candidates = tracks[track - 1 : track] if track else tracks
    decodable = [stream for stream in candidates if stream.codec_context is not None]
    if not decodable:
        raise AudioError("the file has no sound track that can be decoded")
    usable = [stream for stream in decodable if stream.codec_context.sample_rate]
    if not usable:
        raise AudioError(UNREADABLE)
    chosen = next((s for s in usable if s.disposition & av.stream.Disposition.default), usable[0])
    if container.format.name == "mxf" and chosen.codec_context.channels == 1:
        return [stream for stream in usable if _shape(stream) == _shape(chosen)]
    return [chosen]


def _shape(stream: AudioStream) -> tuple[int, int]:
    return stream.codec_context.sample_rate, stream.codec_context.channels


def passed_over(container: InputContainer, heard: list[AudioStream]) -> str | None:
    """A notice of the sound tracks that aren't heard, if there are any."""
    heard_indices = {stream.index for stream in heard}
    others = [
        f"{number} ({stream.language})" if stream.language not in (None, "und") else str(number)
        for number, stream in enumerate(container.streams.audio, 1)
        if stream.index not in heard_indices
    ]
    if not others:
        return None
    return f"passed over sound track {', '.join(others)}; choose another with --track"


def _reaches_the_limit(container: InputContainer, stream: AudioStream) -> bool:
    """Whether there is sound at the longest duration allowed, or only a header that says so."""
    with suppress(av.FFmpegError):
        container.seek(int(LONGEST * av.time_base))
        for packet in container.demux(stream):
            return float((packet.pts or 0) * (packet.time_base or 0)) > 0.99 * LONGEST
    return False
