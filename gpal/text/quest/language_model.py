"""The 1–3-gram counts of one side of a corpus, and the language model that they make.

A sentence of the corpus is scored without its own n-grams. Otherwise a model would be trained on
sentences that all look more fluent than new ones.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gpal.text.packing import hash_of, least_count, pack, unpack

_ORDERS = 3
_BOUNDARY = ""  # before a sentence's first word, and after its last
_VOCABULARY = 50_000  # the words that the lowest order shares its probability among
# For each order, the weight of the order below, as a count (MacKay and Peto, 1995).
_CONCENTRATIONS = (1000.0, 50.0, 10.0)


@dataclass(frozen=True)
class SentenceCounts:
    """How often a sentence's n-grams occur in the rest of the corpus."""

    #: For each order. The n-grams are those of the sentence with a boundary at each end.
    padded: list[list[int]]
    total: int  # the words and sentence ends in the rest of the corpus

    def of_order(self, order: int) -> list[int]:
        """Return the counts of the n-grams that lie within the sentence."""
        return self.padded[order - 1][1:-1]

    @property
    def log_probability(self) -> float:
        """The sentence's log10 probability, by trigrams with Dirichlet smoothing."""
        total = 0.0
        for end in range(1, len(self.padded[0])):
            probability = 1 / _VOCABULARY
            for past, weight in enumerate(_CONCENTRATIONS[: end + 1]):
                count = self.padded[past][end - past]
                context = self.padded[past - 1][end - past] if past else self.total
                probability = (count + weight * probability) / (context + weight)
            total += math.log10(probability)
        return total


@dataclass(frozen=True)
class LanguageModel:
    """Hashed n-gram counts of a corpus's different sentences. A large one's rarest are dropped."""

    sentences: str  # packed: a hash of each
    total: int  # their words and ends
    tables: list[str]  # packed, for each order: the n-grams and their counts
    least: list[int]  # for each order: an n-gram with a lower count is taken as unseen

    @classmethod
    def fit(cls, sentences: Iterable[Sequence[str]]) -> Self:
        different = {hash_of(words): words for words in sentences}
        tables, least = [], []
        for order in range(1, _ORDERS + 1):
            hashes = (h for words in different.values() for h in _counted(_ngrams(words, order)))
            keys, counts = np.unique(np.fromiter(hashes, np.uint32), return_counts=True)
            least.append(least_count(counts))
            tables.append(pack(keys[counts >= least[-1]], counts[counts >= least[-1]]))
        total = sum(len(words) + 1 for words in different.values())
        return cls(pack(sorted(different)), total, tables, least)

    def counts(self, words: Sequence[str]) -> SentenceCounts:
        included, padded = hash_of(words) in self._sentences, []
        for order, (table, least) in enumerate(zip(self._tables, self.least, strict=True), 1):
            ngrams = _ngrams(words, order)
            own = Counter(_counted(ngrams) if included else ())
            others = (table.get(ngram, 0) - own.get(ngram, 0) for ngram in ngrams)
            padded.append([count if count >= least else 0 for count in others])
        return SentenceCounts(padded, self.total - included * (len(words) + 1))

    @cached_property
    def quartiles(self) -> list[tuple[float, float]]:
        """For each order, the lower and upper quartile of the different n-grams' counts."""
        found = (np.quantile([*table.values()] or [0], [0.25, 0.75]) for table in self._tables)
        return [(float(lower), float(upper)) for lower, upper in found]

    @cached_property
    def _sentences(self) -> set[int]:
        return set(*unpack(self.sentences, 0))

    @cached_property
    def _tables(self) -> list[dict[int, int]]:
        return [dict(zip(*unpack(table, 1), strict=True)) for table in self.tables]


def _ngrams(words: Sequence[str], order: int) -> list[int]:
    padded = [_BOUNDARY, *words, _BOUNDARY]
    return [hash_of(padded[start : start + order]) for start in range(len(padded) - order + 1)]


def _counted(ngrams: list[int]) -> list[int]:
    """Return the n-grams that a sentence adds to the counts: its boundary is only one unigram."""
    return ngrams[1:] if ngrams[:1] == [hash_of([_BOUNDARY])] else ngrams
