"""Small tools for sequences of labels and levels."""

import numpy as np

from vampbic.base.arrays import Indices, Mask


def run_starts(labels: np.ndarray) -> Indices:
    """Where each run of equal labels begins."""
    return np.flatnonzero(np.r_[True, labels[1:] != labels[:-1]])


def true_runs(mask: Mask, shortest: int = 1) -> Indices:
    """(start, stop) of each run of true values that is long enough."""
    runs = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    return np.asarray(runs[runs[:, 1] - runs[:, 0] >= shortest])


def long_runs(mask: Mask, shortest: int) -> Mask:
    """The mask without its runs of true values that are too short."""
    kept = np.zeros_like(mask)
    for start, stop in true_runs(mask, shortest):
        kept[start:stop] = True
    return kept


def renumbered(labels: Indices) -> Indices:
    """The same groups, numbered from 0 with no gaps."""
    return np.asarray(np.cumsum(np.bincount(labels) > 0)[labels] - 1)


def sliding(reduce: np.ufunc, values: np.ndarray, before: int, after: int) -> np.ndarray:
    """The least or greatest value from `before` places back to `after` places on."""
    padded = np.pad(values, (before, after), mode="edge")
    result = values.copy()
    for offset in range(before + after + 1):
        reduce(result, padded[offset : offset + len(values)], out=result)
    return result
