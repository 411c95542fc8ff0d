"""TF-IDF rows of unit length, whose inner products are cosines.

N-grams are hashed rather than looked up. One that the pool's sample lacks still counts, so a
sentence made of new words is unlike the others instead of being empty.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gpal.text.features import Text

_BUCKETS = 2**18


def character_counts(texts: Sequence[Text]) -> Any:
    """Counts of character 2–4-grams, within space-padded words."""
    # Each distinct word is cut up once; a sentence's counts are the sum of its words'.
    words: dict[str, int] = {}
    columns: list[int] = []
    ends = [0]
    for text in texts:
        columns.extend(words.setdefault(word, len(words)) for word in text.lower.split())
        ends.append(len(columns))
    occurrences = sparse.csr_array(
        (np.ones(len(columns)), np.array(columns, np.int32), np.array(ends, np.int32)),
        shape=(len(texts), len(words)),
    )
    return occurrences @ _hash((_character_ngrams(f" {word} ") for word in words), len(words))


def word_counts(texts: Sequence[Text]) -> Any:
    """Counts of tokens and of pairs of neighbouring tokens."""
    return _hash(([*t.tokens, *map(" ".join, pairwise(t.tokens))] for t in texts), len(texts))


@dataclass(frozen=True)
class Tfidf:
    """Document frequencies in a sample of the pool. A bucket that is not listed counts as one."""

    documents: int
    buckets: list[int]
    frequencies: list[int]

    @classmethod
    def fit(cls, counts: Any) -> Self:
        frequencies = np.bincount(counts.indices)
        buckets = np.flatnonzero(frequencies > 1)
        return cls(counts.shape[0], buckets.tolist(), frequencies[buckets].tolist())

    def apply(self, counts: Any) -> Any:
        """(1 + log count) × idf, scaled to unit length. A row with no n-grams stays zero."""
        rows = counts.sorted_indices()
        rows.data = (1 + np.log(rows.data)) * self._idf[rows.indices]
        rows.data /= np.repeat(np.sqrt((rows**2).sum(axis=1)), np.diff(rows.indptr))
        return rows

    @cached_property
    def _idf(self) -> NDArray[np.float64]:
        frequencies = np.ones(_BUCKETS)
        frequencies[self.buckets] = self.frequencies
        return 1 + np.log((1 + self.documents) / (1 + frequencies))


def _character_ngrams(word: str) -> list[str]:
    return [word[start : start + n] for n in (2, 3, 4) for start in range(len(word) - n + 1)]


def _hash(rows: Iterable[list[str]], size: int) -> Any:
    if size == 0:  # which scikit-learn refuses
        return sparse.csr_array((0, _BUCKETS))
    from sklearn.feature_extraction import FeatureHasher  # slow to load; fit workers never hash

    hasher = FeatureHasher(_BUCKETS, input_type="string", alternate_sign=False)
    return sparse.csr_array(hasher.transform(rows))
