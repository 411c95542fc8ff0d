"""Dense features of a source sentence and its MT, with no corpus but the pool."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gpal.text.lexicon import choose_language, zipf
from gpal.text.tokens import tokenize

_RARE_ZIPF = 4.0  # under ten in a million
_SIDE = (
    *("log_tokens", "log_characters", "word_length", "punctuation", "digits", "capitals"),
    *("repetition", "pool_frequency", "zipf_mean", "zipf_min", "rare_words", "unknown_words"),
)
_PAIR = ("token_ratio", "character_ratio", "trigrams", "untranslated", "punctuation_mismatch")
FEATURE_NAMES = (*(f"{side}_{name}" for side in ("source", "mt") for name in _SIDE), *_PAIR)


@dataclass(frozen=True)
class Text:
    """One side of a segment, split once for all its features."""

    lower: str
    tokens: list[str]  # in lower case
    words: list[str]  # the tokens that start with a letter
    marks: list[str]  # the tokens that are punctuation or symbols
    capitals: int  # the number of tokens that start with one

    @classmethod
    def of(cls, text: str) -> Self:
        cased = tokenize(text)
        tokens = [token.lower() for token in cased]
        return cls(
            lower=text.lower(),
            tokens=tokens,
            words=[token for token in tokens if token[0].isalpha()],
            marks=[token for token in tokens if not token[0].isalnum()],
            capitals=sum(token[0].isupper() for token in cased),
        )


@dataclass(frozen=True)
class Vocabulary:
    """What is known of one side's words: their language, and their counts in the pool."""

    language: str | None
    counts: dict[str, int]

    @classmethod
    def fit(cls, texts: Sequence[Text], language: str | None) -> Self:
        counts = Counter(word for text in texts for word in text.words)
        # Seen once counts as unseen, so a sentence does not look commoner for being in the sample.
        repeated = {word: count for word, count in counts.items() if count > 1}
        return cls(choose_language(language, counts), repeated)


def dense_features(
    sources: Sequence[Text], mts: Sequence[Text], source_words: Vocabulary, mt_words: Vocabulary
) -> NDArray[np.float64]:
    """A row per segment and a column for each of `FEATURE_NAMES`."""
    rows = [
        (*_side(source, source_words), *_side(mt, mt_words), *_pair(source, mt))
        for source, mt in zip(sources, mts, strict=True)
    ]
    return np.array(rows, dtype=float).reshape(len(rows), len(FEATURE_NAMES))


def _side(text: Text, vocabulary: Vocabulary) -> tuple[float, ...]:
    tokens, words = max(len(text.tokens), 1), max(len(text.words), 1)
    zipfs = [zipf(word, vocabulary.language) for word in text.words]
    return (
        math.log1p(len(text.tokens)),
        math.log1p(len(text.lower)),
        sum(map(len, text.words)) / words,
        len(text.marks) / tokens,
        (len(text.tokens) - len(text.words) - len(text.marks)) / tokens,
        text.capitals / tokens,
        (len(text.words) - len(set(text.words))) / words,
        sum(math.log(vocabulary.counts.get(word, 1)) for word in text.words) / words,
        sum(zipfs) / words,
        min(zipfs, default=0.0),
        sum(value < _RARE_ZIPF for value in zipfs) / words,
        zipfs.count(0.0) / words,
    )


def _pair(source: Text, mt: Text) -> tuple[float, ...]:
    source_trigrams, mt_trigrams = _trigrams(source.lower), _trigrams(mt.lower)
    source_words = set(source.words)
    surplus = Counter(source.marks)
    surplus.subtract(mt.marks)
    return (
        math.log((1 + len(mt.tokens)) / (1 + len(source.tokens))),
        math.log((1 + len(mt.lower)) / (1 + len(source.lower))),
        len(source_trigrams & mt_trigrams) / max(len(source_trigrams | mt_trigrams), 1),
        sum(word in source_words for word in mt.words) / max(len(mt.words), 1),
        sum(map(abs, surplus.values())) / max(len(mt.tokens), 1),
    )


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}
