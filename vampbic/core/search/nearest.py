"""Each point's k nearest neighbours, by a full search."""

import numpy as np

from vampbic.base.arrays import Floats, Frames, Indices
from vampbic.core.jit import kernel

TILE = 64  # Rows of the table of distances that fit in the cache.
LANES = 128  # Columns that are compared at once.


def nearest(points: Frames, hubness: Floats, near: Indices, count: int) -> tuple[Indices, Frames]:
    """Each point's neighbours outside its range `near`, and their nearness.

    Nearness is minus half the squared distance, less the neighbour's hubness.
    """
    halves, ones = 0.5 * (points**2).sum(axis=1), np.ones(len(points))
    rows = np.c_[points, -halves, ones].astype(np.float32)
    columns = np.c_[points, ones, -halves - hubness].T.astype(np.float32, order="C")
    found = np.zeros((len(points), count), np.int64)
    nearness = np.full((len(points), count), -np.inf, np.float32)
    _search(rows, columns, near, found, nearness)
    return found, nearness


@kernel
def _search(rows: Frames, columns: Frames, near: Indices, found: Indices, values: Frames) -> None:
    """The greatest values in each row of `rows @ columns`, outside its range `near`, and where."""
    shortlist = np.empty(len(rows) + 1, np.int64)  # With room for one that isn't kept.
    for first in range(0, len(rows), TILE):
        tile = rows[first : first + TILE] @ columns
        for at in range(first, first + len(tile)):
            row = tile[at - first]
            row[near[at, 0] : near[at, 1]] = -np.inf
            listed = _shortlist(row, found.shape[1], shortlist)
            _keep_greatest(row, shortlist[:listed], found[at], values[at])


@kernel
def _keep_greatest(row: Frames, columns: Indices, found: Indices, values: Frames) -> None:
    """An insertion sort into `values`, from whose end the rest fall."""
    for column in columns:
        if row[column] > values[-1]:
            rank = len(values) - 1
            while rank > 0 and values[rank - 1] < row[column]:
                values[rank], found[rank] = values[rank - 1], found[rank - 1]
                rank -= 1
            values[rank], found[rank] = row[column], column


@kernel
def _shortlist(row: Frames, count: int, columns: Indices) -> int:
    """List a few `columns`, among which are the `count` greatest, and give their number.

    The columns are dealt into lanes. A value under the peaks of `count` lanes can be left out.
    """
    peaks = np.full(LANES, -np.inf, np.float32)
    for first in range(0, len(row), LANES):
        part = row[first : first + LANES]
        for lane in range(len(part)):
            peaks[lane] = max(peaks[lane], part[lane])
    least = np.float32(np.inf if count <= LANES else -np.inf)
    for peak in peaks:
        if peak < least:
            above = np.int32(0)  # As narrow as the peaks, so that the loop vectorises well.
            for lane in range(LANES):
                above = np.int32(above + np.int32(peaks[lane] > peak))
            if above < count:
                least = peak
    listed = 0
    for lane in range(LANES):
        if peaks[lane] >= least:
            for column in range(lane, len(row), LANES):
                columns[listed] = column  # Then kept or not, which is quicker than a branch.
                listed += row[column] >= least
    return listed
