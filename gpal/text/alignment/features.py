"""Features of a source and its MT, from how their words match."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from gpal.text.alignment.matching import EncodedWords, Pieces, WordMatches, match, unit
from gpal.text.embeddings import Vectors

Spans: TypeAlias = list[tuple[int, int]]

_SHORT_WORD = 3  # characters. Such words are mostly grammar, which two languages seldom share
#: Below these cosines a word has no counterpart. They suit LaBSE, whose median is about 0.8.
_UNMATCHED, _UNMATCHED_IF_SHORT = 0.6, 0.5

# In the order in which `_side` and `_pair` give them.
_SIDE = {
    "match": "How closely the words of the {} are matched",
    "weak_match": "How closely the worst tenth of the {} is matched",
    "worst_match": "The worst matched word of the {}",
    "long_mismatch": "Poorly matched long words in the {}",
    "short_match": "How closely the short words of the {} are matched",
    "paired": "Words of the {} with a counterpart of their own",
    "flow": "How alike the encoder finds neighbouring words of the {}",
    "norm": "The encoder's response to the words of the {}",
    "norm_spread": "How much the encoder's response varies within the {}",
}
_PAIR = {
    "sentence_match": "How alike the source and MT are in meaning",
    "translated_match": "How closely source words are matched, copied words aside",
    "focus_change": "How much more alike the MT's words are than the source's",
    "reordering": "How far words move between source and MT",
    "jumps": "Neighbouring source words that the MT parts",
}
#: What each feature is called on a page.
ALIGNMENT_TITLES = {
    f"{side.lower()}_{name}": title.format(side)
    for side in ("source", "MT")
    for name, title in _SIDE.items()
} | _PAIR


class AlignedPair(NamedTuple):
    """All that is kept of one pair."""

    features: list[float]  # for each of `ALIGNMENT_TITLES`; NaN where undefined
    source_unmatched: Spans
    mt_unmatched: Spans


def compare(source: str, mt: str, source_pieces: Pieces, mt_pieces: Pieces) -> AlignedPair:
    """Return a pair's features and unmatched words. A pair with an empty side has neither."""
    source_words, mt_words = EncodedWords.of(source, source_pieces), EncodedWords.of(mt, mt_pieces)
    if source_words is None or mt_words is None:
        return AlignedPair([math.nan] * len(ALIGNMENT_TITLES), [], [])
    forward, backward = match(source_words, mt_words)
    features = *_side(forward), *_side(backward), *_pair(forward, backward)
    return AlignedPair(list(map(float, features)), _unmatched(forward), _unmatched(backward))


def _side(matches: WordMatches) -> tuple[float, ...]:
    words, similarity = matches.words, matches.similarity
    long = words.lengths > _SHORT_WORD
    return (
        float(np.average(similarity, weights=words.lengths)),
        float(np.quantile(similarity, 0.1)),
        similarity.min(),
        _mean(long * (1 - similarity)),
        _mean(similarity[~long & _is_word(words)]),
        matches.mutual.mean(),
        _mean((words.vectors[1:] * words.vectors[:-1]).sum(1)),
        words.piece_norms.mean(),
        words.piece_norms.std(),
    )


def _pair(source: WordMatches, mt: WordMatches) -> tuple[float, ...]:
    source_centre, mt_centre = source.words.vectors.mean(0), mt.words.vectors.mean(0)
    counterparts = (mt.words.texts[j] for j in source.counterpart)
    pairs = zip(source.words.texts, counterparts, strict=True)
    translated = np.array([word.lower() != other.lower() for word, other in pairs])
    # Places of the words that are each other's best match. Distances are in words, not shares of
    # the text, so that a paragraph compares with a sentence.
    here, there = np.flatnonzero(source.mutual), source.counterpart[source.mutual]
    moved = np.argsort(there) - np.arange(len(there))
    return (
        float(unit(source_centre) @ unit(mt_centre)),
        _mean(source.similarity[translated]),
        float(np.linalg.norm(mt_centre) - np.linalg.norm(source_centre)),
        _mean(np.log1p(np.abs(moved))),
        _mean(np.log1p(np.abs(np.diff(here) - np.diff(there)))),
    )


def _unmatched(matches: WordMatches) -> Spans:
    words = matches.words
    least = np.where(words.lengths > _SHORT_WORD, _UNMATCHED, _UNMATCHED_IF_SHORT)
    spans = words.spans[(matches.similarity < least) & _is_word(words)]
    return [(start, end) for start, end in spans.tolist()]


def _is_word(words: EncodedWords) -> np.typing.NDArray[np.bool_]:
    """Return which tokens are not punctuation."""
    return np.array([any(map(str.isalnum, text)) for text in words.texts])


def _mean(values: Vectors) -> float:
    return float(values.mean()) if len(values) else math.nan
