import json
import pickle

import numpy as np
import pandas as pd
import pytest

from gpal.errors import InputError
from gpal.gp.posterior import condition
from gpal.learning import recipes
from gpal.learning.choice import ModelChoice
from gpal.learning.curves import baseline_prefixes
from gpal.learning.encoding import Encoder
from gpal.learning.metrics import score
from gpal.learning.sentences import Sentences
from tests.gp.models import example_gp, random_inputs, random_rates


@pytest.fixture(scope="module")
def encoder():
    return Encoder.fit(Sentences(["Guten Tag"], ["Good day"], np.array([2])), "de", "en")


def test_default_beats_the_constant_on_real_times(shared_data):
    table = pd.read_csv(shared_data / "post-editing/en-es.tsv", sep="\t", keep_default_na=False)
    pool = Sentences(list(table.source), list(table.mt), table.mt_tokens.to_numpy())
    rates = (table.seconds / table.mt_tokens).to_numpy()
    encoder = Encoder.fit(pool)
    assert (encoder.words[0].language, encoder.words[1].language) == ("en", "es")
    inputs, train = encoder.encode(pool), np.arange(len(pool)) % 2 == 0
    job = pickle.loads(pickle.dumps((recipes.build(ModelChoice(), encoder), inputs.take(train))))
    gp = recipes.fit(ModelChoice(), *job, rates[train])

    predictive = condition(gp, inputs.take(train), rates[train]).predict(inputs.take(~train))
    model = score(predictive, rates[~train])
    constant = score(baseline_prefixes(rates[train], (~train).sum(), [train.sum()]), rates[~train])
    assert model.nlpd < constant.nlpd - 0.03
    assert model.mae < constant.mae
    assert model.r > 0.2


def test_fitted_hyperparameters_survive_json(encoder):
    inputs = encoder.encode(Sentences(["Ja", "Nein"], ["Yes", "No"], np.array([1, 1])))
    start = recipes.build(ModelChoice(), encoder)
    gp = recipes.fit(ModelChoice(), start, inputs, [1.0, 9.0])
    stored = json.loads(json.dumps(recipes.to_json(ModelChoice(), gp)))
    restored = recipes.from_json(stored, encoder)
    assert (restored.kernel(inputs, inputs) == gp.kernel(inputs, inputs)).all()
    assert (
        restored.noise.noise.base.value == gp.noise.noise.base.value != start.noise.noise.base.value
    )
    assert restored.noise.noise.base.prior == start.noise.noise.base.prior


def test_unknown_recipes_and_hyperparameters_are_refused(encoder):
    with pytest.raises(InputError, match="Choose from: default"):
        ModelChoice("best")
    with pytest.raises(InputError, match="does not match"):
        recipes.from_json({"choice": {}, "values": {"mean": 0.0}}, encoder)


def test_a_fit_sees_a_capped_seeded_sample_with_its_own_rates(monkeypatch):
    monkeypatch.setattr(
        recipes.named, "fit_dense", lambda _, x, y, **__: dict(zip(x.keys, y, strict=True))
    )
    inputs = random_inputs(1600)
    rates = random_rates(inputs)
    seen = recipes.fit(ModelChoice(), example_gp(), inputs, rates)
    assert len(seen) == 1500
    assert seen.items() <= set(zip(inputs.keys, rates, strict=True))
    assert seen == recipes.fit(ModelChoice(), example_gp(), inputs, rates)


def test_refits_start_at_ten_labels_and_follow_growth_by_a_quarter():
    fits = [0]
    for labels in range(50):
        if recipes.refit_due(fits[-1], labels):
            fits.append(labels)
    assert fits[1:] == [10, 13, 17, 22, 28, 35, 44]
