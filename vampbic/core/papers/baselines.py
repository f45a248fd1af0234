"""The model-selection baselines of Cheng and Wang's paper: one search, three sets of rules."""

from collections.abc import Callable, Iterator

import numpy as np

from vampbic.core.changes import Changes
from vampbic.core.papers.series import Cut, Series
from vampbic.core.papers.window_search import Window, search
from vampbic.core.stats import gaussian


def chen(
    series: Series,
    *,
    penalty: float,
    min_window: float,
    growth: float,
    margin: float,
    step: float,
    exact_until: float,
) -> Changes:
    """A window that grows without limit.

    That costs the square of a steady stretch's length. So each time that the window doubles past
    `exact_until` its steps double too, and the best coarse candidate is searched again finely.
    """
    edge, stride = series.count(margin), series.count(step)

    def coarseness(size: int) -> int:
        return 1 << (size // series.count(exact_until)).bit_length()

    def windows(start: int) -> Iterator[Window]:
        grow = series.count(growth)
        for stop in _stops(series, start, min_window, lambda size, _: grow * coarseness(size)):
            yield Window(start, range(start + edge, stop - edge + 1, stride), stop)

    def test(start: int, candidates: range, stop: int) -> Cut:
        skip = coarseness(stop - start)
        if skip > 1 and candidates:
            best = candidates.index(series.best_cut(start, candidates[::skip], stop)[0])
            candidates = candidates[max(0, best - skip) : best + skip + 1]
        return series.best_cut(start, candidates, stop)

    return series.changes(search(len(series), windows, test, [penalty])[0], penalty, 2.0)


def tritschler(series: Series, *, penalty: float, retest: float, **rules: float) -> Changes:
    """A window that grows ever faster, and tests only its latest positions again."""

    def test(start: int, candidates: range, stop: int) -> Cut:
        return series.best_cut(start, candidates[-series.count(retest) // candidates.step :], stop)

    cuts = search(len(series), _accelerating(series, **rules), test, [penalty])[0]
    return series.changes(cuts, penalty, 2.0)


def t2(series: Series, *, penalty: float, **rules: float) -> Changes:
    """Hotelling's T² picks each window's candidate, so ΔBIC is computed only once."""

    def test(start: int, candidates: range, stop: int) -> Cut:
        if candidates:
            best = int(hotelling(series, np.array([start, *candidates, stop])).argmax())
            candidates = candidates[best : best + 1]
        return series.best_cut(start, candidates, stop)

    cuts = search(len(series), _accelerating(series, **rules), test, [penalty])[0]
    return series.changes(cuts, penalty, 2.0)


def hotelling(series: Series, edges: np.ndarray) -> np.ndarray:
    """T² at each inner edge, with the whole window's covariance."""
    sums = gaussian.running(gaussian.statistics(series.frames, edges))
    left, whole = sums[1:-1], sums[-1:]
    shifts = gaussian.means(left) - gaussian.means(whole - left)
    precision = np.linalg.inv(
        gaussian.covariance(whole[0]) + series.ridge * np.eye(shifts.shape[1])
    )
    weights = left[:, 0] * (1 - left[:, 0] / whole[0, 0])
    return np.asarray(weights * (shifts @ precision * shifts).sum(axis=1))


def _stops(
    series: Series, start: int, first: float, growth: Callable[[int, int], int]
) -> Iterator[int]:
    """Where successive windows end, given their growth by size so far and by round."""
    stop, round_ = start + series.count(first), 0
    while stop < len(series):
        yield stop
        round_ += 1
        stop += growth(stop - start, round_)
    yield len(series)


def _accelerating(
    series: Series,
    *,
    min_window: float,
    max_window: float,
    growth: float,
    margin: float,
    step: float,
) -> Callable[[int], Iterator[Window]]:
    edge, largest, grow = series.count(margin), series.count(max_window), series.count(growth)

    def windows(start: int) -> Iterator[Window]:
        for stop in _stops(series, start, min_window, lambda _, n: min(grow * n, largest // 4 + 1)):
            first = max(start, stop - largest)
            yield Window(first, range(first + edge, stop - edge + 1, series.count(step)), stop)

    return windows
