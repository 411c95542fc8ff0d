"""What a GP is a function of: named columns of equal length."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import pairwise
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gpal.errors import InputError
from gpal.gp.arrays import RowIndex, positions


@dataclass(frozen=True, eq=False)
class Inputs:
    """Build with `Inputs.of`. A column is a NumPy array or a sparse matrix, a row per input."""

    columns: Mapping[str, Any]
    keys: NDArray[np.int64]  # a hash of each row's content: equal rows have equal keys
    memo: dict[Any, Any] = field(default_factory=dict, repr=False)  # for kernels
    by_column: Mapping[str, Any] = field(default_factory=dict, repr=False)  # see `indexed`

    @classmethod
    def of(cls, **columns: Any) -> Self:
        columns = {name: _canonical(column) for name, column in sorted(columns.items())}
        lengths = {name: column.shape[0] for name, column in columns.items()}
        if len(set(lengths.values())) != 1:
            raise InputError(f"Inputs need columns of one length, not {lengths}.")
        rows = zip(*map(_contents, columns.values()), strict=True)
        digests = (blake2b(b"|".join(row), digest_size=8).digest() for row in rows)
        return cls(columns, np.frombuffer(b"".join(digests), dtype=np.int64))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """The rows of one or more `parts`, which have the same columns."""
        columns = {name: _stack([part[name] for part in parts]) for name in parts[0].columns}
        return cls(columns, np.concatenate([part.keys for part in parts]))

    def take(self, rows: RowIndex) -> Self:
        index = positions(rows, len(self))
        columns = {name: column[index] for name, column in self.columns.items()}
        return type(self)(columns, self.keys[index])

    def indexed(self) -> Self:
        """Add a column-major copy of each sparse matrix, for quick products with a few rows."""
        copies = {name: c.tocsc() for name, c in self.columns.items() if sparse.issparse(c)}
        return replace(self, by_column=copies)

    @property
    def nbytes(self) -> int:
        columns = *self.columns.values(), *self.by_column.values()
        parts = ((c.data, c.indices, c.indptr) if sparse.issparse(c) else (c,) for c in columns)
        return sum(array.nbytes for arrays in parts for array in arrays)

    def __getitem__(self, name: str) -> Any:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self.keys)


def _canonical(column: Any) -> Any:
    if not sparse.issparse(column):
        return np.array(column)
    matrix = sparse.csr_array(column, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    return matrix


def _contents(column: Any) -> Iterator[bytes]:
    """Yield bytes for each row that tell it from others. A sparse row's are two checksums."""
    if sparse.issparse(column):
        indices, data = memoryview(column.indices.astype(np.int64)), memoryview(column.data)
        ends = pairwise(column.indptr.tolist())
        return (b"%x %x" % (crc32(indices[a:b]), crc32(data[a:b])) for a, b in ends)
    if column.dtype.kind in "OU":  # their bytes are addresses or padding
        return (repr(row).encode() for row in column)
    return map(np.ndarray.tobytes, column[:, None])


def _stack(columns: list[Any]) -> Any:
    if sparse.issparse(columns[0]):
        return sparse.vstack(columns, format="csr")
    return np.concatenate(columns)
