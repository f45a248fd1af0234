"""The search behind every growing-window method: test window after window, restart at a change."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from vampbic.core.papers.series import Cut


class Window(NamedTuple):
    start: int
    candidates: range
    stop: int


def search(
    length: int,
    windows: Callable[[int], Iterator[Window]],
    test: Callable[[int, range, int], Cut],
    penalties: Sequence[float],
    refine: Callable[[int, int], int] = lambda start, cut: cut,
) -> list[list[Cut]]:
    """The changes that each penalty gives, where `windows(start)` are those tried after a change.

    A window's best cut doesn't depend on the penalty, so the passes advance side by side, and
    those that restart at the same frame share all their work.
    """
    test = lru_cache(1 << 15)(test)
    found: list[list[Cut]] = [[] for _ in penalties]
    waiting, starts = {0: list(range(len(penalties)))}, [0]
    while starts:
        start = heapq.heappop(starts)
        passes = sorted(waiting.pop(start), key=penalties.__getitem__, reverse=True)
        for window in windows(start):
            cut, strength = test(*window)
            # ΔBIC that still rises at the last candidate is a change that lies beyond it.
            unsettled = window.stop < length and cut in window.candidates[-1:]
            if strength > penalties[passes[-1]] and not unsettled:
                cut = refine(start, cut)
                if cut not in waiting:
                    heapq.heappush(starts, cut)
                while passes and strength > penalties[passes[-1]]:
                    found[passes[-1]].append((cut, strength))
                    waiting.setdefault(cut, []).append(passes.pop())
                if not passes:
                    break
    return found
