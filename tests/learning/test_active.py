import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

import gpal
from gpal.errors import InputError
from gpal.learning.picking.names import strategies_for
from tests.learning.test_regressor import X, Y

POOL, ANSWERS = X[20:], Y[20:]


@pytest.fixture
def model():
    return gpal.GPRegressor().fit(X[:20], Y[:20])


def test_picks_and_predictions_are_scikit_learns_at_the_same_hyperparameters(model):
    gp, scaled = model._posterior.gp, model._scaler.transform(X)
    kernel = float(gp.kernel.variance.value) * Matern(float(gp.kernel.lengthscale.value), nu=2.5)
    peer = GaussianProcessRegressor(
        kernel, alpha=gp.noise_variance(model._posterior.inputs)[0], optimizer=None
    )
    learner, known = gpal.ActiveLearner(model, POOL), list(range(20))
    for _ in range(8):
        peer.fit(scaled[known], gp.warp.forward(Y[known]) - gp.mean.value)
        mean, spread = peer.predict(scaled, return_std=True)
        assert_allclose(learner.predict(X), gp.warp.inverse(mean + gp.mean.value))
        spread[known] = 0
        rows = learner.query(1)
        assert rows.tolist() == [spread.argmax() - 20]
        learner.teach(rows, ANSWERS[rows])
        known.append(rows[0] + 20)


@pytest.mark.parametrize("strategy", strategies_for(()))
def test_rows_are_pending_until_taught_or_released(model, strategy):
    learner = gpal.ActiveLearner(model, POOL, strategy)
    rows = learner.query(5)
    learner.release(rows[2:])
    assert sorted(learner.pending) == sorted(rows[:2])
    assert_array_equal(learner.query(3), rows[2:])
    learner.teach(rows[0], ANSWERS[rows[0]])
    learner = pickle.loads(pickle.dumps(learner.refit()))
    assert sorted(learner.pending) == sorted(rows[1:])
    assert sorted([*rows, *learner.query(1000)]) == list(range(60))
    assert len(learner.query()) == 0


@pytest.mark.filterwarnings("error")
def test_a_refit_uses_every_label_and_leaves_the_users_model_alone():
    frame = pd.DataFrame(X, columns=list("abc"), index=np.arange(80)[::-1])
    model = gpal.GPRegressor().fit(frame[:20], Y[:20])
    before, learner = pickle.dumps(model), gpal.ActiveLearner(model, frame[20:])
    for rows in np.arange(20).reshape(2, 10):
        learner.teach(rows, ANSWERS[rows])
        learner.refit()
    assert_allclose(learner.predict(frame), gpal.GPRegressor().fit(X[:40], Y[:40]).predict(X), 1e-5)
    assert pickle.dumps(model) == before

    expected = model.predict(frame)
    learner = gpal.ActiveLearner(model, frame[20:])
    model.fit(X[:9, :2], Y[:9])
    assert_allclose(learner.predict(frame), expected)


def test_teaching_a_copy_leaves_the_original_pending(model):
    learner = gpal.ActiveLearner(model, POOL[[0, 0, 1]], "document-order")
    learner.query(1)
    learner.teach([1], [2.0])
    assert learner.pending.tolist() == [0] and len(learner._learner.pending) == 1


def test_per_second_prefers_short_rows(model):
    tokens = np.where(np.arange(60) % 6 == 0, 1, 1000)
    assert (gpal.ActiveLearner(model, POOL, "per-second", tokens=tokens).query(4) % 6 == 0).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda learner: learner.teach([60], [1.0]), "no row 60"),
        (lambda learner: learner.teach([-1], [1.0]), "no row -1"),
        (lambda learner: learner.teach([1.5], [1.0]), "whole numbers"),
        (lambda learner: learner.teach([1, 2], [1.0]), "a label each"),
        (lambda learner: learner.teach([1, 2], [1.0, np.nan]), "Row 1 of y is missing"),
        (lambda learner: learner.release([1, 2]), "Row 2 is not pending"),
        (lambda learner: learner.query(-1), "whole number"),
    ],
)
def test_bad_input_changes_nothing(model, call, message):
    learner = gpal.ActiveLearner(model, POOL, "document-order")
    learner.teach(learner.query(2)[:1], [1.0])
    before = learner.predict(X)
    with pytest.raises(InputError, match=message):
        call(learner)
    assert_array_equal(learner.predict(X), before)
    assert (learner.pending.tolist(), learner.query().tolist()) == ([1], [2])


def test_a_second_label_counts_as_a_copy_of_the_row_does(model):
    twice, copied = (gpal.ActiveLearner(model, POOL[rows]) for rows in ([0, 1], [0, 0, 0]))
    twice.teach([0], [1.0])
    twice.teach([0, 0], [2.0, 3.0])
    copied.teach([0, 1, 2], [1.0, 2.0, 3.0])
    assert_allclose(twice.predict(X, return_std=True), copied.predict(X, return_std=True))
    assert twice.query(2).tolist() == [1]


def test_a_users_own_strategy_sees_the_predictions_and_the_pending_rows(model):
    def picks(strategy):
        return gpal.ActiveLearner(model, POOL, strategy).query(5).tolist()

    assert picks(lambda _, variance: variance) == picks("uncertainty")
    assert picks(lambda found, _: found.median()) == np.argsort(-model.predict(POOL))[:5].tolist()
    with pytest.raises(InputError, match="a number for each of 60"):
        picks(lambda *_: [1.0])


def test_a_learner_starts_with_no_labels():
    learner = gpal.ActiveLearner(gpal.GPRegressor(), X)
    for size in (1, 3, 10, 10):
        rows = learner.query(size)
        learner.teach(rows, Y[rows])
    assert np.abs(learner.predict(X) - Y).mean() < 0.7 * np.abs(np.median(Y) - Y).mean()


def test_a_learner_needs_one_of_gpals_models_and_its_columns(model):
    with pytest.raises(InputError, match="not GaussianProcessRegressor"):
        gpal.ActiveLearner(GaussianProcessRegressor(), POOL)
    with pytest.raises(ValueError, match="2 features"):
        gpal.ActiveLearner(model, POOL[:, :2])
    for tokens in ([1, 2], np.full(len(POOL), np.inf)):
        with pytest.raises(InputError, match="tokens"):
            gpal.ActiveLearner(model, POOL, tokens=tokens)


def test_the_manuals_example_runs_and_learns():
    manual = (Path(__file__).parents[2] / "docs/reference/python.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.split("```python")[1].split("```")[0], names)
    pool, rates = names["X_pool"], names["y_pool"]
    before, after = (np.abs(names[each].predict(pool) - rates) for each in ("model", "learner"))
    assert after.mean() < before.mean()
    exec(manual.split("```python")[2].split("```")[0], names)
    assert 0 < names["medians"].item() < 95


def test_the_weights_of_total_undo_its_taste_for_long_rows(model):
    tokens, found = np.where(np.arange(60) % 2, 40.0, 2.0), []
    for seed in range(40):
        learner = gpal.ActiveLearner(model, POOL, "total", tokens=tokens, random_state=seed)
        rows = learner.query(4)
        assert_array_equal(np.flatnonzero(learner.weights), np.sort(rows))
        found += zip(tokens[rows], learner.weights[rows], strict=True)
    lengths, weights = np.transpose(found)
    assert lengths.mean() > 26
    assert np.average(lengths, weights=weights) == pytest.approx(21, abs=4)
