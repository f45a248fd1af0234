"""The stages of `auto` in order: silences, scenes, clusters, sources, and exact boundaries."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices, Mask
from vampbic.base.limits import threads
from vampbic.base.streams import FrameGrid, Stream
from vampbic.core.auto import loudness
from vampbic.core.auto.clustering import Clustering
from vampbic.core.auto.evidence import EvidenceFor
from vampbic.core.auto.linking import KnownSources, reduced
from vampbic.core.auto.scene import Scene, scene_edges
from vampbic.core.auto.source_models import block_statistics, fit
from vampbic.core.auto.speakers import WindowSpeakers
from vampbic.core.auto.tuning import TUNING, Tuning
from vampbic.core.auto.turns import Turns
from vampbic.core.changes import NO_SOURCE, Changes
from vampbic.core.runs import run_starts, sliding, true_runs
from vampbic.core.stats import gaussian
from vampbic.core.stats.calibration import standardised
from vampbic.core.stats.distances import adjacent_distances

CURVE_WINDOW = 20  # Blocks.


class Sound(NamedTuple):
    """A recording's MFCCs, which are NaN where it is too quiet to judge, and its relative level."""

    frames: Frames
    level: Floats
    grid: FrameGrid


class ClusteredScene(NamedTuple):
    labels: Indices
    distinctness: Floats
    switch_penalties: Floats
    tau: float


@dataclass(frozen=True, kw_only=True)
class Auto:
    """Finds the sources, and where one takes over from another."""

    sensitivity: float
    shortest: float
    sources: int
    tuning: Tuning = TUNING

    def find_changes(self, voice: Stream) -> Changes:
        """`voice` has each frame's level in dB, and then its MFCCs."""
        return self.diarize(voice, [])

    def diarize(self, voice: Stream, evidence: Sequence[EvidenceFor]) -> Changes:
        grid, block = voice.grid, voice.grid.count(self.tuning.block)
        level = np.nan_to_num(voice.frames[:, 0].astype(np.float64), nan=-300.0)
        level = loudness.relative_level(level, grid, self.tuning)
        shortest = int(np.ceil(self.shortest / grid.hop - 1e-9))
        silent = loudness.silences(level, shortest, grid, self.tuning)
        heard = (level > -self.tuning.gate_db) & ~silent
        if not heard.any():
            nothing = np.zeros(0)
            return Changes(
                grid, nothing.astype(int), nothing, nothing, block, np.array([NO_SOURCE])
            )
        frames = standardised(np.where(heard[:, None], voice.frames[:, 1:], np.float32(np.nan)))

        kept = self._analysed_frames(heard, silent, grid)
        turns = self._turns(Sound(frames, level, grid), kept, evidence)
        nearest = np.searchsorted(kept, np.arange(len(frames))).clip(max=len(kept) - 1)
        turns = replace(
            turns, labels=turns.labels[nearest], switch_penalties=turns.switch_penalties[nearest]
        )
        turns.refine()
        for start, stop in true_runs(~silent):
            turns.absorb(start, stop, shortest)
        return self._changes(turns, silent)

    def _analysed_frames(self, heard: Mask, silent: Mask, grid: FrameGrid) -> Indices:
        """All but silences and a quiet start or end, which would move the grid of blocks."""
        kept = np.flatnonzero(sliding(np.maximum, ~silent, grid.count(self.tuning.kept_pause), 0))
        return kept[(kept >= heard.argmax()) & (kept < len(heard) - heard[::-1].argmax())]

    def _turns(self, sound: Sound, kept: Indices, evidence: Sequence[EvidenceFor]) -> Turns:
        """The clusters of the kept frames, and their sources."""
        edges = scene_edges(sound.frames[kept], sound.grid, self.tuning)
        scenes = [kept[start:stop] for start, stop in pairwise(edges)]

        def turns_with(fewest: int, linked: bool) -> Turns:
            with ThreadPoolExecutor(threads()) as pool:
                clustered = pool.map(partial(self._clustered, sound, evidence, fewest), scenes)
                return self._joined(sound, scenes, list(clustered), linked)

        turns = turns_with(fewest=1, linked=True)
        found = turns.sources.max() + 1
        if found >= self.sources:
            return turns
        # If the scenes share their sources, each must hold them all. Otherwise each has its part.
        shared = len(turns.sources) > found * len(scenes) / 2
        return turns_with(self.sources if shared else -(-self.sources // len(scenes)), linked=False)

    def _clustered(
        self, sound: Sound, evidence: Sequence[EvidenceFor], fewest: int, at: Indices
    ) -> ClusteredScene:
        scene = Scene(at, *sound, self.tuning)
        strictness = 4.0 ** (1 - 2 * self.sensitivity)
        clustering = Clustering(scene, [piece(scene) for piece in evidence], strictness)
        labels = clustering.labels(fewest, self.sources or None)
        distinctness = clustering.distinctness(labels)
        return ClusteredScene(labels, distinctness, clustering.switch_penalties, scene.tau)

    def _joined(
        self, sound: Sound, scenes: list[Indices], clustered: list[ClusteredScene], linked: bool
    ) -> Turns:
        """The scenes end to end. Unless `linked`, only the number of sources joins clusters."""
        size = sound.grid.count(self.tuning.block)
        known = KnownSources(block_statistics(sound.frames, len(sound.frames))[0], self.tuning)
        labels, sources, stats, models = [], list[int](), [], []
        distinctness: dict[tuple[int, int], float] = {}
        for at, scene in zip(scenes, clustered, strict=True):
            blocks, first = block_statistics(sound.frames[at], size), len(sources)
            for (a, b), value in np.ndenumerate(scene.distinctness):
                distinctness[first + a, first + b] = value
            labels.append(scene.labels.repeat(size)[: len(at)] + first)
            own_numbers = range(first, first + len(scene.distinctness))
            sources.extend(known.identify(blocks, scene.labels) if linked else own_numbers)
            stats.append(gaussian.pooled(blocks, scene.labels))
            models.append(fit(stats[-1], stats[-1].sum(axis=0), self.tuning) / scene.tau)
        numbers = np.array(sources)
        if self.sources:
            by_source = gaussian.pooled(np.vstack(stats), numbers)
            numbers = reduced(by_source, self.sources, self.tuning.ridge)[numbers]
        penalties = np.concatenate([scene.switch_penalties for scene in clustered])
        return Turns(
            sound.frames,
            np.concatenate(labels),
            numbers,
            np.vstack(models),
            distinctness,
            penalties,
            sound.grid,
            self.tuning,
        )

    def _changes(self, turns: Turns, silent: Mask) -> Changes:
        sources = np.where(silent, NO_SOURCE, turns.sources[turns.labels])
        edges = np.r_[run_starts(sources), len(sources)]
        confidences = [
            1.0 if silent[cut - 1] or silent[cut] else turns.confidence(start, cut, stop)
            for start, cut, stop in zip(edges, edges[1:], edges[2:], strict=False)
        ]
        block = turns.grid.count(self.tuning.block)
        curve = adjacent_distances(
            turns.frames, block, CURVE_WINDOW, gaussian.glr, self.tuning.ridge
        )
        curve /= 2 * block * CURVE_WINDOW
        return Changes(
            turns.grid, edges[1:-1], np.array(confidences), curve, block, sources[edges[:-1]]
        )


@dataclass(frozen=True, kw_only=True)
class Conversation(Auto):
    """`auto`, with one more piece of evidence."""

    def find_changes(self, voice: Stream, activity: Stream) -> Changes:  # type: ignore[override]
        return self.diarize(voice, [partial(WindowSpeakers, activity)])
