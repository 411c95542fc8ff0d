import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gpal.errors import InputError
from gpal.gp.parameters import parameters
from gpal.gp.posterior import condition
from gpal.learning.evaluation.speeds import summarise
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import edited_by
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.translators import people_of, with_people
from gpal.learning.picking.learner import Learner
from gpal.learning.pool import LabelledPool
from gpal.learning.sentences import ANYONE, Sentences
from gpal.learning.simulation.plan import SimulationPlan
from gpal.learning.simulation.trial import TimesTrial
from tests.projects import sentence_pairs

CHOICE = ModelChoice(source_lang="en", target_lang="en", rank=2)
# Each person's offset and noise, in the log rate.
PEOPLE = {"Ana": (-0.6, 0.15), "Ben": (0.0, 0.3), "Caz": (0.6, 0.6)}


def timed(size, people=PEOPLE):
    source, mt = zip(*sentence_pairs(size), strict=True)
    names = np.resize(list(people), size).tolist()
    offsets, noises = np.array([people[name] for name in names]).T
    tokens = np.array([len(text.split()) for text in mt])
    rates = np.exp(1.2 - 0.05 * tokens + np.random.default_rng(0).normal(offsets, noises))
    return Sentences(source, mt, tokens, translator=names), rates


@pytest.fixture(scope="module")
def team():
    sentences, rates = timed(120)
    model = FittedModel.fit(CHOICE, sentences, rates)
    return model.posterior, model.featuriser, rates


def everyone(posterior, name, rows=20):
    return edited_by(posterior.inputs.take(slice(rows)), [name] * rows)


def test_speeds_and_noises_are_recovered(team):
    posterior, _, rates = team
    summary = summarise(posterior, posterior.inputs["translator"].tolist())
    assert summary.names == list(PEOPLE) and summary.labels == [40, 40, 40]
    drawn = (np.log(rates) + 0.05 * posterior.inputs["tokens"]).reshape(-1, 3).mean(axis=0)
    for (median, low, high), lag in zip(summary.speeds, drawn - drawn.mean(), strict=True):
        assert low < np.exp(-lag) < high < 1.4 * low
        assert median == pytest.approx(np.exp(-lag), rel=0.1)
    assert np.all(np.diff(posterior.gp.noise.scales.value) > 0)
    correlations = np.array(summary.correlations)
    assert_allclose(correlations.diagonal(), 1)
    assert np.linalg.eigvalsh(correlations).min() > 0


def test_a_newcomer_has_the_teams_mean_and_is_learned_at_once(team):
    posterior, _, rates = team
    shared, new = (posterior.predict(everyone(posterior, name)) for name in (ANYONE, "Dev"))
    assert_allclose(new.latent_mean, shared.latent_mean)
    assert np.all(new.latent_variance > shared.latent_variance + 0.05)

    learner = Learner(posterior.gp, everyone(posterior, ANYONE))
    learner.teach(posterior.inputs, rates)
    slow = 3 * shared.median()[:10]
    learner.teach(everyone(posterior, "Dev", 10), slow)
    dev, eva = (learner.predict(everyone(posterior, name)).median()[10:] for name in ("Dev", "Eva"))
    assert np.all(dev > 1.7 * eva)
    assert summarise(learner.posterior, learner.labelled["translator"].tolist()).speeds[3][2] < 1


def test_a_refit_keeps_what_is_known_of_those_who_stay(team):
    posterior, featuriser, _ = team
    moved = with_people(posterior.gp, ["Abe", "Ana", "Caz"], len(featuriser.feature_names), 2)
    for name in (ANYONE, "Ana", "Caz"):
        inputs = everyone(posterior, name)
        assert_allclose(moved.kernel(inputs, inputs), posterior.gp.kernel(inputs, inputs))
        assert_allclose(moved.noise_variance(inputs), posterior.gp.noise_variance(inputs))


@pytest.mark.parametrize("change", [{"rank": 0}, {"rank": 3, "ard": True}])
def test_a_team_model_survives_json(change):
    choice, (sentences, rates) = replace(CHOICE, **change), timed(24)
    model = FittedModel.fit(choice, sentences, rates)
    inputs = model.posterior.inputs
    loaded = FittedModel.from_json(json.loads(json.dumps(model.to_json())), model.featuriser).gp
    assert loaded.kernel.icm[0].loadings.value.shape == (3, choice.rank)
    lengthscale = next(p for path, p in parameters(loaded).items() if "lengthscale" in path)
    assert lengthscale.value.ndim == bool(choice.ard)
    expected = model.predict(sentences).logpdf(rates)
    assert_allclose(condition(loaded, inputs, rates).predict(inputs).logpdf(rates), expected)


def test_one_translator_gets_the_model_of_none():
    sentences, rates = timed(30, {"Ana": (0, 0.3)})
    named, nameless = (
        FittedModel.fit(CHOICE, each, rates).predict(sentences).logpdf(rates)
        for each in (sentences, replace(sentences, translator=None))
    )
    assert_array_equal(named, nameless)


def test_a_hundred_translators():
    offsets = np.linspace(-1, 1, 100)
    sentences, rates = timed(200, {f"p{n:02}": (x, 0.2) for n, x in enumerate(offsets)})
    posterior = FittedModel.fit(replace(CHOICE, rank=None), sentences, rates).posterior
    assert len(people_of(posterior.gp)) == 100
    speeds = np.array(summarise(posterior, posterior.inputs["translator"].tolist()).speeds)[:, 0]
    assert np.corrcoef(np.log(speeds), offsets)[0, 1] < -0.9


def test_a_simulation_picks_for_the_team_and_learns_by_name(monkeypatch):
    sentences, rates = timed(60)
    pool = LabelledPool(sentences, rates * sentences.tokens, np.zeros(60, dtype=bool))
    pick, seen = Learner.pick, []

    def watched(self, *args):
        names = (set(x["translator"]) for x in (self.pool, self.pending, self.labelled))
        seen.append(tuple(names))
        return pick(self, *args)

    monkeypatch.setattr(Learner, "pick", watched)
    TimesTrial(pool, SimulationPlan((CHOICE,), ("uncertainty",), 20, 24), CHOICE, 0).run(
        "uncertainty"
    )
    assert seen == [({ANYONE}, set(), set(PEOPLE))] * 4


@pytest.mark.parametrize("options", [{"rank": -1}, {"rank": 1.0}, {"name": "thesis", "rank": 1}])
def test_a_rank_that_cannot_be_is_refused(options):
    with pytest.raises(InputError, match="rank"):
        ModelChoice(**options)
