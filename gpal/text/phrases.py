"""How familiar a sentence's wording is: the pool as its own language model.

A sentence's own words are never counted in its favour, so it scores alike whether or not it was in
the sample. Otherwise a model would be trained on sentences that all look more fluent than new ones.
"""

import base64
import math
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np

_BUCKETS = 2**24  # about one unseen n-gram in a hundred collides with one of a full sample
_PSEUDOCOUNT = 0.5


class Familiarity(NamedTuple):
    frequency: float  # the mean of log(1 + count) over tokens
    tokens: float  # the share that occur elsewhere, like the next two
    pairs: float
    triples: float
    cohesion: float  # the mean pointwise mutual information of neighbouring tokens


@dataclass(frozen=True)
class Phrases:
    """Hashed 1–3-grams of the different sentences in a sample, in a form that JSON can hold."""

    sentences: list[int]  # a hash of each
    tokens: int
    packed: str  # the gaps between the sorted hashes of all occurrences, compressed

    @classmethod
    def fit(cls, sentences: Iterable[Sequence[str]]) -> Self:
        different = {_hash(tokens): tokens for tokens in sentences}
        hashes = [h for tokens in different.values() for h in chain(*_ngrams(tokens))]
        gaps = np.diff(np.sort(hashes), prepend=0).astype("<u4")
        packed = base64.b64encode(zlib.compress(gaps.tobytes(), level=1)).decode()
        return cls(sorted(different), sum(map(len, different.values())), packed)

    def familiarity(self, tokens: Sequence[str]) -> Familiarity:
        ngrams = _ngrams(tokens)
        sampled = _hash(tokens) in self._sampled
        own = Counter(chain(*ngrams) if sampled else ())
        total = max(self.tokens - sampled * len(tokens), 1)
        ones, twos, threes = (
            [max(self._counts.get(h, 0) - own.get(h, 0), 0) for h in hashes] for hashes in ngrams
        )
        information = [
            math.log((both + _PSEUDOCOUNT) / (left * right / total + _PSEUDOCOUNT))
            for (left, right), both in zip(pairwise(ones), twos[1:-1], strict=True)
        ]
        frequency = sum(map(math.log1p, ones)) / max(len(ones), 1)
        singles, pairs, triples = (
            sum(map(bool, counts)) / max(len(counts), 1) for counts in (ones, twos, threes)
        )
        return Familiarity(frequency, singles, pairs, triples, sum(information) / len(twos))

    @cached_property
    def _sampled(self) -> set[int]:
        return set(self.sentences)

    @cached_property
    def _counts(self) -> Counter[int]:
        gaps = np.frombuffer(zlib.decompress(base64.b64decode(self.packed)), dtype="<u4")
        return Counter(gaps.cumsum().tolist())


def _ngrams(tokens: Sequence[str]) -> list[list[int]]:
    """Hashes of the tokens, pairs and triples. The last two include the sentence's ends."""
    padded = ["", *tokens, ""]
    orders = zip(tokens), pairwise(padded), zip(padded, padded[1:], padded[2:], strict=False)
    return [[_hash(ngram) % _BUCKETS for ngram in order] for order in orders]


def _hash(tokens: Sequence[str]) -> int:
    return zlib.crc32(" ".join(tokens).encode(errors="replace"))
