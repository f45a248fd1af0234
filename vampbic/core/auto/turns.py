"""From labelled blocks to turns: exact boundaries, none too close, each with a confidence."""

import heapq
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices, Mask
from vampbic.base.streams import FrameGrid
from vampbic.core.runs import run_starts
from vampbic.core.shortest import joined_until_long
from vampbic.core.stats import gaussian

PAUSE_REWARD = 20.0  # Nats, for a pause of 1 s.
PAUSE_REACH = 2.0  # Seconds on each side of a boundary.
CERTAIN = 4.0  # Log-odds past which two sources are no clearer.
NEAR, FAR = 0.5, 4.0  # Seconds of each side that speak for a boundary's sharpness and its lasting.


@dataclass
class Turns:
    """Works on `labels`, the cluster of each frame, in place.

    Each scene has clusters of its own, whose models fit better than a source's over the whole file.
    """

    frames: Frames
    labels: Indices
    sources: Indices  # Of each cluster.
    models: Floats  # Of each cluster, counting τ frames as one.
    log_odds: dict[tuple[int, int], float]  # That two clusters of one scene are two sources.
    switch_penalties: Floats  # At each frame.
    grid: FrameGrid

    def refine(self, reach: int) -> None:
        """Move each boundary to its likeliest frame within reach, and then to a pause's middle."""
        edges = np.r_[run_starts(self.sources[self.labels]), len(self.labels)]
        heard_frames = np.r_[-1, np.flatnonzero(~np.isnan(self.frames[:, 0])), len(self.frames)]
        for k in range(1, len(edges) - 1):
            before, after = self.labels[edges[k] - 1], self.labels[edges[k]]
            low, high = max(edges[k] - reach, edges[k - 1]), min(edges[k] + reach, edges[k + 1])
            stats = gaussian.statistics(self.frames, np.arange(low, high + 1))
            ratios = stats @ (self.models[before] - self.models[after])
            # The frames that are heard just before and just after each possible cut.
            following = np.searchsorted(heard_frames, np.arange(low + 1, high))
            last, first = heard_frames[following - 1], heard_frames[following]
            pauses = PAUSE_REWARD * np.sqrt((first - last - 1) * self.grid.hop)
            best = (ratios.cumsum()[:-1] + pauses - self.switch_penalties[low + 1 : high]).argmax()
            cut = np.clip((last[best] + 1 + first[best]) // 2, edges[k - 1] + 1, edges[k + 1] - 1)
            self.labels[edges[k] : cut], self.labels[cut : edges[k]] = before, after
            edges[k] = cut

    def absorb(self, start: int, stop: int, shortest: int) -> None:
        """Give each turn that is too short to its likelier neighbour, the shortest first."""
        edges = [*(start + run_starts(self.sources[self.labels[start:stop]])).tolist(), stop]
        ends = dict(pairwise(edges))
        starts = {end: first for first, end in ends.items()}
        queue = sorted((end - first, first, end) for first, end in ends.items())
        while len(ends) > 1 and queue[0][0] < shortest:
            _, first, end = heapq.heappop(queue)
            if ends.get(first) != end:
                continue
            choices = self.labels[[at for at in (first - 1, end) if start <= at < stop]]
            label = choices[(self.models[choices] @ self._statistics(first, end)).argmax()]
            self.labels[first:end] = label
            if first > start and self._source(first - 1) == self.sources[label]:
                del ends[first]
                first = starts[first]
            if end < stop and self._source(end) == self.sources[label]:
                end = ends.pop(end)
            ends[first], starts[end] = end, first
            heapq.heappush(queue, (end - first, first, end))

    def drop_weakest(self, start: int, shortest: int, is_pause: Mask) -> None:
        """Join the turns that are too short, across their weakest boundaries first.

        This works on as many frames from `start` as `is_pause` has. A boundary's strength is its
        confidence, and 1 more for each second of full pause around it.
        """
        labels = self.labels[start : start + len(is_pause)]
        edges = np.r_[run_starts(self.sources[labels]), len(labels)]
        if np.diff(edges).min() >= shortest:
            return
        reach = self.grid.count(PAUSE_REACH)
        strengths = [
            self.confidence(start + before, start + cut, start + after)
            + is_pause[max(0, cut - reach) : cut + reach].sum() * self.grid.hop
            for before, cut, after in zip(edges, edges[1:], edges[2:], strict=False)
        ]
        for first, end in pairwise(edges[joined_until_long(edges, np.array(strengths), shortest)]):
            joined = labels[first:end]
            sources = self.sources[joined]
            is_main = sources == np.bincount(sources).argmax()
            joined[~is_main] = np.bincount(joined[is_main]).argmax()

    def confidence(self, start: int, cut: int, stop: int) -> float:
        """High where the change is sharp, lasts, parts two clear sources and falls in a pause."""
        pair = self.labels[cut - 1 : cut + 1]
        contrast = self.models[pair[0]] - self.models[pair[1]]

        def sides(reach: int) -> tuple[float, float]:
            before = contrast @ self._statistics(max(start, cut - reach), cut)
            return before, -contrast @ self._statistics(cut, min(stop, cut + reach))

        sharp, lasting = (
            max(sum(sides(self.grid.count(NEAR))), 1),
            max(min(sides(self.grid.count(FAR))), 1),
        )
        penalty = self.switch_penalties[max(cut - 2, 0) : cut + 3].min()
        log_odds = np.clip(self.log_odds.get(tuple(pair), 0.0), -CERTAIN, CERTAIN)
        odds = np.sqrt(sharp * lasting) / penalty * np.exp(log_odds / 2)
        return float(odds / (1 + odds))

    def _source(self, frame: int) -> int:
        return int(self.sources[self.labels[frame]])

    def _statistics(self, start: int, stop: int) -> Floats:
        return np.asarray(gaussian.statistics(self.frames, np.array([start, stop]))[0])
