"""A prior on the scale of one pool.

What makes a sentence slow carries over between languages once each feature is measured against
its own pool. A small pool says little about its own scale, so it leans on the prior's.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gpal.gp.arrays import Floats
from gpal.learning.models.priors import Prior, Slope
from gpal.learning.sentences import Sentences
from gpal.text.features import POOL_FEATURES
from gpal.text.scaling import Scaling
from gpal.text.tokens import count_words

#: The change in the log rate for each e-fold of the order of work: its mean and deviation.
WARM_UP, WARM_UP_SPREAD = -0.08, 0.06
#: How far a job's log rate lies from its team's usual one.
PACE_SPREAD = 0.2

_CLIP = 3.0
_PRIOR_SENTENCES = 5  # the weight of a feature's usual mean beside the pool's own
_CHARACTER = 0.6  # the words that a Chinese, Japanese or Thai character stands for


@dataclass(frozen=True)
class ScaledPrior:
    #: The log of the pool's seconds per token, and its standard deviation.
    level: float
    spread: float
    scaling: Scaling
    weights: list[float]  # one for each dense feature
    paces: dict[str, float]

    @classmethod
    def of(
        cls,
        prior: Prior,
        keys: Sequence[str],
        features: Floats,
        sample: Sentences,
        words_per_hour: float | None = None,
    ) -> Self:
        """Scale a prior to a `sample` of the pool, given its unscaled `features` by `keys`."""
        weights = [prior.slopes[key].weight if key in prior.slopes else 0.0 for key in keys]
        level = prior.level + log_words_per_token(sample)
        scaling = pool_scaling(prior.slopes, keys, features)
        scaled = cls(level, prior.spread, scaling, weights, dict(prior.paces))
        if words_per_hour is None:
            return scaled
        # The level at which the sample is expected to go at just that pace.
        seconds = 3600 * max(sum(map(count_words, sample.source)), 1) / words_per_hour
        tokens = np.maximum(sample.tokens, 1) @ np.exp(scaled.score(features))
        level = math.log(seconds / tokens) - PACE_SPREAD**2 / 2
        return replace(scaled, level=level, spread=PACE_SPREAD)

    def score(self, features: Floats) -> Floats:
        """Return each sentence's expected log rate, less the level."""
        # Not by BLAS, whose rounding of a row depends on the rows beside it.
        scores: Floats = (self.scaling.apply(features) * self.weights).sum(axis=1)
        return scores


def pool_scaling(usual: Mapping[str, Slope], keys: Sequence[str], features: Floats) -> Scaling:
    """Return each feature's mean and spread in the pool, drawn towards the usual ones."""
    own, centres, spreads = Scaling.fit(features), [], []
    variances = np.ma.masked_invalid(features).var(axis=0).filled(0.0)
    share = _PRIOR_SENTENCES / (_PRIOR_SENTENCES + len(features))
    for key, centre, variance in zip(keys, own.centres, variances.tolist(), strict=True):
        slope = usual.get(key) or Slope(0.0, centre, math.sqrt(variance))
        centres.append(centre + (slope.centre - centre) * share * (key not in POOL_FEATURES))
        spreads.append(math.sqrt((variance + slope.spread**2) / 2) or 1.0)
    return Scaling(centres, spreads, _CLIP)


def log_words_per_token(sentences: Sentences) -> float:
    """Return the log of the words, averaged over both sides, for each token of the MT.

    A level is kept by the word, since a token is far less work in some languages than in others.
    """
    sides = sentences.source, sentences.mt
    words = [max(sum(count_words(text, _CHARACTER) for text in side), 1) for side in sides]
    return float(np.log(words).mean() - np.log(np.maximum(sentences.tokens, 1).sum()))
