"""Clips that are cut to the sample, and written by libsndfile."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soundfile
import soxr

from vampbic.audio.blocks import Block, as_floats, timed
from vampbic.audio.cutting.clips import Clip, OpenClips
from vampbic.audio.tracks import Header
from vampbic.errors import AudioError, OutputError

EXACT = ("PCM_", "FLOAT", "DOUBLE", "ULAW", "ALAW")  # Decoding and encoding these changes nothing.
LARGEST_WAV = 2**32 - 2**20  # Bytes.
TAG_NAMES = {"track": "tracknumber"}
MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)


@dataclass(frozen=True)
class Encoding:
    """In libsndfile's terms."""

    suffix: str
    format: str
    subtype: str
    endian: str = "FILE"

    @classmethod
    def own(cls, audio: Path) -> "Encoding | None":
        """A file's own, if clips can be exact copies in it."""
        try:
            with audio.open("rb") as file:
                found = soundfile.info(file)
        except soundfile.SoundFileError:
            return None
        encoding = cls(
            audio.suffix or f".{found.format.lower()}", found.format, found.subtype, found.endian
        )
        return encoding if found.subtype.startswith(EXACT) else None

    @classmethod
    def named(cls, name: str, header: Header) -> "Encoding":
        """wav, flac, mp3 or ogg, at the recording's depth as far as the format has it."""
        subtype = {"flt": "FLOAT", "dbl": "DOUBLE"}.get(header.sample_type, f"PCM_{header.bits}")
        subtype = subtype if header.is_lossless else "PCM_16"
        return {
            "wav": cls(".wav", "WAV", subtype),
            "flac": cls(".flac", "FLAC", subtype if subtype == "PCM_16" else "PCM_24"),
            "mp3": cls(".mp3", "MP3", "MPEG_LAYER_III"),
            "ogg": cls(".ogg", "OGG", "VORBIS"),
        }[name]


class _File(soundfile.SoundFile):  # type: ignore[misc]
    def flush(self) -> None:
        """Waiting for the disk at each close would double the time, and a clip can be cut again."""


class SampleWriter:
    """One clip, with the rate and the channels that the recording has where it starts."""

    def __init__(self, encoding: Encoding, first: Block, duration: float, clip: Clip) -> None:
        rate, channels, form = first.rate, len(first.samples), encoding.format
        self.shape = rate, channels
        if form == "MP3" and rate not in MP3_RATES:
            rate = 44100 if rate % 11025 == 0 else 48000
        self.resampler = rate != first.rate and soxr.ResampleStream(first.rate, rate, channels)
        seconds = min(clip.end, duration or clip.end) - clip.start
        if (
            form in ("WAV", "WAVEX")
            and seconds * first.samples.nbytes / first.duration > LARGEST_WAV
        ):
            form = "RF64"
        self.file = _File(clip.path, "w", rate, channels, encoding.subtype, encoding.endian, form)
        for name, text in clip.tags.items():
            try:
                setattr(self.file, TAG_NAMES.get(name, name), text)
            except soundfile.SoundFileError:
                break  # The format has no tags.

    def write(self, block: Block) -> None:
        if (block.rate, len(block.samples)) != self.shape:
            raise AudioError("its rate or channels change within a clip; put a boundary there")
        samples = block.samples
        if self.resampler:
            self.file.write(
                self.resampler.resample_chunk(np.ascontiguousarray(as_floats(samples).T))
            )
        elif samples.dtype == np.uint8:
            self.file.write((samples.T.astype(np.int16) - 128) << 8)
        else:
            self.file.write(samples.T)

    def close(self) -> None:
        with self.file:
            if self.resampler:
                nothing = np.zeros((0, self.file.channels), np.float32)
                self.file.write(self.resampler.resample_chunk(nothing, last=True))


def cut_samples(
    blocks: Iterable[Block], clips: Sequence[Clip], encoding: Encoding, duration: float
) -> None:
    """`duration` is what the recording states."""
    try:
        with OpenClips[SampleWriter](clips) as open_clips:
            for time, block in timed(blocks):
                end = time + block.duration
                opener = partial(SampleWriter, encoding, block, duration)
                for clip, writer in open_clips.reaching(end, opener):
                    part = block.between(clip.start - time, clip.end - time)
                    if part.samples.size:
                        writer.write(part)
                open_clips.close_until(end)
                if open_clips.are_done:
                    return
    except soundfile.LibsndfileError as error:
        raise OutputError(
            f"can't write its clips as {encoding.suffix}: {error.error_string}"
        ) from None
