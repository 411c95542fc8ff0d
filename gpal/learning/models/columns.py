"""The columns of a model's inputs, and changing who edits them and when."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs

FEATURES = "features"
#: For ratings: those of the features that come from an aligner or from `feat_*` columns.
ADDED_FEATURES = "added features"
TOKENS = "tokens"
TRANSLATOR = "translator"
#: The prior's estimate of the log rate, less the pool's level.
SCORE = "score"
#: `log_order` of the place in the translator's work.
ORDER = "order"
#: The encoder's vector of the MT, and the same less the source's.
MT_VECTOR, SHIFT_VECTOR = "mt vector", "shift vector"
#: See `Sentences.weights`.
WEIGHT = "weight"

#: The place that a sentence of unknown order is taken to have. No known place equals it.
USUAL_ORDER = 100.5
#: No study is longer, so nobody is expected to go on speeding up after so many sentences.
LAST_ORDER = 3000


def log_order(order: ArrayLike) -> Floats:
    """Return the log of each place over the usual one, as a column. An unknown place gives 0."""
    places: Floats = np.clip(np.asarray(order, dtype=float), 1, LAST_ORDER)
    return np.nan_to_num(np.log(places / USUAL_ORDER)).reshape(-1, 1)


def edited_by(
    inputs: Inputs,
    names: Sequence[str],
    order: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Inputs:
    """Return the same inputs with these translators and, if given, places and weights."""
    changed = {TRANSLATOR: np.array(names, dtype=str)}
    if order is not None:
        changed[ORDER] = log_order(order)
    if weights is not None:
        changed[WEIGHT] = np.array(weights, dtype=float)
    if all(np.array_equal(column, inputs[name]) for name, column in changed.items()):
        return inputs
    return Inputs.of(**{**inputs.columns, **changed})
