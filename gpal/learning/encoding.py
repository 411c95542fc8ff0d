"""From sentences to a GP's inputs, by statistics that are fitted once and then frozen."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import Sentences
from gpal.text.features import FEATURE_NAMES, Text, Vocabulary, dense_features
from gpal.text.ngrams import Tfidf, character_counts, word_counts
from gpal.text.scaling import Scaling
from gpal.text.tokens import TOKENISER_VERSION

MAX_SAMPLE = 3000

# The columns of the inputs, besides those named by `Encoder.ngrams`.
FEATURES = "features"
TOKENS = "tokens"


@dataclass(frozen=True)
class Encoder:
    """A sentence's encoding does not depend on what else is encoded with it."""

    source_words: Vocabulary
    mt_words: Vocabulary
    given: list[str]
    scaling: Scaling
    ngrams: dict[str, Tfidf]

    @classmethod
    def fit(
        cls, sentences: Sentences, source_lang: str | None = None, target_lang: str | None = None
    ) -> Self:
        """Take statistics from a seeded sample of the pool. Unknown languages are guessed."""
        if len(sentences) == 0:
            raise InputError("There are no sentences to take statistics from.")
        sample = sentences.take(capped_sample(len(sentences), MAX_SAMPLE, seed=0))
        sources, mts = _split(sample)
        source_words = Vocabulary.fit(sources, source_lang)
        mt_words = Vocabulary.fit(mts, target_lang)
        given = sorted(name for name, column in sample.given.items() if np.isfinite(column).any())
        features = _beside(dense_features(sources, mts, source_words, mt_words), sample, given)
        ngrams = {name: Tfidf.fit(counts) for name, counts in _ngram_counts(sources, mts).items()}
        return cls(source_words, mt_words, given, Scaling.fit(features), ngrams)

    @property
    def feature_names(self) -> list[str]:
        return [*FEATURE_NAMES, *self.given]

    def encode(self, sentences: Sentences) -> Inputs:
        sources, mts = _split(sentences)
        built_in = dense_features(sources, mts, self.source_words, self.mt_words)
        columns = {
            name: self.ngrams[name].apply(counts)
            for name, counts in _ngram_counts(sources, mts).items()
        }
        columns[FEATURES] = self.scaling.apply(_beside(built_in, sentences, self.given))
        columns[TOKENS] = np.maximum(sentences.tokens, 1.0)  # an empty MT still has a finite noise
        return Inputs.of(**columns)

    def to_json(self) -> dict[str, Any]:
        return {"tokeniser": TOKENISER_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        if data["tokeniser"] != TOKENISER_VERSION:
            raise InputError(
                f"The model counts tokens by version {data['tokeniser']} of the tokeniser, and "
                f"this is version {TOKENISER_VERSION}. It must be fitted again."
            )
        return cls(
            Vocabulary(**data["source_words"]),
            Vocabulary(**data["mt_words"]),
            data["given"],
            Scaling(**data["scaling"]),
            {name: Tfidf(**statistics) for name, statistics in data["ngrams"].items()},
        )


def _split(sentences: Sentences) -> tuple[list[Text], list[Text]]:
    return list(map(Text.of, sentences.source)), list(map(Text.of, sentences.mt))


def _beside(built_in: Floats, sentences: Sentences, given: Sequence[str]) -> Floats:
    missing = np.full(len(sentences), np.nan)
    return np.column_stack([built_in, *(sentences.given.get(name, missing) for name in given)])


def _ngram_counts(sources: Sequence[Text], mts: Sequence[Text]) -> dict[str, Any]:
    return {
        "source_characters": character_counts(sources),
        "source_words": word_counts(sources),
        "mt_characters": character_counts(mts),
        "mt_words": word_counts(mts),
    }
