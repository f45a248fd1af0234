"""An outline of Zhou and Hansen's T² search. It doesn't come from their paper."""

from dataclasses import dataclass

import numpy as np

from vampbic.base.arrays import Floats, Indices
from vampbic.core.papers.accelerating import AcceleratingWindow
from vampbic.core.papers.series import Cut, Series, Window
from vampbic.core.stats import gaussian


@dataclass(frozen=True, kw_only=True)
class T2(AcceleratingWindow):
    """Hotelling's T² picks each window's candidate, so ΔBIC is computed only once."""

    def best_cut(self, series: Series, window: Window) -> Cut:
        start, candidates, stop = window
        if candidates:
            best = int(hotelling(series, np.array([start, *candidates, stop])).argmax())
            window = window._replace(candidates=candidates[best : best + 1])
        return series.best_cut(window)


def hotelling(series: Series, edges: Indices) -> Floats:
    """T² at each inner edge, with the whole window's covariance."""
    sums = gaussian.running(gaussian.statistics(series.frames, edges))
    left, whole = sums[1:-1], sums[-1:]
    shifts = gaussian.means(left) - gaussian.means(whole - left)
    covariance = gaussian.covariance(whole[0]) + series.ridge * np.eye(shifts.shape[1])
    weights = left[:, 0] * (1 - left[:, 0] / whole[0, 0])
    return np.asarray(weights * (shifts @ np.linalg.inv(covariance) * shifts).sum(axis=1))
