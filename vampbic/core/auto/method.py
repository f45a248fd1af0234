"""The stages of `auto` in order: silences, scenes, clusters, sources, and exact boundaries."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import tee

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.base.limits import threads
from vampbic.base.streams import Stream
from vampbic.core.auto.evidence.base import EvidenceFor
from vampbic.core.auto.evidence.network import Embeddings, Kinds
from vampbic.core.auto.evidence.speakers import WindowSpeakers
from vampbic.core.auto.evidence.timbre import Timbre
from vampbic.core.auto.evidence.turn_length import TurnLength
from vampbic.core.auto.linking import link, reduced
from vampbic.core.auto.scene import cut_into_scenes
from vampbic.core.auto.scene_analysis import ClusteredScene, SceneAnalysis
from vampbic.core.auto.sound import Sound
from vampbic.core.auto.tuning import TUNING, Tuning
from vampbic.core.auto.turns import Turns
from vampbic.core.changes import NO_SOURCE, Changes, Sources
from vampbic.core.runs import run_starts, true_runs
from vampbic.core.stats import gaussian
from vampbic.core.stats.distances import adjacent_distances
from vampbic.segmentation import KINDS

# Beside the nearest neighbours, which the clustering always has.
EVIDENCE: tuple[EvidenceFor, ...] = (Timbre, Embeddings, Kinds, TurnLength)
CURVE_WINDOW = 20  # Blocks.
FLICKER = 0.5  # Seconds. A shorter turn has no boundaries worth weighing.


def strictness_of(sensitivity: float) -> float:
    """From 4 at a sensitivity of 0, through 1 at the default, to a quarter."""
    return float(4.0 ** (1 - 2 * sensitivity))


@dataclass(frozen=True, kw_only=True)
class Auto:
    """Finds the sources, their kinds, and where one takes over from another.

    `sources` is their number, or 0 to find it. No segment is under `shortest` seconds.
    """

    sensitivity: float
    shortest: float
    sources: int
    tuning: Tuning = TUNING

    def find_changes(self, voice: Stream, network: Stream) -> Changes:
        return self.diarize(voice, network, EVIDENCE)

    def diarize(self, voice: Stream, network: Stream, evidence: Sequence[EvidenceFor]) -> Changes:
        shortest = int(np.ceil(self.shortest / voice.grid.hop - 1e-9))
        sound = Sound.of(voice, network, shortest, self.tuning)
        if not sound.heard.any():
            none = np.zeros(0)
            return Changes(
                sound.grid, none.astype(int), none, none, sound.block_size, Sources.none()
            )
        pool = ThreadPoolExecutor(threads())
        try:
            curve = pool.submit(self._change_curve, sound)
            scene_frames = cut_into_scenes(sound, self.tuning)
            scenes, sources = self._sources(sound, scene_frames, evidence, pool)
        finally:
            pool.shutdown(cancel_futures=True)  # Ctrl-C shouldn't wait for the remaining scenes.
        turns = _turns(sound, scene_frames, scenes, sources)
        turns.refine(sound.grid.count(self.tuning.reach))
        for start, stop in true_runs(~sound.silent):
            turns.absorb(start, stop, min(shortest, sound.grid.count(FLICKER)))
            turns.drop_weakest(start, shortest, sound.level[start:stop] < -self.tuning.pause_db)
        return self._changes(sound, scenes, turns, curve.result())

    def _sources(
        self,
        sound: Sound,
        scene_frames: list[Indices],
        evidence: Sequence[EvidenceFor],
        pool: Executor,
    ) -> tuple[list[ClusteredScene], Indices]:
        """The scenes, and the source of each of their clusters in turn."""

        def clustered(fewest: int) -> Iterator[ClusteredScene]:
            strictness, most = strictness_of(self.sensitivity), self.sources or np.inf
            analysis = SceneAnalysis(sound, evidence, self.tuning, strictness, fewest, most)
            return pool.map(analysis, scene_frames)

        arriving, arrived = tee(clustered(fewest=1))  # Linking needn't wait for the last scene.
        sources = link((scene.signatures for scene in arriving), self.tuning)
        scenes = list(arrived)
        if (found := sources.max() + 1) < self.sources:
            # If the average source is in over half of the scenes, each is taken to hold them all.
            shared = len(sources) / found > len(scenes) / 2
            scenes = list(clustered(self.sources if shared else -(-self.sources // len(scenes))))
            sources = np.arange(sum(len(scene.stats) for scene in scenes))
        if self.sources:
            stats = gaussian.pooled(np.vstack([scene.stats for scene in scenes]), sources)
            sources = reduced(stats, self.sources, self.tuning.ridge)[sources]
        return scenes, sources

    def _changes(
        self, sound: Sound, scenes: list[ClusteredScene], turns: Turns, curve: Floats
    ) -> Changes:
        by_frame = np.where(sound.silent, NO_SOURCE, turns.sources[turns.labels])
        edges = np.r_[run_starts(by_frame), len(by_frame)]
        confidences = [
            1.0 if sound.silent[cut - 1 : cut + 1].any() else turns.confidence(start, cut, stop)
            for start, cut, stop in zip(edges, edges[1:], edges[2:], strict=False)
        ]
        of_clusters = np.array([each.kinds for scene in scenes for each in scene.signatures])
        kinds = [KINDS[row.argmax()] for row in gaussian.pooled(of_clusters, turns.sources)]
        nearly_split = not self.sources and any(scene.nearly_split for scene in scenes)
        sources = Sources(by_frame[edges[:-1]], kinds, nearly_split)
        return Changes(
            sound.grid, edges[1:-1], np.array(confidences), curve, sound.block_size, sources
        )

    def _change_curve(self, sound: Sound) -> Floats:
        """At each block, the GLR a frame between the windows before and after it."""
        size, ridge = sound.block_size, self.tuning.ridge
        gains = adjacent_distances(sound.frames, size, CURVE_WINDOW, gaussian.glr, ridge)
        return gains / (2 * size * CURVE_WINDOW)


@dataclass(frozen=True, kw_only=True)
class Conversation(Auto):
    """`auto`, with one more piece of evidence."""

    def find_changes(self, voice: Stream, network: Stream, activity: Stream) -> Changes:  # type: ignore[override]
        return self.diarize(voice, network, [*EVIDENCE, partial(WindowSpeakers, activity)])


def _turns(
    sound: Sound, scene_frames: list[Indices], scenes: list[ClusteredScene], sources: Indices
) -> Turns:
    """The scenes end to end. A frame that none of them has goes with the next that one has."""
    firsts = np.cumsum([0, *(len(scene.stats) for scene in scenes)]).tolist()
    numbered = list(zip(firsts, scenes, strict=False))
    kept = np.concatenate(scene_frames)
    nearest = np.searchsorted(kept, np.arange(len(sound.frames))).clip(max=len(kept) - 1)
    log_odds = {
        (first + a, first + b): float(value)
        for first, scene in numbered
        for (a, b), value in np.ndenumerate(scene.log_odds)
    }
    return Turns(
        sound.frames,
        np.concatenate([first + scene.labels for first, scene in numbered])[nearest],
        sources,
        # With one τ for all, since models of two scenes meet at their edge.
        np.vstack([scene.models for scene in scenes]) / np.mean([scene.tau for scene in scenes]),
        log_odds,
        np.concatenate([scene.switch_penalties for scene in scenes])[nearest],
        sound.grid,
    )
