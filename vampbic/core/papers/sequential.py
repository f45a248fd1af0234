"""Cheng and Wang's sequential metric-based segmentation."""

import numpy as np

from vampbic.core.changes import Changes
from vampbic.core.papers.series import Cut, Series
from vampbic.core.runs import true_runs
from vampbic.core.stats import gaussian


def sequential(
    series: Series,
    *,
    penalty: float,
    stages: int,
    window: float,
    shift: float,
    template: float,
    second_template: float,
    step: float,
) -> Changes:
    stride = series.count(step)
    widths = [max(1, series.count(t) // stride) for t in (template, second_template)[:stages]]
    cuts: list[Cut] = []
    start = 0
    while start < len(series):
        stop = min(start + series.count(window), len(series))
        cut = _first_change(series, range(start, stop + 1, stride), widths, penalty)
        if cut:
            cuts.append(cut)
        start = cut[0] if cut else start + series.count(shift)
    return series.changes(cuts, penalty, template)


def _first_change(series: Series, grid: range, widths: list[int], penalty: float) -> Cut | None:
    """The first change in a window, by each template in turn. Widths count steps of the grid."""
    sums = gaussian.running(gaussian.statistics(series.frames, np.array(grid)))
    for width in widths:
        windows = sums[width:] - sums[:-width]
        price = series.price(2 * width * grid.step)
        above = gaussian.glr(windows[:1], windows, series.ridge) > penalty * price
        wide = true_runs(above, width + 1)
        if not len(wide):
            continue
        hill = wide[0, 0] + width // 2  # A time on the curve is the sliding window's centre.
        near = np.arange(max(hill - width, 1), min(hill + width, len(grid) - 2) + 1)
        # The windows on each side of a candidate end where the search window does.
        before = sums[near] - sums[np.maximum(near - width, 0)]
        after = sums[np.minimum(near + width, len(grid) - 1)] - sums[near]
        gains = gaussian.glr(before, after, series.ridge)
        return grid[near[gains.argmax()]], float(gains.max()) / price
    return None
