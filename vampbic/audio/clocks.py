"""How much time is missing before a packet, by its timestamp or by its place in the file."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, BinaryIO, Protocol

import av
from av.audio.stream import AudioStream
from av.container import InputContainer

from vampbic.base.limits import LONGEST

Packet = Any  # av.Packet, which is generic in only some versions.

JITTER = 0.1  # Seconds by which an intact file's timestamps may be off.
RESTART = 1.0  # Seconds. A longer step back is a new start, not an overlap.
SPLICE = 60.0  # Seconds. A longer step ahead in a broadcast, over no picture, is a new start too.
LARGEST_FRAME = 2048  # Bytes of MP3, past which a packet has junk in it.
LONGEST_JUNK = 1 << 26  # Bytes.
BARE_FRAMES = ("mp3", "aac", "ac3", "eac3", "loas")  # Formats with no timestamps of their own.
BROADCASTS = ("mpegts", "mpeg")
TAG = re.compile(rb"ID3|TAG|APETAGEX|LYRICSBEGIN")


class Clock(Protocol):
    """Is shown each packet that decodes, in order. `position` is the time played so far."""

    def lag(
        self, packet: Packet, time: float | None, position: float, ahead: Sequence[Packet]
    ) -> float:
        """Seconds missing before the packet, or a negative number if it has been played already.

        `time` is its first frame's timestamp, and `ahead` holds the packets that follow.
        """

    def lag_at_end(self, damaged: Packet | None, position: float) -> float | None:
        """Seconds lost at the end, or None if it is whole. `damaged` is a last, failed packet."""


def clock_for(file: BinaryIO, container: InputContainer, stream: AudioStream) -> Clock:
    if container.format.name in BARE_FRAMES:
        return ByteClock(file, stream.codec_context.bit_rate or 0)
    # Codec delay makes a start negative, and players leave that part out.
    origin = max(0, container.start_time or 0) / av.time_base
    return TimestampClock(origin, container.format.name in BROADCASTS)


class TimestampClock:
    """Follows the container's timestamps, where `origin` is the one that a player shows as 0."""

    def __init__(self, origin: float, broadcast: bool) -> None:
        self.origin, self.broadcast = origin, broadcast
        self.last_byte = 0

    def lag(
        self, packet: Packet, time: float | None, position: float, ahead: Sequence[Packet]
    ) -> float:
        last_byte, self.last_byte = self.last_byte, packet.pos or self.last_byte
        lag = 0.0 if time is None else time - self.origin - position
        if lag > JITTER and (position + lag > LONGEST or _goes_back(packet, ahead)):
            return 0.0  # The timestamp itself is damaged.
        if lag < -RESTART or self._is_splice(lag, position, last_byte):
            self.origin += lag
            return 0.0
        return lag

    def lag_at_end(self, damaged: Packet | None, position: float) -> float | None:
        if damaged is None:
            return None
        lag = float((damaged.pts or 0) * (damaged.time_base or 0)) - self.origin - position
        return lag if 0 < lag < LONGEST - position else 0.0

    def _is_splice(self, lag: float, position: float, last_byte: int) -> bool:
        """Whether too few bytes lie in a long gap for a picture to have run on through it."""
        if not self.broadcast or lag <= SPLICE or not position:
            return False
        return (self.last_byte - last_byte) / lag < last_byte / position / 10


def _goes_back(packet: Packet, ahead: Sequence[Packet]) -> bool:
    return packet.pts is not None and any(p.pts is not None and p.pts < packet.pts for p in ahead)


class ByteClock:
    """Gives bytes that don't decode the time that so many bytes usually last.

    That is exact at a constant bit rate. FFmpeg only counts frames, and would close the gap.
    """

    def __init__(self, file: BinaryIO, bit_rate: int) -> None:
        self.file, self.bit_rate = file, bit_rate
        self.sizes: Counter[int] = Counter()  # Of the packets so far.
        self.played_bytes = self.last_size = 0
        self.sync_byte = b""

    def lag(
        self, packet: Packet, time: float | None, position: float, ahead: Sequence[Packet]
    ) -> float:
        data = bytes(packet)
        if not self.sizes:
            self.file.seek(packet.pos or 0)
            self.sync_byte = data[:1]
        following = self.file.read(len(data))
        lost = 0 if following == data else self._skip_to(data, self.file.tell() - len(following))
        if len(data) > LARGEST_FRAME and self.sizes:
            usual_size = self.played_bytes // self.sizes.total()
            lost += len(data) - usual_size if len(data) > 3 * usual_size else 0
        is_tag = lost > 0 and bool(TAG.match(following))  # Files that were joined keep theirs.
        seconds_each = position / self.played_bytes if position else 8 / (self.bit_rate or 128_000)
        self.played_bytes += len(data) + (0 if is_tag else lost)
        self.sizes[len(data)] += 1
        self.last_size = len(data)
        return 0.0 if is_tag else lost * seconds_each

    def lag_at_end(self, damaged: Packet | None, position: float) -> float | None:
        if damaged is not None:  # Tags and padding lack the byte with which every frame starts.
            return 0.0 if self.file.read(1) == self.sync_byte else None
        # A decoder may conceal that its last frame is cut, which shows at a constant bit rate.
        others = self.sizes - Counter([self.last_size])
        steady = others.total() > 10 and max(others) - min(others) <= 2
        return 0.0 if steady and self.last_size < min(others) - 2 else None

    def _skip_to(self, data: bytes, start: int) -> int:
        """Move past the packet, and give the bytes before it. FFmpeg's own count omits them."""
        for reach in (1 << 16, LONGEST_JUNK):
            self.file.seek(start)
            if (skipped := self.file.read(reach).find(data)) >= 0:
                self.file.seek(start + skipped + len(data))
                return skipped
        self.file.seek(start)
        return 0
