"""A small synthetic pool, and a plan that runs on it in a moment."""

from dataclasses import replace

import numpy as np

from gpal.learning.models.choice import ModelChoice
from gpal.learning.pool import LabelledPool
from gpal.learning.sentences import Sentences
from gpal.learning.simulation.plan import SimulationPlan

MODEL = ModelChoice(features="given")


def synthetic_pool(size=80):
    """Each source occurs twice, with different features."""
    rng = np.random.default_rng(0)
    x, tokens = rng.normal(size=(2, size)), rng.integers(2, 30, size)
    text = [f"Sentence {row // 2}" for row in range(size)]
    sentences = Sentences(text, text, tokens, {"feat_a": x[0], "feat_b": x[1]})
    seconds = tokens * np.exp(x[0] / 2 + rng.normal(0, 0.3, size))
    return LabelledPool(sentences, seconds, np.zeros(size, dtype=bool))


def small_plan(**changes):
    plan = SimulationPlan(
        (MODEL,), ("variance-reduction", "random"), initial=10, budget=18, repeats=2
    )
    return replace(plan, **changes)


# On a large pool, one worker soon has its curve, while the other has much quadrature left to do.
LONG = small_plan(
    models=(ModelChoice(warp="log-tanh3", features="given"),),
    strategies=("random", "observed-variance"),
    budget=300,
    batch=10,
    repeats=1,
)
