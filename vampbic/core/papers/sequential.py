"""Cheng and Wang's sequential metric-based segmentation."""

from dataclasses import dataclass

import numpy as np

from vampbic.base.arrays import Floats
from vampbic.core.changes import Changes
from vampbic.core.papers.series import Cut, PaperMethod, Series
from vampbic.core.runs import true_runs
from vampbic.core.stats import gaussian


@dataclass(frozen=True, kw_only=True)
class Sequential(PaperMethod):
    """Finds a window's first change and restarts there, or else shifts the window a little."""

    penalty: float
    stages: int
    window: float
    shift: float
    template: float
    second_template: float
    step: float

    def search(self, series: Series) -> Changes:
        count, cuts, start = series.grid.count, [], 0
        while start < len(series):
            stop = min(start + count(self.window), len(series))
            if cut := self._first_change(series, range(start, stop + 1, count(self.step))):
                cuts.append(cut)
            start = cut.frame if cut else start + count(self.shift)
        return series.changes(cuts, self.penalty, self.template)

    def _first_change(self, series: Series, steps: range) -> Cut | None:
        """The window's opening is the template, which is compared with each later stretch.

        A hill of positive ΔBIC that is wider than the template has a change near its start.
        """
        sums = gaussian.running(gaussian.statistics(series.frames, np.array(steps)))
        for template in (self.template, self.second_template)[: self.stages]:
            width = max(1, series.grid.count(template) // steps.step)
            stretches = sums[width:] - sums[:-width]
            bic_penalty = series.bic_penalty(2 * width * steps.step)
            gains = gaussian.glr(stretches[:1], stretches, series.ridge)
            hills = true_runs(gains > self.penalty * bic_penalty, width + 1)
            if len(hills):
                # A time on the curve is the sliding stretch's centre.
                step, gain = _greatest_distance(sums, hills[0, 0] + width // 2, width, series.ridge)
                return Cut(steps[step], gain / bic_penalty)
        return None


def _greatest_distance(sums: Floats, around: int, width: int, ridge: float) -> tuple[int, float]:
    """The step within `width` of `around` whose two sides differ most, and their GLR."""
    last = len(sums) - 1
    near = np.arange(max(around - width, 1), min(around + width, last - 1) + 1)
    before = sums[near] - sums[np.maximum(near - width, 0)]  # A side ends where the window does.
    after = sums[np.minimum(near + width, last)] - sums[near]
    gains = gaussian.glr(before, after, ridge)
    return int(near[gains.argmax()]), float(gains.max())
