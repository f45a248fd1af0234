"""Clips of lossy audio, whose packets are copied so that nothing is encoded again."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import av

from vampbic.audio.cutting.clips import Clip, OpenClips
from vampbic.audio.timeline import Listener, Played
from vampbic.audio.tracks import Header
from vampbic.errors import AudioError, OutputError


class Container(NamedTuple):
    suffix: str
    muxer: str


BY_CODEC = {
    "mp3": Container(".mp3", "mp3"),
    "mp2": Container(".mp2", "mp2"),
    "aac": Container(".m4a", "ipod"),
    "ac3": Container(".ac3", "ac3"),
    "eac3": Container(".eac3", "eac3"),
    "vorbis": Container(".ogg", "ogg"),
    "opus": Container(".opus", "opus"),
    "speex": Container(".spx", "spx"),
    "amr_nb": Container(".amr", "amr"),
    "wmav1": Container(".wma", "asf"),
    "wmav2": Container(".wma", "asf"),
}
OWN = {".aac": "adts", ".wav": "wav", ".mka": "matroska"}  # These hold more than one codec.
ANY = Container(".mka", "matroska")
LEAD_IN = 1  # Packets. A decoder needs the one before the first that it is to play whole.


def container_for(audio: Path, header: Header) -> Container:
    """The codec's usual one, which is also where a video's sound goes."""
    if (suffix := audio.suffix.lower()) in OWN:
        return Container(suffix, OWN[suffix])
    return BY_CODEC.get(header.codec, ANY)


class PacketWriter:
    """One clip. Its lead-in has negative times, which the containers that can will skip."""

    def __init__(
        self, container: Container, lead_in: Sequence[Played], first: Played, clip: Clip
    ) -> None:
        self.source, self.clip, self.reached = first.stream, clip, -(2**31)
        self.rate = first.stream.codec_context.sample_rate
        options = {"fflags": "+bitexact"} | (
            {"write_id3v2": "1"} if container.muxer == "adts" else {}
        )
        address = f"file:{os.fspath(clip.path)}"
        self.file = av.open(address, "w", container.muxer, container_options=options)
        self.stream = self.file.add_stream_from_template(first.stream, opaque=True)
        self.stream.time_base = Fraction(1, self.rate)
        self.file.metadata.update(clip.tags)
        for played in lead_in:
            if played.stream is self.source:
                self.write(played)

    def write(self, played: Played) -> None:
        if played.stream is not self.source:
            raise AudioError("a clip spans two of its chained streams; put a boundary there")
        packet = av.Packet(bytes(played.packet))
        length = played.end - played.start
        if not played.start:  # The decoder left out the encoder's delay.
            length = max(length, float((played.packet.duration or 0) * played.packet.time_base))
        start = round((played.end - length - self.clip.start) * self.rate)
        packet.pts = packet.dts = self.reached = max(start, self.reached + 1)
        packet.duration, packet.time_base = round(length * self.rate), Fraction(1, self.rate)
        packet.stream, packet.is_keyframe = self.stream, True
        self.file.mux(packet)

    def close(self) -> None:
        self.file.close()


def copy_packets(
    play: Callable[[Listener], Iterable[object]],
    clips: Sequence[Clip],
    container: Container,
) -> None:
    """`play(listener)` decodes the recording as it is iterated, and tells of each packet.

    Only decoding says where a packet lies on a player's timeline, which is that of the labels.
    """
    recent: deque[Played] = deque(maxlen=LEAD_IN)

    def copy(played: Played) -> None:
        middle = (played.start + played.end) / 2
        open_clips.close_until(middle)
        for _, writer in open_clips.reaching(
            middle, partial(PacketWriter, container, recent, played)
        ):
            writer.write(played)
        recent.append(played)

    try:
        with OpenClips[PacketWriter](clips) as open_clips:
            for _ in play(copy):
                if open_clips.are_done:
                    return
    except (av.FFmpegError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise OutputError(f"can't copy its sound into {container.suffix} clips: {reason}") from None
