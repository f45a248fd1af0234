"""Thlithi and others' reference algorithm: a window that grows, then slides."""

import copy
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from vampbic.core.changes import Changes
from vampbic.core.papers.series import Cut, Series
from vampbic.core.papers.window_search import Window, search


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The paper's parameters, in seconds."""

    min_window: float
    max_window: float
    growth: float
    shift: float
    margin: float
    fine_window: float
    step: float
    fine_step: float
    bidirectional: bool
    tolerance: float

    def passes(self, series: Series, penalties: Sequence[float]) -> list[list[Cut]]:
        """A segmentation for each penalty."""
        if not self.bidirectional:
            return self._forward(series, penalties)
        mirrored = copy.copy(series)
        mirrored.frames = series.frames[::-1].copy()
        with ThreadPoolExecutor(1) as pool:
            backward = pool.submit(self._forward, mirrored, penalties)
            forward = self._forward(series, penalties)
        return [
            _verified(cuts, [len(series) - frame for frame, _ in back], self.tolerance / series.hop)
            for cuts, back in zip(forward, backward.result(), strict=True)
        ]

    def _forward(self, series: Series, penalties: Sequence[float]) -> list[list[Cut]]:
        count, end = series.count, len(series)
        margin, step, shift = count(self.margin), count(self.step), count(self.shift)
        smallest, largest = count(self.min_window), count(self.max_window)
        reach = count(self.fine_window / 2)

        def window(start: int, stop: int) -> Window:
            stop = min(stop, end)
            return Window(start, range(start + margin, stop - margin + 1, step), stop)

        def windows(start: int) -> Iterator[Window]:
            for size in (*range(smallest, largest, count(self.growth)), largest):
                yield window(start, start + size)
                if start + size >= end:
                    return
            # Sliding on the recording's own grid lets every pass meet the same windows.
            for first in range(start - start % shift + shift, end - largest + shift, shift):
                yield window(first, first + largest)

        def refine(start: int, cut: int) -> int:
            # A side with few frames has a near-singular covariance, and would always win.
            near = range(
                max(cut - reach // 3, start + margin),
                min(cut + reach // 3, end - margin) + 1,
                count(self.fine_step),
            )
            return series.best_cut(max(cut - reach, 0), near, min(cut + reach, end))[0]

        return search(end, windows, series.best_cut, penalties, refine)


def growing(series: Series, *, penalty: float, **rules: float) -> Changes:
    cuts = Rules(**rules).passes(series, [penalty])[0]  # type: ignore[arg-type]
    return series.changes(cuts, penalty, rules["max_window"] / 2)


def _verified(cuts: list[Cut], others: list[int], tolerance: float) -> list[Cut]:
    frames, sorted_others = np.array([frame for frame, _ in cuts]), np.sort(others)
    low = np.searchsorted(sorted_others, frames - tolerance)
    high = np.searchsorted(sorted_others, frames + tolerance, side="right")
    return [cut for cut, seen in zip(cuts, high > low, strict=True) if seen]
