"""Words as hashes, and tables of hashes in a form that is small and that JSON can hold."""

import base64
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: A table keeps at most so many words or n-grams: the commonest.
MAX_ENTRIES = 100_000


def hash_of(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).encode(errors="replace"))


def least_count(counts: NDArray[np.intp]) -> int:
    """Return the lowest count that at most `MAX_ENTRIES` of these reach."""
    return 1 if len(counts) <= MAX_ENTRIES else int(np.sort(counts)[-MAX_ENTRIES - 1]) + 1


def pack(keys: ArrayLike, *columns: ArrayLike) -> str:
    """Return a table of ascending hashes, and columns of counts, as compressed text."""
    table = np.column_stack([np.diff(keys, prepend=0), *columns]).astype("<u4")
    # The high bytes of gaps and counts are mostly zero, and compress best side by side.
    return base64.b64encode(zlib.compress(table.view(np.uint8).T.tobytes())).decode()


def unpack(packed: str, columns: int) -> list[list[int]]:
    """Return the hashes that `pack` was given, and then each of its columns."""
    planes = np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.uint8)
    gaps, *rest = planes.reshape(4 * (1 + columns), -1).T.copy().view("<u4").T
    return [column.tolist() for column in (gaps.cumsum(), *rest)]
