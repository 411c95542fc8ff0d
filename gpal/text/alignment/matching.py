"""Matches each word of a source or its MT with the most similar word of the other."""

from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpal.text.embeddings import Vectors
from gpal.text.tokens import token_spans

Indices: TypeAlias = NDArray[np.int64]

_BLOCK = 1024  # words compared at a time, so that a very long pair needs no square matrix


class Pieces(NamedTuple):
    """A text as an encoder splits it."""

    spans: Indices  # (pieces, 2): each one's start and end in the text
    vectors: Vectors  # (pieces, width)


@dataclass(frozen=True, eq=False)
class EncodedWords:
    """A text's tokens, punctuation included, each with the mean direction of its pieces."""

    texts: list[str]
    spans: Indices  # (words, 2)
    vectors: Vectors  # (words, width), of unit length
    #: The length of each piece's vector, which follows the kind of word and how well it fits.
    piece_norms: Vectors

    @classmethod
    def of(cls, text: str, pieces: Pieces) -> Self | None:
        """Return the words, or None if there are none. Tokens that share a piece are one word."""
        spans = np.array(token_spans(text), dtype=int).reshape(-1, 2)
        first = np.searchsorted(pieces.spans[:, 1], spans[:, 0], side="right")
        stop = np.searchsorted(pieces.spans[:, 0], spans[:, 1])
        encoded = first < stop
        if not encoded.any():
            return None
        spans, first, stop = spans[encoded], first[encoded], stop[encoded]
        opens = np.append(True, first[1:] >= stop[:-1])
        closes = np.roll(opens, -1)
        spans = np.column_stack([spans[opens, 0], spans[closes, 1]])
        sums = [pieces.vectors[a:b].sum(0) for a, b in zip(first[opens], stop[closes], strict=True)]
        return cls(
            [text[start:end] for start, end in spans.tolist()],
            spans,
            unit(np.array(sums)),
            np.linalg.norm(pieces.vectors, axis=1),
        )

    @property
    def lengths(self) -> Indices:
        return self.spans[:, 1] - self.spans[:, 0]


@dataclass(frozen=True, eq=False)
class WordMatches:
    """One side's words, and the best match of each on the other side."""

    words: EncodedWords
    counterpart: Indices
    similarity: Vectors  # the cosine with the counterpart
    mutual: NDArray[np.bool_]  # whether the word is also its counterpart's best match


def match(source: EncodedWords, mt: EncodedWords) -> tuple[WordMatches, WordMatches]:
    """Return the source's matches and the MT's: the Argmax method of Jalili Sabet et al. (2020)."""
    forward, backward = _nearest(source.vectors, mt.vectors), _nearest(mt.vectors, source.vectors)

    def side(
        words: EncodedWords, other: EncodedWords, there: Indices, back: Indices
    ) -> WordMatches:
        similarity = (words.vectors * other.vectors[there]).sum(1)
        return WordMatches(words, there, similarity, back[there] == np.arange(len(there)))

    return side(source, mt, forward, backward), side(mt, source, backward, forward)


def unit(vectors: Vectors) -> Vectors:
    """Return the vectors, along the last axis, at unit length."""
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
    return scaled


def _nearest(rows: Vectors, among: Vectors) -> Indices:
    blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
    return np.concatenate([(block @ among.T).argmax(1) for block in blocks])
