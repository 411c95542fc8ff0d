"""From sentences to a GP's inputs, by statistics that are fitted once and then frozen."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from gpal.errors import InputError, reading_stored_model
from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.learning.models.choice import ModelChoice, corpus_files
from gpal.learning.models.columns import (
    ADDED_FEATURES,
    FEATURES,
    MT_VECTOR,
    ORDER,
    SCORE,
    SHIFT_VECTOR,
    TOKENS,
    TRANSLATOR,
    WEIGHT,
    log_order,
)
from gpal.learning.models.priors.scaled import ScaledPrior
from gpal.learning.models.text_views import TextViews
from gpal.learning.pool import AnyPool, LabelledPool
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import ANYONE, Sentences
from gpal.progress import Progress, silent
from gpal.text.alignment import ALIGNMENT_TITLES, alignment_features, pair_vectors
from gpal.text.features import FEATURE_TITLES, POOL_FEATURES, Vocabulary, dense_features
from gpal.text.ngrams import Tfidf, character_counts, word_counts
from gpal.text.phrases import Phrases
from gpal.text.quest import QUEST_TITLES, QuestStatistics, corpus_statistics
from gpal.text.scaling import CLIP, Scaling
from gpal.text.texts import Texts
from gpal.text.tokens import TOKENISER_VERSION, count_tokens

MAX_SAMPLE = 3000

_AS_IS = Scaling([0.0], [1.0], None)
_NGRAMS = {"characters": character_counts, "words": word_counts}


@dataclass(frozen=True)
class Featuriser:
    """Turns sentences into inputs. A row depends on its own canonical text, and on no other."""

    words: list[Vocabulary]  # of the source and of the MT; empty if the text is not used
    given: list[str]
    per_token: bool  # each given feature is there twice, the second time divided by the length
    scaling: Scaling
    ngrams: dict[str, Tfidf]
    text_views: TextViews | None = None  # for the kernels on the text
    aligner: str | None = None  # the encoder that compares the source with the MT
    vector_scalings: dict[str, Scaling] = field(default_factory=dict)  # of the aligner's vectors
    prior: ScaledPrior | None = None
    paced: bool = False  # its model follows each translator's order of work
    quest: QuestStatistics | None = None  # of a corpus or the pool, for QuEst's features
    timed: bool = True  # the target is a time, so an empty MT is a translation from scratch
    expansion: float = 1.0  # the pool's tokens of MT for each token of its sources

    @classmethod
    def for_model(
        cls,
        choice: ModelChoice,
        sentences: Sentences,
        progress: Progress = silent,
        *,
        timed: bool = True,
    ) -> Self:
        """Take the statistics of a model's features from a seeded sample of the pool.

        No label is needed. Unknown languages are guessed. A target that is not `timed` has neither
        a prior nor an order of work.
        """
        if len(sentences) == 0:
            raise InputError("There are no sentences to take statistics from.")
        choice.check_installed(given_trees=bool(sentences.trees))
        recipe, languages = choice.recipe, [choice.source_lang, choice.target_lang]
        if timed and any(sentences.mt) and not all(sentences.mt):
            sentences = sentences.take([row for row, mt in enumerate(sentences.mt) if mt])
        sample = sentences.take(capped_sample(len(sentences), MAX_SAMPLE, seed=0))
        sample = _as_read(sample, timed)
        given = _known_columns(sample) if choice.reads_given else []
        features = choice.features_for(has_given=bool(given))
        if features == "given" and not given:
            raise InputError(
                "This model uses only given features, but there is no feat_* column with numbers "
                "in it. Add some, or choose the features 'text' or 'quest'."
            )
        sides = _split(sample) if features in ("text", "all") else {}
        words = list(map(Vocabulary.fit, sides.values(), languages))
        counts = _ngram_counts(sides) if recipe.ngrams else {}
        featuriser = cls(
            words,
            given,
            per_token=not recipe.plain,
            scaling=_AS_IS,
            ngrams={name: Tfidf.fit(each) for name, each in counts.items() if timed or each.nnz},
            aligner=choice.aligner,
            paced=timed and recipe.prior is not None,
            quest=_quest_statistics(choice, sample, progress) if features == "quest" else None,
            timed=timed,
            expansion=_expansion(sample) if timed else 1.0,
        )
        dense, prior, views = featuriser._dense(sample, sides, progress), None, None
        if timed and (general := choice.prior_in_force):
            keys = featuriser.feature_keys
            prior = ScaledPrior.of(general, keys, dense, sample, choice.words_per_hour)
        if choice.text_kernels:
            languages = [side.language for side in words] or languages
            views = TextViews.fit(choice, sample, languages, progress)
        scaling = Scaling.fit(dense, None if recipe.plain else CLIP)
        vectors = {
            name: Scaling.to_unit_length(rows) for name, rows in featuriser._vectors(sample).items()
        }
        return replace(
            featuriser, scaling=scaling, prior=prior, text_views=views, vector_scalings=vectors
        )

    @property
    def feature_keys(self) -> list[str]:
        """A lasting name for each column of the dense features."""
        return [key for key, _ in self._features]

    @property
    def feature_names(self) -> list[str]:
        """The same in plain words."""
        return [title for _, title in self._features]

    @property
    def added_features(self) -> int:
        """How many of the last features have a column of their own too. For times, none have."""
        return len(self._features) - len(FEATURE_TITLES) if self.words and not self.timed else 0

    def suits(self, choice: ModelChoice) -> bool:
        """Return whether it has all that the recipe needs. Old ones have no prior or order."""
        return self.paced or not self.timed or choice.recipe.prior is None

    def unscaled(self, sentences: Sentences, progress: Progress = silent) -> Floats:
        """Return the dense features as they are measured."""
        sentences = _as_read(sentences, self.timed)
        return self._dense(sentences, _split(sentences) if self.words else {}, progress)

    def transform(self, sentences: Sentences, progress: Progress = silent) -> Inputs:
        """Return the inputs. A sentence with no MT gets the features that its source suggests."""
        unknown = np.array([self.timed and not mt for mt in sentences.mt], dtype=bool)
        sentences = _as_read(sentences, self.timed)
        sides, size = _split(sentences) if self.words else {}, len(sentences)
        counts = _ngram_counts(sides) if self.ngrams else {}
        columns = {name: tfidf.apply(counts[name]) for name, tfidf in self.ngrams.items()}
        dense = self._dense(sentences, sides, progress)
        if unknown.any():
            dense = np.where(unknown[:, None], self._from_source(dense), dense)
        columns[FEATURES] = self.scaling.apply(dense)
        if self.added_features:
            columns[ADDED_FEATURES] = columns[FEATURES][:, -self.added_features :]
        columns[TOKENS] = np.maximum(sentences.tokens, 1.0)  # an empty MT still has a finite noise
        columns[TRANSLATOR] = np.array(sentences.translator or [ANYONE] * size, dtype=str)
        columns[ORDER] = log_order([np.nan] * size if sentences.order is None else sentences.order)
        columns[WEIGHT] = np.ones(size) if sentences.weights is None else sentences.weights
        for name, rows in self._vectors(sentences).items():
            columns[name] = self.vector_scalings[name].apply(rows).astype(np.float32)
        if self.prior:
            columns[SCORE] = self.prior.score(dense)[:, None]
        if self.text_views:
            columns |= self.text_views.columns(sentences, progress)
        return Inputs.of(**columns)

    def fill_cache(self, sentences: Sentences, progress: Progress) -> None:
        """Compute and cache the slow part of `transform`: parses, vectors and alignments."""
        sentences = _as_read(sentences, self.timed)
        if self.aligner:
            alignment_features(self.aligner, sentences.source, sentences.mt, progress)
        if self.text_views:
            self.text_views.columns(sentences, progress)

    @property
    def _features(self) -> list[tuple[str, str]]:
        given = [*self.given, *(f"{name} per token" for name in self.given if self.per_token)]
        return [
            *(FEATURE_TITLES.items() if self.words else ()),
            *(QUEST_TITLES.items() if self.quest else ()),
            *(ALIGNMENT_TITLES.items() if self.aligner else ()),
            *((f"given {name}", name) for name in given),
        ]

    def _from_source(self, dense: Floats) -> Floats:
        """Return the features to expect of sentences whose MT is missing. NaN is the pool's mean.

        A feature of the MT lies as many deviations from its mean as that of the source: a long
        source has a long MT. How the two will differ is unknown. So is how familiar the sentence
        is: a time from scratch may be of one that the pool lacks.
        """
        places = {key: place for place, key in enumerate(self.feature_keys)}
        centres, spreads = self.scaling.centres, self.scaling.spreads
        expected = np.full(dense.shape, np.nan)
        for key in FEATURE_TITLES if self.words else ():
            if key.startswith(("source_", "mt_", "brevity")) and key not in POOL_FEATURES:
                own, twin = places[key], places[key.replace("mt_", "source_")]
                deviations = (dense[:, twin] - centres[twin]) / spreads[twin]
                expected[:, own] = centres[own] + spreads[own] * deviations
        return expected

    def _vectors(self, sentences: Sentences) -> dict[str, Floats]:
        if not self.aligner:
            return {}
        found = pair_vectors(self.aligner, sentences.source, sentences.mt).astype(float)
        return {MT_VECTOR: found[:, 1], SHIFT_VECTOR: found[:, 1] - found[:, 0]}

    def _dense(self, sentences: Sentences, sides: dict[str, Texts], progress: Progress) -> Floats:
        blocks = [dense_features(sides["source"], sides["mt"], *self.words)] if self.words else []
        if self.quest:
            blocks.append(self.quest.features(sentences.source, sentences.mt))
        if self.aligner:
            blocks.append(
                alignment_features(self.aligner, sentences.source, sentences.mt, progress)
            )
        missing = np.full(len(sentences), np.nan)
        given = [sentences.given.get(name, missing) for name in self.given]
        # Many features are totals over a sentence, a log probability say, and the target is a rate.
        shares = [column / np.maximum(sentences.tokens, 1) for column in given if self.per_token]
        return np.column_stack([*blocks, *given, *shares])

    def to_json(self) -> dict[str, Any]:
        # `asdict` would copy each of the n-grams' many counts in turn.
        ngrams = {name: each.to_json() for name, each in self.ngrams.items()}
        fields = asdict(replace(self, ngrams={})) | {"ngrams": ngrams}
        return {"tokeniser": TOKENISER_VERSION, "reading": fields.pop("text_views"), **fields}

    @classmethod
    @reading_stored_model()
    def from_json(cls, data: dict[str, Any]) -> Self:
        if data["tokeniser"] != TOKENISER_VERSION:
            raise ValueError(
                f"it counts tokens by version {data['tokeniser']} of the tokeniser, and this is "
                f"version {TOKENISER_VERSION}"
            )
        prior, quest = data.get("prior"), data.get("quest")
        featuriser = cls(
            [Vocabulary(side["language"], Phrases(**side["phrases"])) for side in data["words"]],
            data["given"],
            data["per_token"],
            Scaling(**data["scaling"]),
            {name: Tfidf(**statistics) for name, statistics in data["ngrams"].items()},
            data["reading"] and TextViews(**data["reading"]),
            data.get("aligner"),
            {name: Scaling(**each) for name, each in data.get("vector_scalings", {}).items()},
            prior and ScaledPrior(**prior | {"scaling": Scaling(**prior["scaling"])}),
            data.get("paced", False),
            quest and QuestStatistics.from_json(quest),
            data.get("timed", True),
            data.get("expansion", 1.0),
        )
        featuriser._check()
        return featuriser

    def _check(self) -> None:
        """Refuse statistics that would fail only in use, or give wrong inputs with no error."""
        scalings = [self.scaling, *([self.prior.scaling] if self.prior else [])]
        lists = [each for scaling in scalings for each in (scaling.centres, scaling.spreads)]
        lists += [self.prior.weights] if self.prior else []
        if {len(each) for each in lists} != {len(self.feature_keys)}:
            raise ValueError("its statistics do not match its features")
        counts = (n for each in self.ngrams.values() for n in (each.documents, *each.frequencies))
        if min([*(spread for each in scalings for spread in each.spreads), *counts]) <= 0:
            raise ValueError("a spread or a count in its statistics is not positive")
        # Encoders may need files, and are left out.
        bare = replace(self, text_views=None, aligner=None, prior=None, scaling=_AS_IS)
        bare.transform(Sentences(["a"], ["a"], np.array([1])))


def fill_cache(choice: ModelChoice, pool: AnyPool, progress: Progress, *more: Sentences) -> None:
    """Compute and cache, with progress, the parses, vectors and corpus counts that are wanted."""
    if choice.text_kernels or choice.aligner or choice.corpus:
        timed = isinstance(pool, LabelledPool)
        featuriser = Featuriser.for_model(choice, pool.sentences, progress, timed=timed)
        for each in (pool.sentences, *more):
            featuriser.fill_cache(each, progress)


def _as_read(sentences: Sentences, timed: bool) -> Sentences:
    """Return the sentences in canonical form.

    No time is spent on markup, and a source stands in for the MT that it lacks.
    """
    if timed:
        mts = [mt or source for source, mt in zip(sentences.source, sentences.mt, strict=True)]
        sentences = replace(sentences, mt=mts).without_markup()
    return sentences.canonical()


def _expansion(sample: Sentences) -> float:
    """Return the ratio of the MT's tokens to the sources', drawn towards 1 in a tiny sample."""
    return float(sample.tokens.sum() + 20) / (sum(map(count_tokens, sample.source)) + 20)


def _quest_statistics(
    choice: ModelChoice, sample: Sentences, progress: Progress
) -> QuestStatistics:
    if choice.corpus:
        return corpus_statistics(corpus_files(choice.corpus), progress)
    return QuestStatistics.fit(zip(sample.source, sample.mt, strict=True), progress)


def _known_columns(sentences: Sentences) -> list[str]:
    return sorted(name for name, column in sentences.given.items() if np.isfinite(column).any())


def _split(sentences: Sentences) -> dict[str, Texts]:
    return {"source": Texts(sentences.source), "mt": Texts(sentences.mt)}


def _ngram_counts(sides: dict[str, Texts]) -> dict[str, Any]:
    return {
        f"{side}_{unit}": count(texts)
        for side, texts in sides.items()
        for unit, count in _NGRAMS.items()
    }
