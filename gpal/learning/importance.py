"""Which features a trained model relies on (permutation importance, after Breiman, 2001)."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.learning.encoding import FEATURES, Encoder
from gpal.learning.reading import SIMILARITY
from gpal.learning.recipes import Trained
from gpal.learning.sentences import Sentences
from gpal.learning.text_parts import column_of

_NGRAM_TITLES = {
    "source_characters": "Letter sequences in the source",
    "source_words": "Words and word pairs in the source",
    "mt_characters": "Letter sequences in the MT",
    "mt_words": "Words and word pairs in the MT",
}


def losses(
    model: Trained, sentences: Sentences, rates: Floats, donors: Sentences
) -> Iterator[tuple[str, Floats]]:
    """For each feature, the rise in each sentence's NLPD when it takes its donor's value."""
    inputs, others = model.encoder.encode(sentences), model.encoder.encode(donors)
    intact = model.predictor.predict(inputs).logpdf(rates)
    for name, changed in _swaps(model.encoder, inputs, others):
        swapped = Inputs({**inputs.columns, **changed}, inputs.keys)
        yield name, intact - model.predictor.predict(swapped).logpdf(rates)


def _swaps(encoder: Encoder, own: Inputs, other: Inputs) -> Iterator[tuple[str, dict[str, Any]]]:
    places = np.arange(len(encoder.feature_names))
    for place, name in enumerate(encoder.feature_names):
        yield name, {FEATURES: np.where(places == place, other[FEATURES], own[FEATURES])}
    for column in encoder.ngrams:
        yield _NGRAM_TITLES[column], {column: other[column]}
    if reading := encoder.reading:
        for side, view in product(reading.sides, reading.views):
            column = column_of(side, view)
            yield f"The {'MT' if side == 'mt' else side}'s {view}", {column: other[column]}
        if reading.similarity:
            yield "Likeness in meaning of source and MT", {SIMILARITY: other[SIMILARITY]}
