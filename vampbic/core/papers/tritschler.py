"""An outline of Tritschler and Gopinath's faster search. It doesn't come from their paper."""

from dataclasses import dataclass

from vampbic.core.papers.accelerating import AcceleratingWindow
from vampbic.core.papers.series import Cut, Series, Window


@dataclass(frozen=True, kw_only=True)
class Tritschler(AcceleratingWindow):
    """Tests only a window's last `retest` seconds: the rest has been tested before."""

    retest: float

    def best_cut(self, series: Series, window: Window) -> Cut:
        latest = window.candidates[-series.grid.count(self.retest) // window.candidates.step :]
        return series.best_cut(window._replace(candidates=latest))
