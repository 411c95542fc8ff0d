import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import edited_by
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import constant_prefixes, label_matrix
from gpal.learning.picking.learner import Capacity, Learner
from gpal.learning.sentences import Sentences
from gpal.targets import Target
from tests.projects import sentence_pairs

TARGETS = list(map(Target.parse, ["wet=0..100", "kind=land,sea,air", "dry=0..100"]))
TEXTS = [text for _, text in sentence_pairs(90)]
IS_WET = np.array(["boat" in text for text in TEXTS])


@pytest.fixture(scope="module")
def untrained():
    sentences = Sentences(TEXTS, [""] * 90, np.ones(90, np.intp))
    featuriser = Featuriser.for_model(ModelChoice(), sentences, timed=False)
    return FittedModel.untrained(ModelChoice(), featuriser, TARGETS), featuriser.transform(
        sentences
    )


@pytest.fixture(scope="module")
def fitted(untrained):
    """Bo rates 20 higher than Al on "wet", and every fifth rating lacks its class."""
    (model, inputs), rng = untrained, np.random.default_rng(0)
    ratings = [
        {
            "wet": 20 + 50 * wet + 20 * (row % 2) + rng.normal(0, 3),
            "kind": ("sea" if wet else "land") if row % 5 else None,
            "dry": 80 - 50 * wet - 20 * (row % 2) + rng.normal(0, 3),
        }
        for row, wet in enumerate(IS_WET[:60])
    ]
    known = edited_by(inputs.take(slice(60)), ["Al", "Bo"] * 30)
    return model.refit(known, label_matrix(TARGETS, ratings))


def test_scales_classes_and_raters_are_learnt_together(fitted, untrained):
    wet, kind, _ = fitted.by_target(fitted.predict(untrained[1].take(slice(60, None))))
    assert np.abs(wet.median() - (30 + 50 * IS_WET[60:])).mean() < 12
    assert np.mean(kind.best == IS_WET[60:]) > 0.9
    assert_allclose(kind.probabilities.sum(axis=0), 1)
    names, correlations = fitted.correlations()
    assert names == ["wet", "dry"] and correlations[0, 1] < -0.8
    offsets = fitted.rater_offsets()
    assert offsets["Bo"]["wet"] - offsets["Al"]["wet"] == pytest.approx(20, abs=5)


def test_a_stored_model_and_its_learner_predict_the_same(fitted, untrained):
    pool, (inputs, labels) = untrained[1], fitted.labels
    loaded = FittedModel.from_json(json.loads(json.dumps(fitted.to_json())), fitted.featuriser)
    learner = Learner.of(loaded, pool, "margin")
    learner.teach(inputs.take(slice(50)), np.vstack([labels[:40], labels[:10]]))
    learner.truncate(40)
    learner.teach(inputs.take(slice(40, None)), labels[40:])
    found, expected = (
        loaded.by_target(learner.predict(pool)),
        fitted.by_target(fitted.predict(pool)),
    )
    assert_allclose(found[0].quantile(0.9), expected[0].quantile(0.9))
    assert_allclose(found[1].scores, expected[1].scores, atol=1e-9)


def test_picks_for_scales_lower_the_variance_of_how_the_other_texts_differ(untrained):
    model, pool = untrained
    model = FittedModel.untrained(model.choice, model.featuriser, TARGETS[:1])
    learner = Learner.of(model, pool, "variance-reduction")
    learner.teach(pool.take(slice(5)), np.full((5, 1), 50.0))
    known = [*range(5), *learner.pick(3, np.arange(90) >= 5).rows]
    prior, noise = learner.gp.kernel(pool, pool), learner.gp.noise_variance(pool)[0]

    def spread(labelled, others):
        cross = prior[np.ix_(labelled, others)]
        solved = np.linalg.solve(
            prior[np.ix_(labelled, labelled)] + noise * np.eye(len(labelled)), cross
        )
        covariance = prior[np.ix_(others, others)] - cross.T @ solved
        return covariance.diagonal().mean() - covariance.mean()

    others = [np.delete(np.arange(90), row) for row in range(90)]
    falls = [spread(known, rest) - spread([*known, row], rest) for row, rest in enumerate(others)]
    assert_allclose(learner.scores(), falls, rtol=1e-6)


def test_margin_weighs_variance_reduction_by_the_gap_between_classes(fitted, untrained):
    pool, (inputs, labels) = untrained[1], fitted.labels
    margin, plain = (Learner.of(fitted, pool, name) for name in ("margin", "variance-reduction"))
    for learner in (margin, plain):
        learner.teach(inputs, labels)
    gp, signal = margin.gp, fitted.any_gp.between.matrix()[1, 1]
    cross = gp.kernel(inputs, pool)
    solved = np.linalg.solve(gp.kernel(inputs, inputs) + np.diag(gp.noise_variance(inputs)), cross)
    means = np.sort(solved.T @ np.nan_to_num(labels[:, 1:4]))
    spread = np.sqrt(signal * (gp.kernel.diagonal(pool) - (cross * solved).sum(axis=0)))
    assert_allclose(margin.scores(), plain.scores() * np.exp(-2 * np.diff(means)[:, -1] / spread))


@pytest.mark.parametrize("size", [0, 1, 20])
def test_equal_labels_of_one_repeated_text_give_sound_picks_and_predictions(untrained, size):
    model, pool = untrained
    known = pool.take([0] * size), label_matrix(TARGETS, [{"wet": 100, "kind": "air"}] * size)
    model = model.refit(*known)
    learner = Learner.of(model, pool, "margin")
    learner.teach(*known)
    assert len(set(learner.pick(5, np.ones(90)).rows)) == 5
    wet, kind, dry = model.by_target(learner.predict(pool))
    assert_allclose(wet.median(), 100 if size else 50)
    assert_allclose(dry.median(), 50)
    assert np.isfinite(wet.logpdf(np.zeros(90))).all() and (wet.quantile(0.9) <= 100).all()
    assert kind.best[0] == (2 if size else 0)


def test_a_summary_of_many_ratings_keeps_the_classes_apart(fitted, untrained):
    pool, (inputs, labels) = untrained[1], fitted.labels
    rows = np.arange(660) % 60
    summarised, exact = (
        Learner.of(fitted, pool, "margin", 0, c) for c in (Capacity(600, 600), None)
    )
    for learner in (summarised, exact):
        learner.teach(inputs.take(rows), labels[rows])
    assert summarised.summarised == 160
    found, expected = (each.predict_pool().latent_mean for each in (summarised, exact))
    assert_allclose(found, expected, atol=1e-3)


def test_the_constant_is_the_mean_of_the_known_labels_or_the_commonest_class():
    ratings = [{"kind": "sea"}, {"wet": 10, "kind": "sea"}, {"wet": 40}, {"wet": 70, "kind": "air"}]
    wet, kind, _ = constant_prefixes(TARGETS, label_matrix(TARGETS, ratings), 1, [2, 4])
    assert_allclose(wet.median(), [[10], [40]])
    assert wet.variance()[1] == pytest.approx(900 * 4 / 3)
    assert_allclose(kind.probabilities[1, :, 0], [0, 2 / 3, 1 / 3], atol=1e-3)
