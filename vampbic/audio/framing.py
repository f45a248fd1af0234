"""Cutting a stream of samples into windows, however it arrives."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vampbic.base.arrays import Samples


class Framer:
    """Gives windows of `size` samples, one every `hop`, as soon as each is complete.

    >>> framer = Framer(size=3, hop=2)
    >>> framer.push(np.float32([[1, 2, 3, 4]])).tolist(), framer.push(np.float32([[5]])).tolist()
    ([[[1.0, 2.0, 3.0]]], [[[3.0, 4.0, 5.0]]])
    """

    def __init__(self, size: int, hop: int) -> None:
        self.size, self.hop = size, hop
        self.rest: Samples = np.zeros((1, 0), np.float32)  # From where the next window starts.
        self.skip = 0  # Samples before that, which a hop longer than the size passes over.

    def push(self, samples: Samples) -> np.ndarray:
        """The new windows (channels, windows, size). The number of channels may change."""
        rest = self.rest[np.arange(len(samples)) % len(self.rest)]
        held = np.hstack([rest, samples[:, self.skip :]])
        count = max(0, (held.shape[1] - self.size) // self.hop + 1)
        self.skip = max(0, self.skip - samples.shape[1], count * self.hop - held.shape[1])
        self.rest = held[:, count * self.hop :]
        if not count:
            return np.zeros((len(held), 0, self.size), np.float32)
        return sliding_window_view(held, self.size, axis=1)[:, :: self.hop]

    def pad(self, length: int) -> np.ndarray:
        """The windows that so many more zeros complete."""
        return self.push(np.zeros((len(self.rest), length), np.float32))
