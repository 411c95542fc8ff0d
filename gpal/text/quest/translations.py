"""How many translations each source word has, by IBM Model 1 (Brown et al., 1993).

A pair that the model was trained on would give its rare words all the words of its own target as
translations. So the sources are dealt into folds by their hash, and a sentence, new or not, is
scored by the model that was trained without its fold.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gpal.progress import Progress, silent
from gpal.text.packing import hash_of, least_count, pack, unpack

WordsPair = tuple[Sequence[str], Sequence[str]]  # the words of a source and of its target

#: A translation counts as likely, or as possible, if p(t|s) is above these.
THRESHOLDS = (0.2, 0.01)

_FOLDS = 4
_ITERATIONS = 5
_MAX_WORDS = 80  # of a side. Longer pairs are cut short, since a pair costs its lengths' product
_MAX_LINKS = 10_000_000  # the sum of those products: some 15,000 pairs of news sentences
_BLOCK = 2000  # pairs whose links are handled at once
_NULL = 0  # the hash of the empty word, which any target word may translate


@dataclass(frozen=True)
class Translations:
    packed: str  # the source words and, for each fold and threshold, their numbers of translations

    @classmethod
    def fit(cls, pairs: Iterable[WordsPair], progress: Progress = silent) -> Self:
        folds: list[list[WordsPair]] = [[] for _ in range(_FOLDS)]
        for source, target in _affordable(pairs):
            share = _MAX_WORDS / max(len(source), len(target), _MAX_WORDS)
            start = source[: round(share * len(source))], target[: round(share * len(target))]
            folds[_fold(source)].append(start)
        hashes = (hash_of([word]) for source, _ in chain(*folds) for word in source)
        words, counts = np.unique(np.fromiter(hashes, np.uint32), return_counts=True)
        words = words[counts >= least_count(counts)]
        blocks, columns = [list(_blocks(fold)) for fold in folds], []
        for fold in range(_FOLDS):
            progress(fold / _FOLDS, "Learning word translations")
            sources, _, probabilities = model_one([*chain(*blocks[:fold], *blocks[fold + 1 :])])
            for threshold in THRESHOLDS:
                above = sources[probabilities > threshold]
                columns.append(above.searchsorted(words, "right") - above.searchsorted(words))
        return cls(pack(words, *columns))

    def numbers(self, source: Sequence[str]) -> list[list[int]]:
        """Return, for each of `THRESHOLDS`, the number of translations of each word."""
        first, words = _fold(source) * len(THRESHOLDS), [hash_of([word]) for word in source]
        tables = self._tables[first : first + len(THRESHOLDS)]
        return [[table.get(word, 0) for word in words] for table in tables]

    @cached_property
    def _tables(self) -> list[dict[int, int]]:
        words, *columns = unpack(self.packed, _FOLDS * len(THRESHOLDS))
        return [dict(zip(words, column, strict=True)) for column in columns]


class Links(NamedTuple):
    """Every way in which a target word of some pairs may come from a word of its own source."""

    #: The different word pairs, ascending: the source's hash, then the target's, in 64 bits.
    word_pairs: NDArray[np.uint64]
    word_pair: NDArray[np.int32]  # of each link; those of one target token are together
    sizes: NDArray[np.intp]  # the number of links of each target token

    @classmethod
    def of(cls, pairs: Sequence[WordsPair]) -> Self:
        links = [np.zeros(0, np.uint64)]
        for source, target in pairs:
            sources = np.array([_NULL, *(hash_of([word]) << 32 for word in source)], np.uint64)
            targets = np.array([hash_of([word]) for word in target], np.uint64)
            links.append(np.add.outer(targets, sources).ravel())
        word_pairs, word_pair = np.unique(np.concatenate(links), return_inverse=True)
        sizes = np.array([len(source) + 1 for source, target in pairs for _ in target], np.intp)
        return cls(word_pairs, word_pair.astype(np.int32), sizes)

    def expected_counts(self, probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
        """The E step: share each target token among its links, by their word pairs' p(t|s)."""
        shares = probabilities[self.word_pair]
        shares /= np.add.reduceat(shares, self.sizes.cumsum() - self.sizes).repeat(self.sizes)
        return np.bincount(self.word_pair, shares).astype(float)


def model_one(
    blocks: Sequence[Links],
) -> tuple[NDArray[np.uint64], NDArray[np.uint64], NDArray[np.float64]]:
    """Return each word pair's source hash (ascending), target hash and p(t|s), fitted by EM."""
    word_pairs = np.sort(np.concatenate([np.zeros(0, np.uint64), *(b.word_pairs for b in blocks)]))
    word_pairs = np.delete(word_pairs, np.flatnonzero(word_pairs[1:] == word_pairs[:-1]))
    places = [word_pairs.searchsorted(block.word_pairs) for block in blocks]
    sources, targets = np.divmod(word_pairs, np.uint64(2**32))
    source_of = sources.searchsorted(sources)  # the place of its first word pair
    probabilities = np.ones(len(word_pairs))
    for _ in range(_ITERATIONS):
        counts = np.zeros(len(word_pairs))
        for block, own in zip(blocks, places, strict=True):
            counts[own] += block.expected_counts(probabilities[own])
        probabilities = counts / np.bincount(source_of, counts)[source_of]
    return sources, targets, probabilities


def _affordable(pairs: Iterable[WordsPair]) -> Sequence[WordsPair]:
    """Return the different pairs or, if they have too many links, an evenly spaced sample."""
    different = list(dict.fromkeys((tuple(source), tuple(target)) for source, target in pairs))
    links = sum(min(len(s), _MAX_WORDS) * min(len(t), _MAX_WORDS) for s, t in different)
    return different[:: 1 + links // _MAX_LINKS]


def _blocks(pairs: Sequence[WordsPair]) -> Iterator[Links]:
    return (Links.of(pairs[start : start + _BLOCK]) for start in range(0, len(pairs), _BLOCK))


def _fold(source: Sequence[str]) -> int:
    return hash_of(source) % _FOLDS
