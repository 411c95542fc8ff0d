"""From labelled sentences to a model that predicts, in one call."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp.posterior import Posterior, condition
from gpal.gp.predictive import Predictive
from gpal.learning.baselines import Baseline
from gpal.learning.choice import BASELINES, ModelChoice
from gpal.learning.encoding import Encoder
from gpal.learning.recipes.named import build, fit, fit_encoder
from gpal.learning.sentences import Sentences


@dataclass(frozen=True, eq=False)
class Trained:
    encoder: Encoder
    predictor: Posterior | Baseline

    def predict(self, sentences: Sentences) -> Predictive:
        """The distribution of each sentence's rate."""
        return self.predictor.predict(self.encoder.encode(sentences))


def train(choice: ModelChoice, sentences: Sentences, rates: ArrayLike, *, seed: int = 0) -> Trained:
    """Feature statistics, hyperparameters and posterior, all from these labels alone."""
    encoder = fit_encoder(choice, sentences)
    inputs, rates = encoder.encode(sentences), np.asarray(rates, dtype=float)
    if choice.name in BASELINES:
        return Trained(encoder, Baseline.fit(choice.name, inputs, rates, sentences.source))
    gp = fit(choice, build(choice, encoder), inputs, rates, seed=seed)
    return Trained(encoder, condition(gp, inputs, rates))
