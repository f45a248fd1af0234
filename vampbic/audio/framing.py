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
        self.held: list[Samples] = [np.zeros((1, 0), np.float32)]  # From the next window's start.
        self.length = 0  # Of those. It is negative while a hop passes over samples.

    @property
    def rest(self) -> Samples:
        return np.concatenate(self.held, axis=1)

    def push(self, samples: Samples) -> np.ndarray:
        """The new windows (channels, windows, size). The number of channels may change."""
        if len(samples) != (channels := len(self.held[0])):
            self.held = [self.rest[np.arange(len(samples)) % channels]]
        self.held.append(samples[:, max(0, -self.length) :])
        self.length += samples.shape[1]
        if self.length < self.size:
            return np.zeros((len(samples), 0, self.size), np.float32)
        held = self.rest
        windows = sliding_window_view(held, self.size, axis=1)[:, :: self.hop]
        self.held = [held[:, windows.shape[1] * self.hop :]]
        self.length -= windows.shape[1] * self.hop
        return windows

    def pad(self, length: int) -> np.ndarray:
        """The windows that so many more zeros complete."""
        return self.push(np.zeros((len(self.held[0]), length), np.float32))


def is_mono(samples: np.ndarray) -> bool:
    """Whether all channels are the same, as in many stereo files. A glance rules most out."""
    return all((part[1:] == part[0]).all() for part in (samples[..., ::997], samples))
