"""One track's packets as blocks on a player's timeline, with silence where sound is missing."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import av
import numpy as np
from av import AudioFrame
from av.audio.plane import AudioPlane
from av.audio.stream import AudioStream

from vampbic.audio.blocks import BLOCK_SIZE, Block, silent_blocks
from vampbic.audio.clocks import JITTER, Clock, Packet

LOOKAHEAD = 32  # Packets that can show a timestamp to be wrong.
FINEST = 0.005  # Seconds: the least gap that is filled after a damaged packet.

# Having freed so large an array, glibc keeps the memory of each block for the next. Otherwise it
# hands it back every time, and a fifth of the decoding goes in page faults.
np.empty(8 << 20, np.uint8)


class Played(NamedTuple):
    """A packet that was decoded, and the seconds of the file that it filled."""

    packet: Packet
    stream: AudioStream
    start: float
    end: float


Listener = Callable[[Played], None]


class Timeline:
    """Decodes a track. Warnings count time from `start`, where it begins in its file."""

    def __init__(
        self,
        stream: AudioStream,
        clock: Clock,
        start: float,
        warn: Callable[[str], None],
        listener: Listener | None,
    ) -> None:
        self.stream, self.clock, self.start, self.warn = stream, clock, start, warn
        self.codec, self.listener = stream.codec_context, listener
        self.position = 0.0  # Seconds played, silence included.
        self.broke_off = False

    def blocks(self, packets: Iterable[Packet]) -> Iterator[Block]:
        """Frames of one shape are joined, a block's worth at a time: each alone is slow."""
        run: list[AudioFrame] = []
        run_shape, size = None, 0
        for silence, frame in self._frames(packets):
            shape = frame and (frame.sample_rate, frame.layout.nb_channels, frame.format.name)
            if run and (silence or shape != run_shape or size >= BLOCK_SIZE):
                yield _joined(run)
                run, size = [], 0
            if silence:
                rate, channels = shape[:2] if shape else (self.codec.rate, self.codec.channels)
                yield from silent_blocks(round(silence * rate), channels, rate)
            if frame:
                run.append(frame)
                run_shape, size = shape, size + frame.samples
        if run:
            yield _joined(run)

    def _frames(self, packets: Iterable[Packet]) -> Iterator[tuple[float, AudioFrame | None]]:
        """Each frame, with the seconds of silence that come before it."""
        decode, damaged = self.codec.decode, None
        for packet, ahead in _looking_ahead(packets):
            try:
                frames = decode(packet)
            except av.FFmpegError:
                damaged = packet if packet.size else damaged
                continue
            lag = 0.0
            if packet.size:
                lag = self.clock.lag(packet, _time_of(frames, packet), self.position, ahead)
                if lag < -JITTER and self.position:
                    continue
                lag = self._gap(lag, damaged is not None)
                damaged = None
            start = self.start + self.position + lag
            for frame in frames:
                self.position += lag + frame.samples / frame.sample_rate
                yield lag, frame
                lag = 0.0
            if self.listener and packet.size:
                self.listener(Played(packet, self.stream, start, self.start + self.position + lag))
        if self.position:
            lost = self.clock.lag_at_end(damaged, self.position)
            self.broke_off = lost is not None
            if silence := self._gap(lost or 0.0, damaged=True):
                self.position += silence
                yield silence, None

    def _gap(self, lag: float, damaged: bool) -> float:
        """The silence that a lag calls for. Sound that merely starts late gets no warning."""
        if lag < (FINEST if damaged else JITTER):
            return 0.0
        if damaged or self.position:
            start = self.start + self.position
            self.warn(
                f"the audio is damaged or missing from {start:.2f} to {start + lag:.2f} s, "
                "which counts as silence"
            )
        return lag


def _time_of(frames: list[AudioFrame], packet: Packet) -> float | None:
    if not frames or frames[0].pts is None or packet.time_base is None:
        return None
    base = packet.time_base
    return float(frames[0].pts * base.numerator / base.denominator)


def _looking_ahead(packets: Iterable[Packet]) -> Iterator[tuple[Packet, Sequence[Packet]]]:
    ahead: deque[Packet] = deque()
    for packet in packets:
        ahead.append(packet)
        if len(ahead) > LOOKAHEAD:
            yield ahead.popleft(), ahead
    while ahead:
        yield ahead.popleft(), ahead


def _joined(frames: list[AudioFrame]) -> Block:
    form, channels = frames[0].format, frames[0].layout.nb_channels
    kind = np.dtype({"u": "u", "s": "i"}.get(form.name[0], "f") + str(form.bytes))
    width = form.bytes * (1 if form.is_planar else channels)
    # Older PyAV miscounts a frame's `planes` from eight channels on, and crashes.
    parts = [
        memoryview(AudioPlane(frame, plane))[: frame.samples * width]
        for plane in range(channels if form.is_planar else 1)
        for frame in frames
    ]
    flat = np.frombuffer(b"".join(parts), kind)
    samples = flat.reshape(channels, -1) if form.is_planar else flat.reshape(-1, channels).T
    return Block(samples, frames[0].sample_rate)
