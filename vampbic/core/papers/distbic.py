"""An outline of Delacourt and Wellekens' DISTBIC. It doesn't come from their paper."""

from dataclasses import dataclass, replace

import numpy as np

from vampbic.core.changes import Changes
from vampbic.core.papers.metric import Metric
from vampbic.core.papers.series import Cut, Series, with_confidences
from vampbic.core.stats import gaussian


@dataclass(frozen=True, kw_only=True)
class Distbic(Metric):
    """Keeps the peaks with a positive ΔBIC between the last one kept and the next candidate."""

    penalty: float

    def search(self, series: Series) -> Changes:
        peaks = super().search(series)
        edges = np.r_[0, peaks.boundaries, len(series)]
        pieces = gaussian.statistics(series.frames, edges)[:, None]
        cuts, before = [], pieces[0]
        for frame, after in zip(peaks.boundaries, pieces[1:], strict=True):
            gain = gaussian.glr(before, after, series.ridge)[0]
            strength = gain / series.bic_penalty(before[0, 0] + after[0, 0])
            if strength > self.penalty:
                cuts.append(Cut(frame, strength))
                before = after
            else:
                before = before + after
        boundaries, confidences = with_confidences(cuts, self.penalty)
        return replace(peaks, boundaries=boundaries, confidences=confidences)
