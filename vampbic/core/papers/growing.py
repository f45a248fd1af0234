"""Thlithi and others' reference algorithm: a window that grows, then slides."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from vampbic.core.changes import Changes
from vampbic.core.papers.series import Cut, PaperMethod, Series, Window
from vampbic.core.papers.window_search import search_windows


@dataclass(frozen=True, kw_only=True)
class Growing(PaperMethod):
    """A coarse search finds each change, a fine one places it, and a backward pass verifies it."""

    penalty: float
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

    def search(self, series: Series) -> Changes:
        (cuts,) = self.passes(series, [self.penalty])
        return series.changes(cuts, self.penalty, self.max_window / 2)

    def passes(self, series: Series, penalties: Sequence[float]) -> list[list[Cut]]:
        """A segmentation for each penalty."""
        if not self.bidirectional:
            return self._forward(series, penalties)
        mirrored = replace(series, frames=series.frames[::-1].copy())
        with ThreadPoolExecutor(1) as pool:
            backward = pool.submit(self._forward, mirrored, penalties)
            forward = self._forward(series, penalties)
        reach = self.tolerance / series.grid.hop
        return [
            _verified(cuts, [len(series) - cut.frame for cut in others], reach)
            for cuts, others in zip(forward, backward.result(), strict=True)
        ]

    def _forward(self, series: Series, penalties: Sequence[float]) -> list[list[Cut]]:
        windows, refine = partial(self._windows, series), partial(self._refined, series)
        return search_windows(len(series), windows, series.best_cut, penalties, refine)

    def _windows(self, series: Series, start: int) -> Iterator[Window]:
        count, end = series.grid.count, len(series)
        margin, step, shift = count(self.margin), count(self.step), count(self.shift)
        largest = count(self.max_window)

        def window(first: int, size: int) -> Window:
            stop = min(first + size, end)
            return Window(first, range(first + margin, stop - margin + 1, step), stop)

        for size in (*range(count(self.min_window), largest, count(self.growth)), largest):
            yield window(start, size)
            if start + size >= end:
                return
        # Sliding on the recording's own grid lets every pass meet the same windows.
        for first in range(start - start % shift + shift, end - largest + shift, shift):
            yield window(first, largest)

    def _refined(self, series: Series, start: int, frame: int) -> int:
        """Only the fine window's middle third is tried: a side with few frames always wins."""
        count, end = series.grid.count, len(series)
        margin, reach = count(self.margin), count(self.fine_window / 2)
        first = max(frame - reach // 3, start + margin)
        last = min(frame + reach // 3, end - margin)
        candidates = range(first, last + 1, count(self.fine_step))
        return series.best_cut(
            Window(max(frame - reach, 0), candidates, min(frame + reach, end))
        ).frame


def _verified(cuts: list[Cut], others: list[int], reach: float) -> list[Cut]:
    """The cuts that have one of the other frames within reach."""
    frames, sorted_others = np.array([cut.frame for cut in cuts]), np.sort(others)
    low = np.searchsorted(sorted_others, frames - reach)
    high = np.searchsorted(sorted_others, frames + reach, side="right")
    return [cut for cut, seen in zip(cuts, high > low, strict=True) if seen]
