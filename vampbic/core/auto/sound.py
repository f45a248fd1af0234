"""A recording as `auto` hears it."""

from dataclasses import dataclass

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices, Mask
from vampbic.base.streams import FrameGrid, Stream
from vampbic.core.auto import loudness
from vampbic.core.auto.tuning import Tuning
from vampbic.core.stats.calibration import standardised
from vampbic.segmentation import KINDS


@dataclass(frozen=True)
class Sound:
    """Every array but the network's has a row for each frame of `grid`."""

    grid: FrameGrid
    frames: Frames  # Standardised MFCCs, which are NaN where it is too quiet to judge.
    level: Floats  # In dB against the usual loud level.
    silent: Mask
    network: Stream  # For each block, an embedding and then the logit of each kind.

    @classmethod
    def of(cls, voice: Stream, network: Stream, shortest: int, tuning: Tuning) -> "Sound":
        """`voice` has each frame's level in dB, and then its MFCCs."""
        grid, level = voice.grid, np.nan_to_num(voice.frames[:, 0].astype(float), nan=-np.inf)
        is_noise = network.frames[:, -len(KINDS) :].argmax(axis=1) == KINDS.index("noise")
        is_noise = is_noise[_blocks_at(np.arange(len(voice)), grid, network)]
        level = loudness.relative_level(level, is_noise, grid, tuning)
        silent = loudness.silences(level, shortest, grid, tuning)
        heard = (level > -tuning.gate_db) & ~silent
        # Audio that is all zeros has no MFCCs, but `frames` needs a column to be NaN in.
        cepstra = voice.frames[:, 1:] if heard.any() else voice.frames
        frames = standardised(np.where(heard[:, None], cepstra, np.float32(np.nan)))
        return cls(grid, frames, level, silent, network)

    @property
    def heard(self) -> Mask:
        return np.asarray(~np.isnan(self.frames[:, 0]))

    @property
    def block_size(self) -> int:
        """Frames in a block."""
        return self.grid.count(self.network.grid.hop)

    def outputs_at(self, frames: Indices, network: Stream | None = None) -> tuple[Floats, Floats]:
        """A network's embedding at these frames, and the probability of each kind."""
        network = self.network if network is None else network
        outputs = network.frames[_blocks_at(frames, self.grid, network)]
        embeddings, logits = np.hsplit(np.nan_to_num(outputs).astype(float), [-len(KINDS)])
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return embeddings, odds / odds.sum(axis=1, keepdims=True)


def _blocks_at(frames: Indices, grid: FrameGrid, network: Stream) -> Indices:
    blocks = (grid.time_of(frames.astype(float) + 0.5) - network.grid.origin) / network.grid.hop
    return np.asarray(blocks.astype(int).clip(0, len(network) - 1))
