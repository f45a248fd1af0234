"""The network in PyTorch. `vampbic.features.network` runs the same layers in NumPy."""

import numpy as np
import torch
from torch import nn

from vampbic.features import network
from vampbic.segmentation import KINDS


class Layer(nn.Module):
    """A convolution over time, normalised and rectified, and added to its input if that fits."""

    def __init__(self, inputs: int, outputs: int, taps: int, dilation: int) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(
            inputs,
            outputs,
            taps,
            padding=taps // 2 * dilation,
            dilation=dilation,
            bias=False,
            padding_mode="replicate" if taps > 1 else "zeros",
        )
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y = self.norm(self.convolution(x)).relu()
        return x + y if x.shape == y.shape else y

    def folded(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Weights (taps, inputs, outputs) and biases, with the normalisation worked in."""
        scale = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        weights = self.convolution.weight.permute(2, 1, 0) * scale
        return weights, self.norm.bias - self.norm.running_mean * scale


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers, width = [], network.FEATURES
        for outputs, taps, dilation in network.FRAME_LAYERS + network.BLOCK_LAYERS:
            layers.append(Layer(width, outputs, taps, dilation))
            width = outputs
        self.on_frames = nn.Sequential(*layers[: len(network.FRAME_LAYERS)])
        self.on_blocks = nn.Sequential(*layers[len(network.FRAME_LAYERS) :])
        self.output = nn.Linear(width, network.DIMENSIONS + len(KINDS))

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        """From (programmes, frames, features) to (programmes, blocks, embedding and kinds)."""
        x = nn.functional.avg_pool1d(self.on_frames(frames.mT), network.BLOCK_FRAMES)
        return self.output(self.on_blocks(x).mT)

    def weights(self) -> dict[str, np.ndarray]:
        pairs = [layer.folded() for layer in (*self.on_frames, *self.on_blocks)]
        pairs.append((self.output.weight.T[None], self.output.bias))
        return {
            f"{name}{number}": array.detach().numpy().astype(np.float16)
            for number, pair in enumerate(pairs)
            for name, array in zip(("weights", "biases"), pair, strict=True)
        }
