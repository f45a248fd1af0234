"""What FFmpeg doesn't tell about a file: whether it is whole, and where Ogg streams are chained."""

import re
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from av import AudioFrame
    from av.audio.stream import AudioStream
    from av.container import InputContainer

SLACK = 0.5  # Seconds by which codec padding and rounding may set a stated length off.
LARGEST_PAGE = 27 + 255 + 255 * 255


def ogg_links(path: Path) -> list[tuple[int, int]]:
    """The byte ranges of an Ogg file's streams, end to end. Other files have none."""
    starts, position, opening = [], 0, False
    with path.open("rb") as file:
        while (page := file.read(27 + 255)).startswith(b"OggS") and len(page) > 27:
            first_page = bool(page[5] & 2)
            if first_page and not opening:  # First pages in a row are tracks of one link.
                starts.append(position)
            opening, position = first_page, file.seek(position + _page_size(page))
    return list(pairwise([*starts, path.stat().st_size]))


def is_cut_short(path: Path, stream: "AudioStream", decoded: float) -> bool:
    """Whether the file promises more than it holds. FFmpeg just ends early."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8192)
        file.seek(max(0, size - LARGEST_PAGE))
        tail = file.read()
    if head.startswith(b"OggS"):
        page = tail[tail.rfind(b"OggS\0") :]
        return len(page) <= 27 or _page_size(page) > len(page)
    return _stated_size(head) > size + 1024 or _stated_duration(stream) > decoded + SLACK


def lag_behind(stream: "AudioStream", frame: "AudioFrame", decoded: float) -> float:
    """Seconds by which the samples up to a frame's end fall short of its timestamp.

    A video may have such gaps. In FLAC and Ogg they are damage that FFmpeg skips in silence, which
    would make every later time wrong, so that raises EOFError.
    """
    origin = float((stream.start_time or 0) * (stream.time_base or 0))
    lag = max(0.0, (frame.time or 0) - origin + frame.samples / frame.sample_rate - decoded)
    if lag > SLACK / 2 and stream.container.format.name in ("flac", "ogg"):
        raise EOFError
    return lag


def _page_size(page: bytes) -> int:
    return 27 + page[26] + sum(page[27 : 27 + page[26]])


def _stated_size(head: bytes) -> int:
    """For the formats whose duration FFmpeg takes from the size of the file as it finds it."""
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        # Programs that write to a pipe put nearly 2 or 4 GiB for "unknown".
        return 0 if min(abs(size - 2**31), 2**32 - size) < 8192 else size
    if head.startswith(b"riff"):
        return int.from_bytes(head[16:24], "little", signed=True)
    if head.startswith(b"caff") and (data := re.search(rb"data(\0\0.{6})", head, re.DOTALL)):
        return int.from_bytes(data[1], "big")
    return 0


def _stated_duration(stream: "AudioStream") -> float:
    """0 unless the file states it: FFmpeg guesses the others' from the bit rate."""
    container = cast("InputContainer", stream.container)
    name = container.format.name.split(",")[0]
    if name == "matroska":
        if clock := re.fullmatch(r"(\d+):(\d+):([\d.]+)", stream.metadata.get("DURATION", "")):
            return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])
        alone = len(container.streams) == 1
        return (container.duration or 0) / 1e6 if alone else 0.0
    # An MP3's encoder delay comes from the same tag as its frame count.
    if name in ("flac", "aiff", "mov", "wav", "wv", "ape") or (name == "mp3" and stream.start_time):
        return float((stream.duration or 0) * (stream.time_base or 0))
    return 0.0
