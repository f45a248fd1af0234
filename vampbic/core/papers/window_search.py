"""The search behind every growing-window method: test window after window, restart at a change."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from vampbic.core.papers.series import Cut, Window

REMEMBERED_WINDOWS = 1 << 15


def search_windows(
    length: int,
    windows: Callable[[int], Iterator[Window]],
    best_cut: Callable[[Window], Cut],
    penalties: Sequence[float],
    refine: Callable[[int, int], int] = lambda start, frame: frame,
) -> list[list[Cut]]:
    """The cuts that each penalty gives in `length` frames.

    `windows(start)` are those tried after a change at `start`, and `refine(start, frame)` places a
    change that one of them holds. A window's best cut doesn't depend on the penalty, so the passes
    advance side by side, and those that restart at the same frame share all their work.
    """
    best_cut = lru_cache(REMEMBERED_WINDOWS)(best_cut)
    found: list[list[Cut]] = [[] for _ in penalties]
    waiting, starts = {0: list(range(len(penalties)))}, [0]  # The passes that restart at a frame.
    while starts:
        start = heapq.heappop(starts)
        passes = sorted(waiting.pop(start), key=penalties.__getitem__, reverse=True)
        for window in windows(start):
            frame, strength = best_cut(window)
            # ΔBIC that still rises at the last candidate is a change that lies beyond it.
            unsettled = window.stop < length and frame in window.candidates[-1:]
            if unsettled or strength <= penalties[passes[-1]]:
                continue
            frame = refine(start, frame)
            if frame not in waiting:
                heapq.heappush(starts, frame)
            while passes and strength > penalties[passes[-1]]:
                found[passes[-1]].append(Cut(frame, strength))
                waiting.setdefault(frame, []).append(passes.pop())
            if not passes:
                break
    return found
