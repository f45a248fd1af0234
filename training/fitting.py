"""The losses and the optimiser."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch.nn.functional import cross_entropy, normalize, one_hot
from torch.utils.data import DataLoader, Dataset

from training.model import Network
from training.programmes import Programme, Studio
from vampbic.features.network import DIMENSIONS, ROOM_FREE

BATCH = 3  # Programmes.
SHARPNESS = 10.0  # Nats for each unit of cosine.
DECAY = 0.1


class Programmes(Dataset):
    """Each is seeded by its number, so the result doesn't depend on who makes it."""

    def __init__(self, studio: Studio, count: int, seed: int) -> None:
        self.studio, self.count, self.seed = studio, count, seed

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, number: int) -> Programme:
        return self.studio.random_programme(np.random.default_rng([self.seed, number]))


def fit(
    model: Network, studio: Studio, steps: int, seed: int, workers: int
) -> Iterator[np.ndarray]:
    """Train in place, and give each step's losses."""
    batches = DataLoader(Programmes(studio, steps * BATCH, seed), BATCH, num_workers=workers)
    return descend(model, (losses(model(batch.frames), batch) for batch in batches), steps)


def descend(
    model: Network, step_losses: Iterable[torch.Tensor], steps: int
) -> Iterator[np.ndarray]:
    """Take a step on each of the losses, which are computed as they are needed."""
    matrices = [p for p in model.parameters() if p.ndim == 3]
    others = [p for p in model.parameters() if p.ndim != 3]
    optimisers = [
        Muon(matrices, lr=0.008),
        torch.optim.AdamW(others, lr=3e-3, weight_decay=DECAY / 10),
    ]

    def schedule(step: int) -> float:
        return min((step + 1) / 50, 1, (steps - step) / (0.7 * steps))

    schedulers = [torch.optim.lr_scheduler.LambdaLR(each, schedule) for each in optimisers]
    model.train()
    for parts in step_losses:
        parts.sum().backward()
        for optimiser, scheduler in zip(optimisers, schedulers, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            scheduler.step()
        yield parts.detach().numpy()
    model.eval()


def losses(outputs: torch.Tensor, batch: Programme) -> torch.Tensor:
    """A turn's embedding is the sum of its blocks', so the network learns which blocks count."""
    membership = one_hot(batch.turns).float()
    means = membership.mT @ outputs / membership.sum(dim=1)[..., None]
    # One part is to match across rooms. Within a room, the whole embedding may use the channel.
    whole = _contrast(means[..., :DIMENSIONS], batch.voices) * batch.one_room
    room_free = _contrast(means[..., :ROOM_FREE], batch.voices) * (1 - 0.7 * batch.one_room)

    block_kinds = batch.kinds.gather(1, batch.turns)
    kinds = cross_entropy(means[..., DIMENSIONS:].mT, batch.kinds, label_smoothing=0.02)
    kinds += cross_entropy(outputs[..., DIMENSIONS:].mT, block_kinds, label_smoothing=0.02)
    return torch.stack([whole.mean(), room_free.mean(), kinds / 2])


def _contrast(means: torch.Tensor, voices: torch.Tensor) -> torch.Tensor:
    """For each programme, how badly each turn picks out the other turns of its own voice."""
    embeddings, itself = normalize(means, dim=2), torch.eye(means.shape[1], dtype=torch.bool)
    same = (voices[:, :, None] == voices[:, None]) & ~itself
    logits = (SHARPNESS * embeddings @ embeddings.mT).masked_fill(itself, -1e4)
    return (
        -(logits.log_softmax(dim=2) * same / same.sum(dim=2, keepdim=True)).sum(dim=2).mean(dim=1)
    )


class Muon(torch.optim.Optimizer):
    """Momentum whose every update is made orthogonal, which learns much faster than Adam.

    PyTorch's own works in bfloat16, which most processors only emulate.
    """

    def __init__(self, parameters: list[torch.Tensor], lr: float) -> None:
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
            momentum.lerp_(weights.grad, 0.08)
            update = _orthogonal(weights.grad.lerp(momentum, 0.92).flatten(1))
            weights.mul_(1 - group["lr"] * DECAY).sub_(update.view_as(weights), alpha=group["lr"])


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz steps that bring every singular value near 1."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
