"""What FFmpeg doesn't tell about a file: whether its header is right, and where Ogg is chained."""

import re
from itertools import pairwise
from pathlib import Path

import av
from av.audio.stream import AudioStream
from av.container import InputContainer

from vampbic.audio.clocks import TAG

SLACK = 0.5  # Seconds by which codec padding and rounding may set a stated length off.
LARGEST_PAGE = 27 + 255 + 255 * 255
LAST_PAGE = 4  # The flag with which an Ogg stream ends.
BROADCAST_PACKET = 188  # Bytes.
CHUNKED = ("wav", "w64", "aiff", "caf", "au")  # A header, then samples of a stated size.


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


def is_cut_short(path: Path) -> bool:
    """Whether bytes are missing from a format whose duration FFmpeg takes from what it finds."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8192)
        file.seek(max(0, size - LARGEST_PAGE))
        tail = file.read()
    if head.startswith(b"OggS"):
        page = tail[tail.rfind(b"OggS\0") :]
        return len(page) <= 27 or _page_size(page) > len(page) or not page[5] & LAST_PAGE
    if head[::BROADCAST_PACKET][:8] == b"G" * 8:  # Each starts with that byte.
        return size % BROADCAST_PACKET > 0
    return _stated_size(head) > size + 1024


def stated_duration(container: InputContainer, stream: AudioStream) -> float:
    """0 unless the file states it: FFmpeg guesses the others' from the bit rate."""
    name = container.format.name.split(",")[0]
    if name == "matroska":  # It states where a track ends, not how long it is.
        start = max(0, container.start_time or 0) / av.time_base
        if clock := re.fullmatch(r"(\d+):(\d+):([\d.]+)", stream.metadata.get("DURATION", "")):
            return int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3]) - start
        alone = len(container.streams) == 1
        return (container.duration or 0) / av.time_base - start if alone else 0.0
    if name == "asf" and len(container.streams) == 1:
        return float((stream.duration or 0) * (stream.time_base or 0))
    # An MP3's encoder delay comes from the same tag as its frame count.
    if name in ("flac", "aiff", "mov", "wav", "wv", "ape", "avi") or (
        name == "mp3" and stream.start_time
    ):
        return float((stream.duration or 0) * (stream.time_base or 0))
    return 0.0


def has_samples_after(path: Path, end: int) -> bool:
    """Whether more samples follow the byte at which the header says that they end.

    A recorder that loses power leaves such a header. Otherwise a chunk or a tag follows.
    """
    left = path.stat().st_size - end
    with path.open("rb") as file:
        file.seek(end)
        following = file.read(40).lstrip(b"\0")  # Chunks are padded to 2 or 8 bytes.
    if left < 1024 or TAG.match(following):
        return False
    sizes = (  # As WAV, as AIFF and CAF, and as Wave64 would state them.
        int.from_bytes(following[4:8], "little"),
        int.from_bytes(following[4:8], "big"),
        int.from_bytes(following[16:24], "little"),
    )
    return not (re.match(rb"[A-Za-z_(][ -~]{3}", following) and min(sizes) <= left)


def _page_size(page: bytes) -> int:
    return 27 + page[26] + sum(page[27 : 27 + page[26]])


def _stated_size(head: bytes) -> int:
    if head.startswith(b"RIFF"):
        data = re.search(rb"data(.{4})", head, re.DOTALL)
        size = max(
            int.from_bytes(field, "little") for field in (head[4:8], data[1] if data else b"")
        )
        # Programs that write to a pipe put nearly 2 or 4 GiB for "unknown".
        return 0 if min(abs(size - 2**31), 2**32 - size) < 8192 else size
    if head.startswith(b"RF64"):
        return int.from_bytes(head[28:36], "little", signed=True)
    if head.startswith(b"riff"):
        size = int.from_bytes(head[16:24], "little", signed=True)
        return size if size < 2**62 else 0
    if head.startswith(b".snd"):
        return int.from_bytes(head[8:12], "big", signed=True)
    if head.startswith(b"caff") and (data := re.search(rb"data(\0\0.{6})", head, re.DOTALL)):
        return int.from_bytes(data[1], "big")
    return 0
