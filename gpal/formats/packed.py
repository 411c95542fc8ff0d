"""Sequences too long to hold as Python objects, which take many times the size of their text."""

import pickle
import threading
import weakref
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import TypeVar, overload

from gpal.formats.limits import MEGABYTE

T = TypeVar("T")

#: Items are compressed once their pickles have reached this size.
_PLAIN_SIZE = 6 * MEGABYTE
_CHUNK = 256  # items
#: A spool that grows past this moves from memory to a temporary file.
_SPOOL_SIZE = 64 * MEGABYTE


class Spool:
    """Strings of bytes, by their number: in memory or, once they are many, in a temporary file."""

    def __init__(self, items: Iterable[bytes] = ()) -> None:
        self._file = SpooledTemporaryFile(_SPOOL_SIZE)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = array("Q", [0])
        self._lock = threading.Lock()
        self.extend(list(items))

    def extend(self, items: Sequence[bytes]) -> None:
        with self._lock:
            self._file.seek(self._offsets[-1])
            self._file.write(b"".join(items))
            for item in items:
                self._offsets.append(self._offsets[-1] + len(item))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, number: int) -> bytes:
        start, end = self._offsets[number : number + 2]
        with self._lock:
            self._file.seek(start)
            return self._file.read(end - start)

    def __reduce__(self) -> tuple[type["Spool"], tuple[list[bytes]]]:
        return Spool, ([self[number] for number in range(len(self))],)


class Packed(Sequence[T]):
    """A list that holds all but its first items in compressed chunks, so read it in order."""

    def __init__(self) -> None:
        self._first: list[T] = []
        self._chunks = Spool()
        self._last: list[T] = []  # too few for a chunk
        self._size = 0
        self._unpacked: tuple[int, list[T]] = (-1, [])

    def append(self, item: T) -> None:
        self._last.append(item)
        if len(self._last) == _CHUNK:
            data = pickle.dumps(self._last)
            self._size += len(data)
            if self._size < _PLAIN_SIZE:
                self._first += self._last
            else:
                self._chunks.extend([zlib.compress(data, level=1)])
            self._last = []

    def build(self) -> Sequence[T]:
        """Return the items, as a plain list if they are few."""
        return self if self._chunks else self._first + self._last

    def __len__(self) -> int:
        return len(self._first) + _CHUNK * len(self._chunks) + len(self._last)

    def __iter__(self) -> Iterator[T]:
        chunks = map(self._chunk, range(len(self._chunks) + 1))
        return chain(self._first, chain.from_iterable(chunks))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        position = range(len(self))[index]
        if position < len(self._first):
            return self._first[position]
        number, at = divmod(position - len(self._first), _CHUNK)
        return self._chunk(number)[at]

    def _chunk(self, number: int) -> list[T]:
        if number == len(self._chunks):
            return self._last
        if (unpacked := self._unpacked)[0] != number:
            unpacked = self._unpacked = number, pickle.loads(zlib.decompress(self._chunks[number]))
        return unpacked[1]


def packed(items: Iterable[T]) -> Sequence[T]:
    """Return the items as a list if they are few, and else packed."""
    found = Packed[T]()
    for item in items:
        found.append(item)
    return found.build()
