import numpy as np
import pytest

from gpal.learning.estimating.averages import PoolRatings, PoolTexts, averages
from gpal.learning.estimating.means import Groups
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.sentences import ANYONE, Sentences
from gpal.targets import Target


def test_picks_that_favour_repeated_texts_do_not_bend_the_mean():
    """Half the texts recur and are rated 2, and the others 8. The model cannot tell them apart."""
    size, choice = 400, ModelChoice("default")
    sentences = Sentences(["The same words"] * size, [""] * size, np.full(size, 3))
    featuriser = Featuriser.for_model(choice, sentences, timed=False)
    model = FittedModel.untrained(choice, featuriser, [Target.parse("q=0..10")])
    texts, inputs = np.arange(size), featuriser.transform(sentences)
    wording = {text: text // 4 if text < 200 else text for text in range(size)}
    no_groups = Groups(size, np.zeros(0, int), np.zeros(0, int))
    pool = PoolTexts(texts, no_groups, [[]] * size, texts, inputs.take, wording)
    rated = np.concatenate([texts[:200:4], texts[-15:]])
    values = np.where(rated < 200, 2.0, 8.0)[:, None]
    (means,) = averages(model, PoolRatings(rated, values, [ANYONE] * 65, rated >= 0), pool)
    assert means.value.tolist() == [[pytest.approx(5, abs=0.15)]]
