"""How familiar a sentence's wording is: the pool as its own language model.

A sentence's own words are never counted in its favour, so it scores alike whether or not it was in
the sample. Otherwise a model would be trained on sentences that all look more fluent than new ones.
"""

import base64
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gpal.text.packing import hash_of

_BUCKETS = 2**24  # about one unseen n-gram in a hundred collides with one of a full sample
_PSEUDOCOUNT = 0.5

_Ints = NDArray[np.int64]

#: The columns of `Phrases.familiarity`.
FAMILIARITY = (
    "frequency",  # the mean of log(1 + count) over tokens
    "tokens",  # the share that occur elsewhere, like the next two
    "pairs",
    "triples",
    "cohesion",  # the mean pointwise mutual information of neighbouring tokens
)


@dataclass(frozen=True)
class Phrases:
    """Hashed 1–3-grams of the different sentences in a sample, in a form that JSON can hold."""

    sentences: list[int]  # a hash of each
    tokens: int
    packed: str  # the gaps between the sorted hashes of all occurrences, compressed

    @classmethod
    def fit(cls, sentences: Iterable[Sequence[str]]) -> Self:
        different = {hash_of(tokens): tokens for tokens in sentences}
        hashes = np.concatenate([order.hashes for order in _ngrams(list(different.values()))])
        gaps = np.diff(np.sort(hashes), prepend=0).astype("<u4")
        packed = base64.b64encode(zlib.compress(gaps.tobytes(), level=1)).decode()
        return cls(sorted(different), sum(map(len, different.values())), packed)

    def familiarity(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float64]:
        """Return a row of `FAMILIARITY` for each sentence, given as its tokens."""
        orders = _ngrams(sentences)
        sampled = np.array([hash_of(tokens) in self._sampled for tokens in sentences], dtype=bool)
        owners, hashes = map(np.concatenate, zip(*orders, strict=True))
        counts, own = self._count(hashes), sampled[owners]
        keys = owners[own] * _BUCKETS + hashes[own]
        _, which, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        counts[own] -= repeats[which]
        ends = np.cumsum([len(order.hashes) for order in orders])
        ones, twos, threes = np.split(counts.clip(0), ends[:-1])
        of_ones, of_twos, of_threes = (order.owners for order in orders)

        size = len(sentences)
        total = np.maximum(self.tokens - sampled * np.bincount(of_ones, minlength=size), 1)
        left = np.flatnonzero(of_ones[:-1] == of_ones[1:])  # of two neighbouring tokens
        owner = of_ones[left]
        both = twos[left + owner + 1]  # a sentence has one pair more than it has tokens
        expected = ones[left] * ones[left + 1] / total[owner]
        information = np.log((both + _PSEUDOCOUNT) / (expected + _PSEUDOCOUNT))

        sums = (
            (of_ones, np.log1p(ones), of_ones),
            (of_ones, ones > 0, of_ones),
            (of_twos, twos > 0, of_twos),
            (of_threes, threes > 0, of_threes),
            (owner, information, of_twos),
        )
        means = [
            np.bincount(rows, values, size) / np.bincount(over, minlength=size).clip(1)
            for rows, values, over in sums
        ]
        return np.column_stack(means)

    def _count(self, hashes: _Ints) -> _Ints:
        known, counts = self._counts
        order, places = np.argsort(hashes), np.empty_like(hashes)
        places[order] = np.searchsorted(known, hashes[order])  # far quicker in order
        return np.where(known[places] == hashes, counts[places], 0)

    @cached_property
    def _sampled(self) -> set[int]:
        return set(self.sentences)

    @cached_property
    def _counts(self) -> tuple[_Ints, _Ints]:
        """The sample's hashes in order, with one beyond them all, and how often each occurs."""
        gaps = np.frombuffer(zlib.decompress(base64.b64decode(self.packed)), dtype="<u4")
        return np.unique(np.append(gaps.cumsum(dtype=np.int64), _BUCKETS), return_counts=True)


class _Ngrams(NamedTuple):
    owners: _Ints  # the sentence that each is in
    hashes: _Ints


def _ngrams(sentences: Sequence[Sequence[str]]) -> list[_Ngrams]:
    """Return the tokens, pairs and triples. The last two include each sentence's ends.

    A CRC can be continued, so an n-gram's hash comes from that of the one a token shorter.
    """
    padded = chain.from_iterable(("", *tokens, "") for tokens in sentences)
    encoded = [token.encode(errors="replace") for token in padded]
    spaced = [b" " + token for token in encoded]
    ones = list(map(zlib.crc32, encoded))
    twos = list(map(zlib.crc32, spaced[1:], ones))
    threes = list(map(zlib.crc32, spaced[2:], twos))
    lengths = np.array([len(tokens) + 2 for tokens in sentences], dtype=np.int64)
    owners = np.repeat(np.arange(len(sentences)), lengths)
    after = np.cumsum(lengths)[owners] - np.arange(len(owners)) - 1  # places left in the sentence
    starts = (after > 0) & (after < lengths[owners] - 1), after > 0, after > 1
    return [
        _Ngrams(owners[kept], np.array(hashes, dtype=np.int64)[np.flatnonzero(kept)] % _BUCKETS)
        for hashes, kept in zip((ones, twos, threes), starts, strict=True)
    ]
