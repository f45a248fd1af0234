"""The default method: partition, cluster and resegment each scene, then join the scenes up."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.base.limits import cores
from vampbic.core.auto import loudness
from vampbic.core.auto.clustering import cluster, distinctness
from vampbic.core.auto.linking import Register, reduced
from vampbic.core.auto.scene import Scene, scene_edges
from vampbic.core.auto.sources import BLOCK, RIDGE, block_statistics, source_models
from vampbic.core.auto.turns import Turns
from vampbic.core.changes import Changes
from vampbic.core.papers.series import adjacent_distances
from vampbic.core.runs import run_starts, sliding, true_runs
from vampbic.core.stats import gaussian
from vampbic.core.stats.calibration import standardised

GAP = 10  # Frames of a silence that stay in the analysis, as a pause.
CURVE_WINDOW = 20  # Blocks.


class Clustered(NamedTuple):
    """What is kept of a scene."""

    labels: Indices
    distinctness: Floats
    prices: Floats
    tau: float


def auto(
    voice: Frames,
    *,
    sensitivity: float,
    shortest: float,
    sources: int,
    scene_of: Callable[[Indices], Callable[[Frames, Floats, float], Scene]] = lambda _: Scene,
) -> Changes:
    """Another method can give its own kind of scene, for the frames with given numbers."""
    level = loudness.relative_level(voice[:, 0].astype(np.float64))
    least = int(np.ceil(shortest * loudness.PER_SECOND - 1e-9))
    silent = loudness.silences(level, least)
    heard = (level > -loudness.GATE) & ~silent
    if not heard.any():
        return Changes(np.zeros(0, np.int64), np.zeros(0), np.zeros(0), BLOCK, np.array([-1]))
    frames = standardised(np.where(heard[:, None], voice[:, 1:], np.float32(np.nan)))

    # Silences and a quiet start are left out, so that they can't move the grid of blocks.
    kept = np.flatnonzero(sliding(np.maximum, ~silent, GAP, 0))
    kept = kept[(kept >= heard.argmax()) & (kept < len(heard) - heard[::-1].argmax())]
    parts = [kept[a:b] for a, b in pairwise(scene_edges(frames[kept]))]
    eagerness = 4.0 ** (2 * sensitivity - 1)

    def analyse(fewest: int, part: Indices) -> Clustered:
        scene = scene_of(part)(frames[part], level[part], eagerness)
        labels = cluster(scene, eagerness, fewest, sources or None)
        return Clustered(labels, distinctness(scene, labels), scene.prices, scene.tau)

    found = _joined(frames, parts, partial(analyse, 1), sources)
    if (count := found.sources.max() + 1) < sources:
        # Scenes with one cast each hide someone. Scenes with different casts share them out.
        one_cast = len(found.sources) > count * len(parts) / 2
        fewest = sources if one_cast else -(-sources // len(parts))
        found = _joined(frames, parts, partial(analyse, fewest), sources, linked=False)

    nearest = np.searchsorted(kept, np.arange(len(frames))).clip(max=len(kept) - 1)
    turns = replace(found, labels=found.labels[nearest], prices=found.prices[nearest])
    turns.refine()
    for start, stop in true_runs(~silent):
        turns.absorb(start, stop, least)
    labels = np.where(silent, -1, turns.sources[turns.labels])

    edges = np.r_[run_starts(labels), len(labels)]
    confidences = [
        1.0 if silent[cut - 1] or silent[cut] else turns.confidence(start, cut, stop)
        for start, cut, stop in zip(edges, edges[1:], edges[2:], strict=False)
    ]
    curve = adjacent_distances(frames, BLOCK, CURVE_WINDOW, gaussian.glr, RIDGE)
    curve /= 2 * BLOCK * CURVE_WINDOW
    return Changes(edges[1:-1], np.array(confidences), curve, BLOCK, labels[edges[:-1]])


def _joined(
    frames: Frames,
    parts: list[Indices],
    analyse: Callable[[Indices], Clustered],
    most: int,
    linked: bool = True,
) -> Turns:
    """The turns of the scenes end to end, with `most` sources at most unless that is 0.

    Unless `linked`, that limit alone decides which clusters are one source.
    """
    register = Register(block_statistics(frames, len(frames))[0])
    labels, sources, stats, models, prices = [], list[Indices](), [], [], []
    distinct: dict[tuple[int, int], float] = {}
    with ThreadPoolExecutor(min(cores(), 4)) as pool:
        for part, scene in zip(parts, pool.map(analyse, parts), strict=True):
            blocks, first = block_statistics(frames[part]), sum(map(len, sources))
            distinct |= {
                (first + a, first + b): d for (a, b), d in np.ndenumerate(scene.distinctness)
            }
            prices.append(scene.prices)
            labels.append(scene.labels.repeat(BLOCK)[: len(part)] + first)
            sources.append(register.identify(blocks, scene.labels))
            stats.append(gaussian.pooled(blocks, scene.labels))
            models.append(source_models(stats[-1], stats[-1].sum(axis=0)) / scene.tau)
    numbers = np.concatenate(sources) if linked else np.arange(sum(map(len, sources)))
    if most:
        numbers = reduced(gaussian.pooled(np.vstack(stats), numbers), most)[numbers]
    return Turns(
        frames, np.concatenate(labels), numbers, np.vstack(models), distinct, np.concatenate(prices)
    )
