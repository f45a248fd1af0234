"""Products with a bank of filters, which is a matrix that is zero but for a band."""

import numpy as np

from vampbic.base.arrays import Floats, Frames

WIDTH = 16  # Columns that are multiplied at once, with only the rows that they need.


class Banded:
    """`Banded(matrix)(rows)` is `rows @ matrix`, for a fraction of the work.

    >>> Banded(np.eye(3, 2) + np.eye(3, 2, k=-1))(np.float32([[1, 2, 4]])).tolist()
    [[3.0, 6.0]]
    """

    def __init__(self, matrix: Floats) -> None:
        self.inputs, self.outputs = matrix.shape
        self.tiles: list[tuple[slice, slice, Frames]] = []
        for first in range(0, self.outputs, WIDTH):
            columns = slice(first, first + WIDTH)
            used = np.flatnonzero(matrix[:, columns].any(axis=1))
            rows = slice(used[0], used[-1] + 1)
            self.tiles.append((rows, columns, matrix[rows, columns].astype(np.float32)))

    def __call__(self, values: Frames) -> Frames:
        product = np.empty((*values.shape[:-1], self.outputs), np.float32)
        for rows, columns, tile in self.tiles:
            np.matmul(values[..., rows], tile, out=product[..., columns])
        return product
