"""Audio as it comes, turned into clean 16 kHz chunks that don't depend on the block size."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from vampbic.audio.blocks import Block, as_floats, silent_blocks, timed
from vampbic.audio.framing import Framer
from vampbic.audio.resampling import resampled
from vampbic.base.arrays import Samples
from vampbic.base.limits import check_audio
from vampbic.base.streams import RATE
from vampbic.errors import AudioError

CHUNK = 10 * RATE


class Signal:
    """Iterates over the sound between leading and trailing zeros, and notes where that lay.

    Hosts pad their last block with zeros, and a leader would move the grid of frames.
    """

    def __init__(self, blocks: Iterable[Block], channel: int = 0) -> None:
        self.blocks, self.channel = blocks, channel
        self.start = self.stop = self.duration = 0.0
        self.first_rate = 0

    def __iter__(self) -> Iterator[Samples]:
        for (rate, channels), run in groupby(self._trimmed(), lambda b: (b.rate, len(b.samples))):
            yield from _even(resampled((block.samples for block in run), rate, channels))

    def _clean(self) -> Iterator[tuple[float, Block]]:
        """Finite float blocks of the chosen channels, each with its time."""
        for time, block in timed(self.blocks):
            samples, rate = block
            check_audio(rate, len(samples), time)
            if self.channel > len(samples):
                raise AudioError(f"no channel {self.channel}: the audio has {len(samples)}")
            self.first_rate = self.first_rate or rate
            self.duration = (round(time * rate, 3) + samples.shape[1]) / rate
            chosen = samples[self.channel - 1 : self.channel] if self.channel else samples
            if chosen.size:
                yield time, Block(as_floats(chosen), rate)

    def _trimmed(self) -> Iterator[Block]:
        for time, (samples, rate) in self._clean():
            first, last = 0, samples.shape[1]
            if not (samples[:, 0].any() and samples[:, -1].any()):
                heard = np.asarray(samples.any(axis=0))
                if not heard.any():
                    continue
                first, last = int(heard.argmax()), last - int(heard[::-1].argmax())
            if not self.stop:
                self.start = self.stop = time + first / rate
            zeros = round((time - self.stop) * rate) + first
            yield from silent_blocks(zeros, len(samples), rate)
            self.stop = time + last / rate
            yield Block(samples[:, first:last], rate)


def _even(blocks: Iterable[Samples]) -> Iterator[Samples]:
    framer = Framer(CHUNK, CHUNK)
    for samples in blocks:
        yield from framer.push(samples).swapaxes(0, 1)
    if framer.rest.size:
        yield framer.rest
