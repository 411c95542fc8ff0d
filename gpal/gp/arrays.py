"""Array types, and a matrix that grows without being copied at each step."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
RowIndex: TypeAlias = Sequence[int] | NDArray[Any] | slice  # positions, a boolean mask or a slice


def positions(rows: RowIndex, size: int) -> Ints:
    """The positions that `rows` selects among `size`."""
    selected: Ints = np.arange(size)[rows if isinstance(rows, slice) else _index(rows)]
    return selected


def column_squares(matrix: Floats) -> Floats:
    """The sum of squares down each column, with no temporary matrix."""
    squares: Floats = np.einsum("ij,ij->j", matrix, matrix)
    return squares


class Buffer:
    """A row-major matrix in the top left corner of a larger allocation."""

    def __init__(self, columns: int = 0) -> None:
        self._storage = np.zeros((0, columns))
        self._shape = 0, columns

    @property
    def view(self) -> Floats:
        return self._storage[: self._shape[0], : self._shape[1]]

    @property
    def padded_rows(self) -> Floats:
        """The rows in use with their spare columns: contiguous, so LAPACK needs no copy."""
        return self._storage[: len(self.view)]

    def resize(self, rows: int, columns: int) -> None:
        """Keep the entries that still fit. New entries hold arbitrary values."""
        height, width = self._storage.shape
        shape = _capacity(rows, height), _capacity(columns, width)
        if shape != (height, width):
            kept = self.view[:rows, :columns]
            self._storage = np.zeros(shape)
            self._storage[: kept.shape[0], : kept.shape[1]] = kept
        self._shape = rows, columns

    def append_rows(self, block: Floats) -> None:
        rows = len(self.view)
        self.resize(rows + len(block), block.shape[1])
        self.view[rows:] = block

    def append_columns(self, block: Floats) -> None:
        columns = self.view.shape[1]
        self.resize(len(block), columns + block.shape[1])
        self.view[:, columns:] = block

    def keep_rows(self, rows: Ints) -> None:
        """Become `view[rows]`, copying only the rows that change place."""
        moved = np.flatnonzero(rows != np.arange(len(rows)))
        self.view[moved] = self.view[rows[moved]]
        self.resize(len(rows), self.view.shape[1])


def _index(rows: Sequence[int] | NDArray[Any]) -> NDArray[Any]:
    # NumPy makes floats of an empty list, and then refuses them as an index.
    return np.asarray(rows, dtype=None if len(rows) else np.intp)


def _capacity(needed: int, current: int) -> int:
    roomy = needed + needed // 2 + 16
    return current if needed <= current <= 4 * roomy else roomy
