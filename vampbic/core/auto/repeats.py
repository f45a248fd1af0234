"""Audio that repeats exactly, as jingles and loops do.

A copy vouches for its original in every test, so any stretch that is played twice would pass for
a source of its own. Only first occurrences are clustered.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vampbic.base.arrays import Frames, Indices
from vampbic.core.stats.calibration import whitened_by_steps

SNIPPET, STRIDE = 50, 5  # The frames that are matched together, and every how many are searched.
BATCH = 1000  # Snippets that are searched at once.
# Of the squared distance between successive frames. A copy is at most half a frame out of step,
# and no performance repeats itself so closely.
CLOSENESS = 0.7


def originals(frames: Frames) -> Indices:
    """For each frame, the first of which it is a copy, or else its own number."""
    first = np.arange(len(frames))
    if len(frames) < 3 * SNIPPET:
        return first
    whitened = np.nan_to_num(whitened_by_steps(frames))
    starts = np.arange(SNIPPET + 1, len(frames) - SNIPPET + 1, SNIPPET)
    earlier = _nearest_earlier(whitened, starts)
    own, original = np.add.outer(starts, range(SNIPPET)), np.add.outer(earlier, range(SNIPPET))
    to_original, to_previous = (
        ((whitened[own] - whitened[other]) ** 2).sum(axis=(1, 2)) for other in (original, own - 1)
    )
    for copy in np.flatnonzero(to_original < CLOSENESS * to_previous):
        first[own[copy]] = first[original[copy]]
    return first


def _nearest_earlier(frames: Frames, starts: Indices) -> Indices:
    """For the snippets at `starts`, where the most alike of those that end before them starts."""
    windows = sliding_window_view(frames, SNIPPET, axis=0)[:, :, ::STRIDE].swapaxes(1, 2)
    sought = windows[starts].reshape(len(starts), -1)
    best, found = np.full(len(starts), -np.inf), np.zeros_like(starts)
    for first in range(0, starts[-1] - SNIPPET, BATCH):
        snippets = windows[first : first + BATCH].reshape(-1, sought.shape[1])
        later = np.flatnonzero(starts - SNIPPET > first)
        nearness = sought[later] @ snippets.T  # Less half the squared distance, but for a constant.
        nearness -= np.einsum("ij,ij->i", snippets, snippets) / 2
        nearness[first + np.arange(len(snippets)) >= starts[later, None] - SNIPPET] = -np.inf
        peaks = nearness.max(axis=1)
        better = peaks > best[later]
        found[later[better]] = first + nearness[better].argmax(axis=1)
        best[later[better]] = peaks[better]
    return found
