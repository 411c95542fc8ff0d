"""A small pool with synthetic times, which follow one given feature and ignore another."""

import numpy as np

from gpal.learning.pool import LabelledPool
from gpal.learning.sentences import Sentences

WORDS = ["the", "train", "is", "late", "we", "have", "cards", "for", "a", "game", "zqx", "blue"]


def timed_pool(size=60, seed=0, folds=None):
    rng = np.random.default_rng(seed)
    tokens = rng.integers(5, 15, size)
    source, mt = ([" ".join(rng.choice(WORDS, count)) for count in tokens] for _ in range(2))
    cause, idle = rng.normal(size=(2, size))
    rates = np.exp(0.5 + 0.8 * cause + rng.normal(0, 0.2, size))
    sentences = Sentences(source, mt, tokens, {"feat_cause": cause, "feat_idle": idle})
    return LabelledPool(sentences, rates * tokens, np.zeros(size, dtype=bool), folds)
