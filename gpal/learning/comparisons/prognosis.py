"""A model's prediction from the source alone, for a comparison to adjust for."""

from dataclasses import replace

import numpy as np

from gpal.gp.arrays import Floats
from gpal.learning.comparisons.times import ComparedTimes
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.fitted import FittedModel
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import Sentences
from gpal.progress import Progress, silent
from gpal.text.tokens import count_tokens

#: A model learns nothing from fewer.
MIN_SENTENCES = 30

_FOLDS = 3
_MAX_TRAINING = 1000  # labels


def predicted_log_times(
    times: ComparedTimes, effects: Floats, choice: ModelChoice, progress: Progress = silent
) -> Floats:
    """Return each sentence's log time, as predicted by a model that has not seen that sentence.

    The model is given the source in place of the MT, and times without their `effects` of
    condition and person. So its prediction is a prognostic score (Hansen, 2008), which cannot
    take up any of the difference between conditions.
    """
    sources, codes = times.sentence.names, times.sentence.codes
    tokens = np.array([max(count_tokens(source), 1) for source in sources])
    given = {name: column[times.sentence.first_rows] for name, column in times.given.items()}
    sentences = Sentences(sources, sources, tokens, given)
    rates = times.seconds / np.exp(effects - effects.mean()) / tokens[codes]
    choice = replace(choice, target_lang=choice.source_lang)
    folds = np.random.default_rng(0).permutation(len(sources)) % _FOLDS
    predicted = np.empty(len(sources))
    for fold in range(_FOLDS):
        progress(0.3 + 0.5 * fold / _FOLDS, "Fitting the model to the sources")
        rows = np.flatnonzero(folds[codes] != fold)
        rows = rows[capped_sample(len(rows), _MAX_TRAINING, seed=0)]
        model = FittedModel.fit(choice, sentences.take(codes[rows]), rates[rows])
        predicted[folds == fold] = model.predict(sentences.take(folds == fold)).median()
    logs: Floats = np.log(predicted.clip(rates.min()) * tokens)
    return logs
