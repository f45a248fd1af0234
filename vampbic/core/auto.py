"""The default method: partition, cluster and resegment each scene, then join the scenes up."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np

from vampbic.arrays import Floats, Frames, Indices
from vampbic.core import gaussian, loudness
from vampbic.core.calibration import standardised
from vampbic.core.changes import Changes
from vampbic.core.clustering import cluster
from vampbic.core.linking import Register, reduced
from vampbic.core.runs import run_starts, sliding, true_runs
from vampbic.core.scene import BLOCK, RIDGE, Scene, block_statistics, scene_edges, source_models
from vampbic.core.series import adjacent_distances
from vampbic.core.turns import Turns

GAP = 10  # Frames of a silence that stay in the analysis, as a pause.
CURVE_WINDOW = 20  # Blocks.

Informant = Callable[[Scene, Indices], Scene]


def auto(
    voice: Frames,
    *,
    sensitivity: float,
    shortest: float,
    sources: int,
    inform: Informant = lambda scene, _: scene,
) -> Changes:
    """`inform` may add evidence to a scene, given the numbers of the scene's frames."""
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
    eagerness = 4.0 ** (2 * sensitivity - 1)
    scenes = _Scenes(frames, level, kept, eagerness, inform)
    found = scenes.label(1, sources or None)
    if found.sources.max() + 1 < sources:
        found = scenes.label(sources, sources)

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


class _Scenes:
    """The `kept` frames, cut into scenes."""

    def __init__(
        self, frames: Frames, level: Floats, kept: Indices, eagerness: float, inform: Informant
    ) -> None:
        self.frames, self.level, self.eagerness, self.inform = frames, level, eagerness, inform
        self.parts = [kept[a:b] for a, b in pairwise(scene_edges(frames[kept]))]

    def label(self, fewest: int, most: int | None) -> Turns:
        """The turns of the kept frames, to the nearest block."""

        def analyse(part: Indices) -> tuple[Indices, Floats, float]:
            scene = Scene.of(self.frames[part], self.level[part], self.eagerness)
            scene = self.inform(scene, part)
            return cluster(scene, self.eagerness, fewest, most), scene.frame_prices, scene.tau

        whole = gaussian.statistics(self.frames, np.array([0, len(self.frames)]))[0]
        register = Register(whole)
        labels, sources, stats, models, prices = [], [], [], [], []
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            results = pool.map(analyse, self.parts)
            for part, (clusters, scene_prices, tau) in zip(self.parts, results, strict=True):
                blocks = block_statistics(self.frames[part])
                labels.append(clusters.repeat(BLOCK)[: len(part)] + sum(map(len, sources)))
                sources.append(register.identify(blocks, clusters))
                stats.append(gaussian.pooled(blocks, clusters))
                models.append(source_models(stats[-1], stats[-1].sum(axis=0)) / tau)
                prices.append(scene_prices)
        turns = Turns(self.frames, *map(np.concatenate, (labels, sources, models, prices)))
        if most:
            groups = reduced(gaussian.pooled(np.vstack(stats), turns.sources), most)
            turns.sources = groups[turns.sources]
        return turns
