"""Our own small network, which says what kind of sound each block is, and who or what makes it.

It is a few convolutions over time, first on frames and then on blocks of five. `training/` makes
the weights, and `docs/model-card.md` describes them.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vampbic.base.arrays import Frames
from vampbic.base.banded import Banded
from vampbic.base.streams import RATE, StreamSpec
from vampbic.features.spectra import Input, Transform
from vampbic.segmentation import KINDS

# The outputs of a block are its embedding, and then the logit of each of the KINDS.
DIMENSIONS = 64
ROOM_FREE = 40  # The first of them, which were trained to be alike in any room.

TRANSFORM = Transform(np.hanning, frame=640, hop=320)
FREQUENCIES = np.fft.rfftfreq(TRANSFORM.size, 1 / RATE)
BLOCK_FRAMES = 5
# Each layer's outputs, taps and dilation.
FRAME_LAYERS = ((128, 3, 1), (128, 3, 2), (256, 1, 1))
BLOCK_LAYERS = ((256, 3, 1), (256, 3, 2))

BANDS, LOWEST, HIGHEST = 80, 50, 7200  # Mel bands, and their range in Hz.
REGIONS, REGION_BINS = 8, 20  # Of 500 Hz each, in which the harmonics are measured.
LAGS = (0, 1, 3)  # Frames.
FEATURES = BANDS + REGIONS * len(LAGS)
PEAK_REACH = 50  # Frames on each side, whose greatest power sets the level.
FLOOR = np.float32(1e-7)  # Of that power.
PASSAGE = 1500  # Frames that are run at once, at the least.
LAYERS_REACH = 20  # Frames on each side whose features sway an output.
CONTEXT = 75  # Frames on each side whose spectra do.

Layer = tuple[Frames, Frames]  # Weights (taps, inputs, outputs) and biases.


def features(power: Frames) -> Frames:
    """The network's input, from power spectra. Gain changes none of it.

    Log mel bands give the timbre and the pitch. The ripple that harmonics leave in the spectrum,
    multiplied by that of earlier frames, gives how sharp and how steady they are at any pitch.
    That tells one voice from many.
    """
    totals = np.pad(np.einsum("tk->t", power), PEAK_REACH, mode="edge")
    peaks = sliding_window_view(totals, 2 * PEAK_REACH + 1).max(axis=1)
    power = power * (1 / (peaks[:, None] + np.float32(1e-30)))
    mel, unsmooth, regions = _matrices()
    ripple = unsmooth(np.log(power[:, : unsmooth.inputs] + FLOOR))
    earlier = np.pad(ripple, ((max(LAGS), 0), (0, 0)), mode="edge")
    products = (ripple * earlier[max(LAGS) - lag :][: len(ripple)] for lag in LAGS)
    harmonics = (np.log1p(np.maximum(product @ regions, 0)) for product in products)
    return np.hstack([np.log(mel(power) + FLOOR) / 4 + 2, *harmonics])


@cache
def _matrices() -> tuple[Banded, Banded, Frames]:
    """From bins to mel bands, from a spectrum to its ripple, and from bins to regions."""
    mels = np.linspace(np.log1p(LOWEST / 700), np.log1p(HIGHEST / 700), BANDS + 2)
    corners = sliding_window_view(700 * np.expm1(mels), 3)
    mel = np.transpose([np.interp(FREQUENCIES, three, [0, 1, 0]) for three in corners])
    bins = np.arange(REGIONS * REGION_BINS)
    smooth = np.maximum(0, 1 - np.abs(bins[:, None] - bins) / (REGION_BINS / 2))
    unsmooth = np.eye(len(bins)) - smooth / smooth.sum(axis=0)
    regions = (bins[:, None] // REGION_BINS == np.arange(REGIONS)) / REGION_BINS
    return Banded(mel), Banded(unsmooth), regions.astype(np.float32)


def infer(inputs: Frames, layers: Sequence[Layer]) -> Frames:
    """The outputs of each block, from the features of a whole number of blocks' frames."""
    x = inputs
    for number, (_, _, dilation) in enumerate(FRAME_LAYERS + BLOCK_LAYERS):
        if number == len(FRAME_LAYERS):
            x = x.reshape(-1, BLOCK_FRAMES, x.shape[1]).mean(axis=1)
        y = _convolved(x, layers[number], dilation)
        np.maximum(y, 0, out=y)
        x = x + y if x.shape == y.shape else y
    return _convolved(x, layers[-1], 1)


def _convolved(x: Frames, layer: Layer, dilation: int) -> Frames:
    weights, biases = layer
    reach = len(weights) // 2 * dilation
    padded = np.pad(x, ((reach, reach), (0, 0)), mode="edge") if reach else x
    y: Frames = padded[: len(x)] @ weights[0]
    for tap in range(1, len(weights)):
        y += padded[tap * dilation :][: len(x)] @ weights[tap]
    y += biases
    return y


@cache
def trained_layers(model: str = "network") -> list[Layer]:
    with files(__package__).joinpath(f"{model}.npz").open("rb") as file, np.load(file) as stored:
        return [
            (stored[f"weights{n}"].astype(np.float32), stored[f"biases{n}"].astype(np.float32))
            for n in range(len(stored) // 2)
        ]


class Passage(NamedTuple):
    """The features of some frames, and which of their blocks aren't mere context."""

    features: Frames
    blocks: slice


class Passages:
    """Cuts the spectra into passages, so that memory stays bounded."""

    def __init__(self, transform: Transform) -> None:
        self.held: list[Frames] = []
        self.done = 0  # Of the frames held: those that are only context by now.

    def push(self, power: Frames, last: bool) -> Passage | None:
        self.held.append(power)
        if sum(map(len, self.held)) < self.done + (1 if last else PASSAGE + CONTEXT):
            return None
        frames = np.concatenate(self.held)
        start, stop = self.done, (len(frames) - CONTEXT) // BLOCK_FRAMES * BLOCK_FRAMES
        if last:
            frames = np.pad(frames, ((0, -len(frames) % BLOCK_FRAMES), (0, 0)), mode="edge")
            stop = len(frames)
        self.held, self.done = [frames[stop - CONTEXT :]], CONTEXT
        first = max(0, start - LAYERS_REACH)
        blocks = slice((start - first) // BLOCK_FRAMES, (stop - first) // BLOCK_FRAMES)
        return Passage(features(frames)[first : stop + LAYERS_REACH], blocks)


class Network:
    """The extractor."""

    input = Input(TRANSFORM, Passages)

    def __init__(self, spec: StreamSpec) -> None:
        self.layers = trained_layers(spec.model)
        self.outputs = [np.zeros((0, DIMENSIONS + len(KINDS)), np.float32)]
        self.kinds: list[str] = []  # The likeliest of each block so far.

    def push(self, passage: Passage) -> None:
        self.outputs.append(infer(passage.features, self.layers)[passage.blocks])
        self.kinds += [KINDS[k] for k in self.outputs[-1][:, DIMENSIONS:].argmax(axis=1).tolist()]

    def finish(self) -> Frames:
        return np.concatenate(self.outputs)
