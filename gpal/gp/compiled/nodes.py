"""Finds the pairs of nodes that can match, without looking at any other pair."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from gpal.gp.arrays import Ints
from gpal.gp.structures import Hashes

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

NONE = -1
THREADS: int = cast(Any, numba.config).NUMBA_NUM_THREADS


def compiled(function: FunctionT) -> FunctionT:
    """Kept on disk between runs, and free of the interpreter's lock so that threads can share."""
    return cast(FunctionT, numba.njit(cache=True, nogil=True, fastmath={"contract"})(function))


def numbered(a: Hashes, b: Hashes) -> tuple[Ints, Ints]:
    """The keys of two packs as small numbers, equal where the keys are."""
    numbers = np.unique(np.concatenate([a, b]), return_inverse=True)[1]
    return numbers[: len(a)], numbers[len(a) :]


@compiled
def chain(keys: Ints, start: int, stop: int, first: Ints, following: Ints) -> None:
    """Link one structure's nodes by key: from `first[key]` along `following`, in their order."""
    for node in range(stop - 1, start - 1, -1):
        following[node] = first[keys[node]]
        first[keys[node]] = node


@compiled
def unchain(keys: Ints, start: int, stop: int, first: Ints) -> None:
    for node in range(start, stop):
        first[keys[node]] = NONE


@compiled
def longest(starts: Ints) -> int:
    return int(np.diff(starts).max())


@compiled
def link(arities: NDArray[np.int32]) -> tuple[Ints, Ints]:
    """The children of a node are `children[offsets[node] : offsets[node + 1]]`."""
    offsets = np.zeros(len(arities) + 1, np.intp)
    children, waiting = np.empty(len(arities), np.intp), np.empty(len(arities), np.intp)
    height = 0
    for node, arity in enumerate(arities):
        height -= arity
        offsets[node + 1] = offsets[node] + arity
        for place in range(arity):
            children[offsets[node] + place] = waiting[height + place]
        waiting[height] = node
        height += 1
    return offsets, children
