"""Audio that repeats exactly, as jingles and loops do.

A copy vouches for its original in every test, so any stretch that is played twice would pass for
a source of its own. Only first occurrences are clustered.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vampbic.base.arrays import Frames, Indices
from vampbic.core.stats.calibration import whitened_by_steps

SNIPPET, STRIDE = 50, 5  # The frames that are matched together, and every how many are searched.
# Of the squared distance between successive frames. A copy is at most half a frame out of step,
# and no performance repeats itself so closely.
CLOSENESS = 0.7


def originals(frames: Frames) -> Indices:
    """For each frame, the first of which it is a copy, or else its own number."""
    first = np.arange(len(frames))
    if len(frames) < 3 * SNIPPET:
        return first
    # A snippet from every frame on, of which those side by side are looked up.
    whitened = np.nan_to_num(whitened_by_steps(frames))
    snippets = sliding_window_view(whitened, SNIPPET, axis=0)[:, :, ::STRIDE].swapaxes(1, 2)
    snippets = snippets.reshape(len(snippets), -1)
    starts = np.arange(SNIPPET + 1, len(snippets), SNIPPET)
    nearness = snippets[starts] @ snippets.T  # Less half the squared distance, but for a constant.
    nearness -= np.einsum("ij,ij->i", snippets, snippets) / 2
    earlier = [row[: start - SNIPPET].argmax() for start, row in zip(starts, nearness, strict=True)]
    own, original = np.add.outer(starts, range(SNIPPET)), np.add.outer(earlier, range(SNIPPET))
    to_original, to_previous = (
        ((whitened[own] - whitened[other]) ** 2).sum(axis=(1, 2)) for other in (original, own - 1)
    )
    for copy in np.flatnonzero(to_original < CLOSENESS * to_previous):
        first[own[copy]] = first[original[copy]]
    return first
