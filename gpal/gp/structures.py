"""Strings and trees, as the kernels on them see them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpal.gp.arrays import Ints

Hashes: TypeAlias = NDArray[np.int64]
WordVectors: TypeAlias = NDArray[np.floating[Any]]
#: What a node means: nothing, a word, or a head word and its modifier.
Sense: TypeAlias = tuple[()] | tuple[str] | tuple[str, str]
#: From rows of heads and rows of modifiers to rows of unit length.
Composition: TypeAlias = Callable[[WordVectors, WordVectors], WordVectors]


@lru_cache(maxsize=2**16)
def symbol(label: str) -> int:
    """A 64-bit hash, so that structures made apart need no common vocabulary."""
    digest = blake2b(label.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Structure:
    """Nodes in post-order. A string is a row of leaves.

    Two nodes match if their labels are equal: fully if they have no senses, and otherwise by the
    inner product of their senses' vectors. Nodes of one label have all a sense, or none.
    """

    labels: Hashes
    arities: NDArray[np.int32]
    senses: tuple[Sense, ...]  # one for each node, or none at all
    vectors: Mapping[str, WordVectors]  # of unit length, and shared between structures

    @classmethod
    def of(
        cls,
        labels: Sequence[str],
        arities: Sequence[int] | None = None,
        senses: Sequence[Sense] = (),
        vectors: Mapping[str, WordVectors] | None = None,
    ) -> Self:
        hashes = np.fromiter(map(symbol, labels), np.int64, len(labels))
        shape = np.array([0] * len(labels) if arities is None else arities, dtype=np.int32)
        return cls(hashes, shape, tuple(senses), vectors or {})

    def __repr__(self) -> str:
        """Equal for equal content: the keys of `Inputs` are made from it."""
        content = self.labels.tobytes() + self.arities.tobytes() + ascii(self.senses).encode()
        return f"<Structure {blake2b(content, digest_size=8).hexdigest()}>"


class Pack(NamedTuple):
    """Some structures end to end, as plain arrays for compiled code."""

    starts: Ints  # each structure's first node, and then the number of nodes
    labels: Hashes
    arities: NDArray[np.int32]
    senses: Ints  # each node's row among the pack's vectors; row 0 is for nodes with no sense


def pack(structures: Sequence[Structure], compose: Composition) -> tuple[Pack, WordVectors]:
    """The pack, and a vector for each distinct sense in it."""
    starts = np.cumsum([0, *(len(each.labels) for each in structures)])
    places = np.zeros(starts[-1], dtype=np.intp)
    rows: dict[Sense, int] = {(): 0}
    meanings: list[list[WordVectors]] = []
    for start, structure in zip(starts, structures, strict=False):
        for node, sense in enumerate(structure.senses, start):
            if sense not in rows:
                rows[sense] = len(rows)
                meanings.append([structure.vectors[word] for word in sense])
            places[node] = rows[sense]
    labels = np.concatenate([each.labels for each in structures])
    arities = np.concatenate([each.arities for each in structures])
    return Pack(starts, labels, arities, places), _composed(meanings, compose)


def similarities(a: tuple[Pack, WordVectors], b: tuple[Pack, WordVectors]) -> NDArray[np.float64]:
    """Between the senses of two packs, with a row and a column of ones for having none.

    Only nodes of one label are ever compared, so other entries stay zero: most, with phrases.
    """
    table = np.zeros((len(a[1]) + 1, len(b[1]) + 1))
    table[0], table[:, 0] = 1, 1
    ours, theirs = _senses_by_label(a[0]), _senses_by_label(b[0])
    for label in sorted(ours.keys() & theirs.keys()):
        rows, columns = ours[label], theirs[label]
        table[np.ix_(rows, columns)] = a[1][rows - 1] @ b[1][columns - 1].T
    return table


def _senses_by_label(pack: Pack) -> dict[int, Ints]:
    nodes, found = np.flatnonzero(pack.senses), defaultdict(set)
    for label, sense in zip(pack.labels[nodes].tolist(), pack.senses[nodes].tolist(), strict=True):
        found[label].add(sense)
    return {label: np.array(sorted(senses)) for label, senses in found.items()}


def _composed(meanings: list[list[WordVectors]], compose: Composition) -> WordVectors:
    if not meanings:
        return np.zeros((0, 0))
    heads = np.array([words[0] for words in meanings], dtype=float)
    phrases = [row for row, words in enumerate(meanings) if len(words) == 2]
    modifiers = np.array([meanings[row][1] for row in phrases], dtype=float)
    composed = compose(heads[phrases], modifiers.reshape(len(phrases), heads.shape[1]))
    # A composition may be wider than a word.
    vectors = np.pad(heads, ((0, 0), (0, composed.shape[1] - heads.shape[1])))
    vectors[phrases] = composed
    return vectors
