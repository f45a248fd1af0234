"""Train the network: python -m training FOLDER

FOLDER holds KIND/COLLECTION/SOURCE audio files, for the kinds speech, solo, choir, music, song and
noise, and impulse responses under room/.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from training.fitting import fit
from training.model import Network
from training.programmes import Studio
from training.sources import read_rooms, read_sources
from training.synthesis import made_up_sources

ROOT = Path(__file__).parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--weights", type=Path, default=ROOT / "vampbic/features/network.npz")
    parser.add_argument("--case", type=Path, default=ROOT / "tests/features/network-case.npz")
    options = parser.parse_args()

    real = [source for source in read_sources(options.folder) if not source.held_out]
    made_up = made_up_sources(real, np.random.default_rng(options.seed))
    model = train(
        Studio([*real, *made_up], read_rooms(options.folder)), options.steps, options.seed
    )
    save(model, options.weights, options.case)


def train(studio: Studio, steps: int, seed: int) -> Network:
    """One core fits the network while the other makes programmes."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    model, recent = Network(), []
    for step, losses in enumerate(fit(model, studio, steps, seed, workers=1), 1):
        recent.append(losses)
        if step % 100 == 0:
            print(f"step {step}: one room, any room, kind", np.mean(recent[-100:], 0), flush=True)
    return model


def save(model: Network, weights: Path, case: Path) -> None:
    """The weights, and a small input with PyTorch's output, which a test compares with NumPy's."""
    np.savez(weights, **model.weights())
    inputs = np.random.default_rng(0).normal(size=(60, model.on_frames[0].convolution.in_channels))
    inputs = inputs.astype(np.float16)
    with torch.no_grad():
        np.savez(case, inputs=inputs, outputs=model(torch.tensor(inputs).float()[None])[0].numpy())


if __name__ == "__main__":
    main()
