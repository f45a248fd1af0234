"""What the extractors read: a few seconds at a time of samples, or of prepared spectra."""

from collections.abc import Collection, Generator, Iterable, Mapping
from typing import NamedTuple

from vampbic.audio.blocks import Block
from vampbic.audio.signal import Signal
from vampbic.base.arrays import Frames, Samples
from vampbic.features.spectra import Input, Spectrogram, Transform

Inputs = Collection[Input | None]  # None stands for the samples themselves.


class Chunk(NamedTuple):
    """`data` has None for an input with nothing new.

    The rest is the `Signal`'s so far, so the last chunk has it for the whole recording.
    """

    data: Mapping[Input | None, object]
    start: float
    stop: float
    duration: float
    sample_rate: int


def chunks_of(blocks: Iterable[Block], channel: int, inputs: Inputs) -> Generator[Chunk]:
    signal = Signal(blocks, channel)
    spectrograms = {each.transform: Spectrogram(each.transform) for each in inputs if each}
    preparations = {each: each.preparation(each.transform) for each in inputs if each}

    def chunk(samples: Samples | None, spectra: Mapping[Transform, Frames]) -> Chunk:
        data: dict[Input | None, object] = {None: samples} if None in inputs else {}
        for each, preparation in preparations.items():
            data[each] = preparation.push(spectra[each.transform], last=samples is None)
        return Chunk(data, signal.start, signal.stop, signal.duration, signal.first_rate)

    for samples in signal:
        yield chunk(samples, {key: each.push(samples) for key, each in spectrograms.items()})
    yield chunk(None, {key: each.finish() for key, each in spectrograms.items()})
