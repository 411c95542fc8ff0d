"""One vector for a head word and its modifier (Annesi, Croce and Basili, 2014).

Each takes rows of unit length and gives rows of unit length, whose inner product is the
similarity of two phrases. That keeps a kernel built on them positive semi-definite.
"""

import numpy as np

from gpal.gp.structures import Composition, WordVectors

_STRETCH = 2.0
_SUBSPACE_SHARE = 5  # one dimension in so many


def additive(heads: WordVectors, modifiers: WordVectors) -> WordVectors:
    return unit(heads + modifiers)


def multiplicative(heads: WordVectors, modifiers: WordVectors) -> WordVectors:
    return unit(heads * modifiers)


def dilation(heads: WordVectors, modifiers: WordVectors) -> WordVectors:
    """The modifier, stretched along the head (Mitchell and Lapata, 2010)."""
    along = (heads * modifiers).sum(axis=1, keepdims=True)
    return unit(modifiers + (_STRETCH - 1) * along * heads)


def subspace(heads: WordVectors, modifiers: WordVectors) -> WordVectors:
    """Both words, kept only in the dimensions where they agree most: their support subspace."""
    ranks = np.argsort(np.argsort(-heads * modifiers, axis=1, kind="stable"), axis=1)
    support = ranks * _SUBSPACE_SHARE < heads.shape[1]
    return unit(np.hstack([unit(heads * support), unit(modifiers * support)]))


def unit(rows: WordVectors) -> WordVectors:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    scaled: WordVectors = rows / np.where(lengths > 0, lengths, 1)
    return scaled


COMPOSITIONS: dict[str, Composition] = {
    each.__name__: each for each in (additive, multiplicative, dilation, subspace)
}
