"""The features themselves, from a source, its MT and the statistics of a parallel corpus."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import regex
from numpy.typing import NDArray

from gpal.normal_forms import canonical
from gpal.progress import Progress, silent
from gpal.tags import strip_tags
from gpal.text.quest.language_model import LanguageModel
from gpal.text.quest.translations import Translations
from gpal.text.tokens import token_spans

#: What each feature is called on a page, in QuEst's order.
QUEST_TITLES = {
    "quest_src_tokens": "Tokens in the source",
    "quest_mt_tokens": "Tokens in the MT",
    "quest_src_token_length": "Token length in the source",
    "quest_src_lm": "Language model probability of the source",
    "quest_mt_lm": "Language model probability of the MT",
    "quest_mt_occurrences": "Occurrences of each word in the MT",
    "quest_src_translations_02": "Likely translations of each source word",
    "quest_src_translations_001": "Possible translations of each source word, by its rarity",
    "quest_src_unigram_q1": "Source words that are rare in the corpus",
    "quest_src_unigram_q4": "Source words that are common in the corpus",
    "quest_src_bigram_q1": "Source word pairs that are rare in the corpus",
    "quest_src_bigram_q4": "Source word pairs that are common in the corpus",
    "quest_src_trigram_q1": "Three-word source phrases that are rare in the corpus",
    "quest_src_trigram_q4": "Three-word source phrases that are common in the corpus",
    "quest_src_seen": "Source words found in the corpus",
    "quest_src_punct": "Punctuation marks in the source",
    "quest_mt_punct": "Punctuation marks in the MT",
}

_APOSTROPHE = regex.compile(r"(?<=\p{L})['’]|['’](?=\p{L})")
_JOINER = regex.compile(r"(?<=\w)-(?=\w)|(?<=\d)[.,:](?=\d)")
_PUNCTUATION = regex.compile(r"\p{Terminal_Punctuation}")  # . , : ; ? ! and their kin


def words_of(text: str) -> list[str]:
    """Return the tokens in lower case, split as by the Moses tokeniser that QuEst uses.

    Unlike the tokens that divide a time, `e-mail` and `3.5` are one each, and `l'eau` is two.
    """
    text = _APOSTROPHE.sub(" ", canonical(strip_tags(text)))
    spans = token_spans(_JOINER.sub("x", text))
    return [sys.intern(text[start:end].lower()) for start, end in spans]  # a corpus repeats them


@dataclass(frozen=True)
class QuestStatistics:
    """All that the features need of a corpus. No sentence's own words count in its favour."""

    source: LanguageModel
    target: LanguageModel
    translations: Translations

    @classmethod
    def fit(cls, pairs: Iterable[tuple[str, str]], progress: Progress = silent) -> Self:
        """Fit to sources with their translations: a parallel corpus, or a pool with its MT."""
        words = [(words_of(source), words_of(target)) for source, target in pairs]
        return cls(
            LanguageModel.fit(source for source, _ in words),
            LanguageModel.fit(target for _, target in words),
            Translations.fit(words, progress),
        )

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Rebuild the statistics from what `dataclasses.asdict` made of them."""
        source, target = LanguageModel(**data["source"]), LanguageModel(**data["target"])
        return cls(source, target, Translations(**data["translations"]))

    def features(self, sources: Sequence[str], mts: Sequence[str]) -> NDArray[np.float64]:
        """Return a row per segment and a column for each of `QUEST_TITLES`."""
        rows = [self._row(words_of(s), words_of(mt)) for s, mt in zip(sources, mts, strict=True)]
        return np.array(rows, dtype=float).reshape(len(rows), len(QUEST_TITLES))

    def _row(self, source: list[str], mt: list[str]) -> tuple[float, ...]:
        counts = self.source.counts(source)
        frequencies = counts.of_order(1)
        likely, possible = self.translations.numbers(source)
        quartiles = []
        for order, (lower, upper) in enumerate(self.source.quartiles, 1):
            quartiles.append(_mean([0 < count <= lower for count in counts.of_order(order)]))
            quartiles.append(_mean([count > upper for count in counts.of_order(order)]))
        return (
            len(source),
            len(mt),
            _mean([len(word) for word in source]),
            counts.log_probability,
            self.target.counts(mt).log_probability,
            len(mt) / len(set(mt)) if mt else 1.0,
            _mean(likely),
            _mean([count and n / count for n, count in zip(possible, frequencies, strict=True)]),
            *quartiles,
            _mean([count > 0 for count in frequencies]),
            *(sum(bool(_PUNCTUATION.match(word)) for word in side) for side in (source, mt)),
        )


def _mean(values: Sequence[float]) -> float:
    return sum(values) / max(len(values), 1)
