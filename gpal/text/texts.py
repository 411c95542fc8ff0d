"""Many texts, split once into arrays, so that each feature is computed for all at a time."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, compress, count
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gpal.normal_forms import canonical
from gpal.tags import strip_tags
from gpal.text import lexicon
from gpal.text.tokens import tokenize

Mask = NDArray[np.bool_]


class Texts:
    """One side of some segments. Arrays have an entry for each token of each text, in order.

    What depends only on a token's spelling is computed once for each different one.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.lower = [strip_tags(canonical(text)).lower() for text in texts]
        self._written = list(map(tokenize, texts))
        self.lengths = np.array(list(map(len, self._written)), dtype=np.intp)  # of each text
        self.owners = np.repeat(np.arange(len(texts)), self.lengths)  # the text that each is in
        self._spellings, self._spelling_ids = _numbered(chain.from_iterable(self._written))
        #: The different tokens in lower case, and each token's place among them.
        self.types, type_ids = _numbered(map(str.lower, self._spellings))
        self.type_ids = type_ids[self._spelling_ids]

    def __len__(self) -> int:
        return len(self.lower)

    @cached_property
    def tokens(self) -> list[list[str]]:
        """Each text's tokens, in lower case."""
        tokens, ends = self._lower_tokens(), np.cumsum(self.lengths).tolist()
        return [tokens[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def is_word(self) -> Mask:
        return self._starts(str.isalpha)

    @cached_property
    def is_uncapitalised(self) -> Mask:
        """Whether it is a word that is unlikely to be a name."""
        return self.is_word & ~self._starts(str.isupper)

    @cached_property
    def is_mark(self) -> Mask:
        """Whether it is punctuation or a symbol."""
        return ~self._starts(str.isalnum)

    def words(self) -> list[str]:
        """Return the words of all the texts, in lower case."""
        return list(compress(self._lower_tokens(), self.is_word.tolist()))

    def each(self, measure: Callable[[str], int]) -> NDArray[np.intp]:
        """Return a measure of each token in lower case."""
        return np.array(list(map(measure, self.types)), dtype=np.intp)[self.type_ids]

    def zipfs(self, language: str) -> NDArray[np.float64]:
        """Return each token's Zipf frequency in the language."""
        if language in lexicon.UNSPACED:
            values = (lexicon.zipfs(tokens, language) for tokens in self._written)
            return np.fromiter(chain.from_iterable(values), float)
        return np.array(lexicon.zipfs(self._spellings, language))[self._spelling_ids]

    def total(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return each text's sum of a value of each token."""
        return np.bincount(self.owners, values, len(self))

    def counts(self, where: Mask, types: Sequence[str]) -> Any:
        """Return how often each text has each of `types`, among the tokens `where`, as CSR."""
        places = dict(zip(types, count()))
        columns = np.array([places.get(each, -1) for each in self.types], np.intp)[self.type_ids]
        kept = where & (columns >= 0)
        entries = np.ones(kept.sum()), (self.owners[kept], columns[kept])
        return sparse.csr_array(entries, shape=(len(self), len(types)))

    def _lower_tokens(self) -> list[str]:
        return list(map(self.types.__getitem__, self.type_ids.tolist()))

    def _starts(self, test: Callable[[str], bool]) -> Mask:
        return np.fromiter(map(test, map(itemgetter(0), self._spellings)), bool)[self._spelling_ids]


def _numbered(tokens: Iterable[str]) -> tuple[list[str], NDArray[np.intp]]:
    """Return the different tokens, and each token's place among them."""
    firsts: dict[str, int] = {}
    first = np.fromiter(map(firsts.setdefault, tokens, count()), np.intp)
    places = np.cumsum(first == np.arange(len(first))) - 1
    return list(firsts), places[first]
