"""Chen and Gopalakrishnan's window that grows without limit, as Cheng and Wang describe it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from vampbic.core.changes import Changes
from vampbic.core.papers.series import Cut, PaperMethod, Series, Window
from vampbic.core.papers.window_search import search_windows


@dataclass(frozen=True, kw_only=True)
class Chen(PaperMethod):
    """The search costs the square of a steady stretch's length.

    So each time that the window doubles past `exact_until` its steps double too, and the best
    coarse candidate is searched again finely.
    """

    penalty: float
    min_window: float
    growth: float
    margin: float
    step: float
    exact_until: float

    def search(self, series: Series) -> Changes:
        windows, best_cut = partial(self._windows, series), partial(self._best_cut, series)
        (cuts,) = search_windows(len(series), windows, best_cut, [self.penalty])
        return series.changes(cuts, self.penalty)

    def _windows(self, series: Series, start: int) -> Iterator[Window]:
        count = series.grid.count
        margin, size = count(self.margin), count(self.min_window)
        while True:
            stop = min(start + size, len(series))
            yield Window(start, range(start + margin, stop - margin + 1, count(self.step)), stop)
            if stop == len(series):
                return
            size += count(self.growth) * self._coarseness(series, size)

    def _best_cut(self, series: Series, window: Window) -> Cut:
        candidates, skip = window.candidates, self._coarseness(series, window.stop - window.start)
        if skip > 1 and candidates:
            coarse = series.best_cut(window._replace(candidates=candidates[::skip]))
            best = candidates.index(coarse.frame)
            window = window._replace(candidates=candidates[max(0, best - skip) : best + skip + 1])
        return series.best_cut(window)

    def _coarseness(self, series: Series, size: int) -> int:
        return 1 << (size // series.grid.count(self.exact_until)).bit_length()
