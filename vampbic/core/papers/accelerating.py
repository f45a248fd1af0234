"""A window whose growth itself grows, and which then slides. Two of the baselines share it."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

from vampbic.core.changes import Changes
from vampbic.core.papers.series import Cut, PaperMethod, Series, Window
from vampbic.core.papers.window_search import search_windows


@dataclass(frozen=True, kw_only=True)
class AcceleratingWindow(PaperMethod):
    """The nth growth is n times the first, up to a quarter of the longest window."""

    penalty: float
    min_window: float
    max_window: float
    growth: float
    margin: float
    step: float

    @abstractmethod
    def best_cut(self, series: Series, window: Window) -> Cut: ...

    def search(self, series: Series) -> Changes:
        windows, best_cut = partial(self._windows, series), partial(self.best_cut, series)
        (cuts,) = search_windows(len(series), windows, best_cut, [self.penalty])
        return series.changes(cuts, self.penalty)

    def _windows(self, series: Series, start: int) -> Iterator[Window]:
        frames = series.grid.count
        margin, largest = frames(self.margin), frames(self.max_window)
        stop = min(start + frames(self.min_window), len(series))
        for number in count(1):
            first = max(start, stop - largest)
            yield Window(first, range(first + margin, stop - margin + 1, frames(self.step)), stop)
            if stop == len(series):
                return
            stop = min(stop + min(number * frames(self.growth), largest // 4 + 1), len(series))
