"""What the extractors read: a few seconds at a time of samples, and of their spectra."""

from collections.abc import Collection, Generator, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from vampbic.audio.blocks import Block
from vampbic.audio.signal import Signal
from vampbic.features.spectra import Spectrogram, Transform

Inputs = Collection[Transform | None]  # None stands for the samples themselves.


class Chunk(NamedTuple):
    """The rest is the `Signal`'s so far, so the last chunk has it for the whole recording."""

    data: Mapping[Transform | None, np.ndarray]
    start: float
    stop: float
    duration: float
    sample_rate: int


def chunks_of(blocks: Iterable[Block], channel: int, inputs: Inputs) -> Generator[Chunk]:
    """Each transform is computed once, however many extractors read it."""
    signal = Signal(blocks, channel)
    spectrograms = {transform: Spectrogram(transform) for transform in inputs if transform}

    def chunk(data: Mapping[Transform | None, np.ndarray]) -> Chunk:
        wanted = {key: own for key, own in data.items() if key in inputs and own.size}
        return Chunk(wanted, signal.start, signal.stop, signal.duration, signal.first_rate)

    for samples in signal:
        yield chunk(
            {None: samples} | {key: each.push(samples) for key, each in spectrograms.items()}
        )
    yield chunk({key: each.finish() for key, each in spectrograms.items()})
