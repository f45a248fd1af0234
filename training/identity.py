"""Train the network that knows a voice in another room: python -m training.identity FOLDER

It has the shape of the main network, but hears only speech, and learns to name its speakers.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch.nn.functional import cross_entropy, normalize, one_hot

from training.fitting import descend
from training.model import Network
from training.programmes import Studio, Voice
from training.sources import read_rooms, read_sources
from training.synthesis import wander
from vampbic.base.streams import RATE
from vampbic.features.network import BANDS, DIMENSIONS

SPEEDS = (0.89, 1.0, 1.12)  # Each makes another speaker.
TAKES, SECONDS = 40, 2.5  # Of each speaker, each in a room of its own.
BATCH = 96
SHARPNESS, MARGIN = 24.0, 0.2  # Nats for each unit of cosine, and the lead that is asked for.


def takes(studio: Studio, voices: Sequence[Voice], count: int, rng: Generator) -> np.ndarray:
    """The network's input (voices, takes, frames, features). Making it is slower than learning."""
    length = int(SECONDS * RATE)
    return np.array(
        [[np.float16(studio.alone(voice, length, rng)) for _ in range(count)] for voice in voices]
    )


def varied(frames: np.ndarray, rng: Generator) -> torch.Tensor:
    """With another microphone each time, and a few bands blurred, so that no take is learnt."""
    frames = frames.astype(np.float32)
    for take in frames:
        take[:, :BANDS] += 0.15 * wander(BANDS, 14, rng)
        low = rng.integers(BANDS - 1)
        masked = take[:, low : min(low + rng.integers(1, 12), BANDS)]
        masked[:] = masked.mean(axis=1, keepdims=True)
    return torch.from_numpy(frames)


def fit(model: Network, pool: np.ndarray, steps: int, rng: Generator) -> Iterator[np.ndarray]:
    """By an additive-margin softmax over the speakers."""
    model.speakers = torch.nn.Parameter(0.1 * torch.randn(len(pool), DIMENSIONS))

    def losses() -> Iterator[torch.Tensor]:
        for step in range(steps):
            who = rng.integers(len(pool), size=BATCH)
            outputs = model(varied(pool[who, rng.integers(pool.shape[1], size=BATCH)], rng))
            cosines = normalize(outputs[..., :DIMENSIONS].mean(dim=1)) @ normalize(model.speakers).T
            right, margin = torch.from_numpy(who), MARGIN * min(1, 3 * step / steps)
            yield cross_entropy(SHARPNESS * (cosines - margin * one_hot(right, len(pool))), right)

    return descend(model, losses(), steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--seed", type=int, default=0)
    default = Path(__file__).parents[1] / "vampbic/features/identity.npz"
    parser.add_argument("--weights", type=Path, default=default)
    options = parser.parse_args()

    sources = [source for source in read_sources(options.folder) if not source.held_out]
    voices = [Voice(s, speed) for s in sources if s.kind == "speech" for speed in SPEEDS]
    studio, rng = Studio(sources, read_rooms(options.folder)), np.random.default_rng(options.seed)
    pool = takes(studio, voices, TAKES, rng)
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    model, recent = Network(), []
    for step, loss in enumerate(fit(model, pool, options.steps, rng), 1):
        recent.append(loss)
        if step % 100 == 0:
            print(f"step {step}: {np.mean(recent[-100:]):.3f}", flush=True)
    np.savez(options.weights, **model.weights())


if __name__ == "__main__":
    main()
