"""Cutting clips from a recording in one pass, by its samples or by copying its packets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vampbic.audio.blocks import Block, reported
from vampbic.audio.cutting.clips import Clip
from vampbic.audio.cutting.packets import Container, container_for, copy_packets
from vampbic.audio.cutting.samples import Encoding, cut_samples
from vampbic.audio.decoding import Warn, read_blocks
from vampbic.audio.timeline import Listener
from vampbic.audio.tracks import Header, read_header
from vampbic.errors import naming


@dataclass(frozen=True)
class Cutter:
    """A recording, and the format that its clips will have."""

    audio: Path
    track: int
    header: Header
    format: Encoding | Container

    @classmethod
    def of(cls, audio: Path, track: int, encode: str | None) -> "Cutter":
        """Other lossless audio, such as ALAC or a video's PCM, goes exactly into FLAC or WAV."""
        header = read_header(audio, track)
        if encode:
            return cls(audio, track, header, Encoding.named(encode, header))
        if not header.is_lossless:
            return cls(audio, track, header, container_for(audio, header))
        fits_flac = not header.codec.startswith("pcm_") and header.bits <= 24
        other = Encoding.named("flac" if fits_flac else "wav", header)
        return cls(audio, track, header, Encoding.own(audio) or other)

    def cut(
        self, clips: Sequence[Clip], warn: Warn, progress: Callable[[float], None] | None
    ) -> None:
        """A clip that starts after the audio has ended gets no file."""
        seconds = min(self.header.duration, max((clip.end for clip in clips), default=0))

        def play(listener: Listener | None = None) -> Iterator[Block]:
            return reported(read_blocks(self.audio, self.track, warn, listener), seconds, progress)

        with naming(self.audio):
            if isinstance(self.format, Container):
                copy_packets(play, clips, self.format)
            else:
                cut_samples(play(), clips, self.format, self.header.duration)
