import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC

import gpal
from gpal.errors import InputError
from gpal.learning.models.catalogue import DENSE_VIEWS, MODELS, TEXT_KERNELS, TREE_VIEWS
from tests.projects import WORDS
from tests.texts import vectors_file

RNG = np.random.default_rng(0)
SENTENCES = RNG.choice(WORDS[:8], (80, 4))
TEXTS = [" ".join(words) for words in SENTENCES]
TREES = [f"(S (COMP##n<{a}::n,{b}::j> {a}) (VP (V {b}) (NP {c} {d})))" for a, b, c, d in SENTENCES]
PAIRS = list(zip(TEXTS, TEXTS[::-1], strict=True))
Y = 1 + (SENTENCES[..., None] == WORDS[:2]).sum(axis=1) + RNG.uniform(0, 0.3, (80, 2))
CLASSES = np.where(Y[:, 0] > 2, "with", "without")


def example(name, tmp_path):
    """Return rows that a kernel can read, and the options that it needs."""
    view = TEXT_KERNELS[name].view
    rows = TREES if view in TREE_VIEWS else TEXTS
    is_soft = view.startswith(("soft", "phrase", "word"))
    rows = list(zip(rows, rows[::-1], strict=True)) if name.startswith("pair-") else rows
    return rows[:14], {"vectors": vectors_file(tmp_path)} if is_soft else {}


KERNELS = [name for name in TEXT_KERNELS if name != "embeddings"]


@pytest.mark.parametrize("name", KERNELS)
def test_every_kernel_fits_and_names_its_hyperparameters(name, tmp_path):
    rows, options = example(name, tmp_path)
    model = gpal.TextRegressor(name, **options).fit(rows, Y[:14, 0])
    assert np.isfinite([*model.predict(rows, return_std=True)]).all()
    named = model.hyperparameters_
    assert "noise: variance" in named and not any("." in key or key[-1] == "2" for key in named)
    assert any("decay" in key for key in named) or TEXT_KERNELS[name].view in DENSE_VIEWS


@pytest.mark.parametrize("name", KERNELS)
def test_every_gram_matrix_is_normalised_and_agrees_with_its_blocks(name, tmp_path):
    rows, options = example(name, tmp_path)
    whole = gpal.gram(name, rows, **options)
    assert_allclose(whole.diagonal(), 1)
    assert np.linalg.eigvalsh(whole).min() > -1e-9
    assert_allclose(gpal.gram(name, rows[:3], rows, **options), whole[:3], atol=1e-7)


def test_gram_matrices_are_those_worked_by_hand():
    # "cat" and "cart" share c, a, t; and ca, with at and ct at one and three skipped letters.
    found = gpal.gram(
        "char-string", ["cat"], ["cart"], gap_decay=0.5, match_decay=1, order_weights=[1, 1]
    )
    assert found.item() == pytest.approx(4.625 / np.sqrt(5.25 * 7.5625))
    a, b = "(S (N dogs) (V bark))", "(S (N cats) (V bark))"
    assert gpal.gram("sstk", [a], [b], decay=1, alpha=1).item() == pytest.approx(3 / 6)
    assert gpal.gram("subtree", [a], [b], decay=1).item() == pytest.approx(1 / 3)


def test_a_gram_matrix_serves_an_svm():
    svm = SVC(kernel="precomputed", C=10).fit(gpal.gram("string", TEXTS[:60]), CLASSES[:60])
    assert svm.score(gpal.gram("string", TEXTS[60:], TEXTS[:60]), CLASSES[60:]) > 0.8


@pytest.mark.parametrize("name", [name for name in MODELS if name != "aligned"])
@pytest.mark.parametrize("timed", [False, True])
def test_every_model_of_the_commands_fits(name, timed):
    model = gpal.TextRegressor(name, timed=timed).fit(PAIRS[:20], Y[:20, 0])
    assert np.isfinite([*model.predict(PAIRS[20:], return_std=True)]).all()
    assert model.hyperparameters_
    assert (model.log_marginal_likelihood_ is None) == (name in ("ridge", "svr"))


def test_the_named_hyperparameters_give_the_log_marginal_likelihood():
    texts, y = TEXTS[:30], Y[:30, 0]
    model = gpal.TextRegressor("string").fit(texts, y)
    h = model.hyperparameters_
    keys = "gap decay", "match decay", "order weights"
    decays = {key.replace(" ", "_"): h[f"source tokens: {key}"] for key in keys}
    kernel = h["level: variance"] + h["source tokens: variance"] * gpal.gram(
        "string", texts, **decays
    )
    covariance = h["signal: variance"] * kernel + h["noise: variance"] * np.eye(30)
    expected = multivariate_normal(np.full(30, y.mean()), y.var() * covariance).logpdf(y)
    assert model.log_marginal_likelihood_ == pytest.approx(expected, abs=0.02)


def test_several_targets_keep_the_shape_of_y_and_may_lack_labels():
    y = pd.DataFrame(Y[:60]).mask(np.arange(120).reshape(60, 2) % 7 == 0)
    model = gpal.TextRegressor().fit(pd.Series(TEXTS[:60]), y)
    medians, deviations = model.predict(np.array(TEXTS[60:]), return_std=True)
    assert medians.shape == deviations.shape == (20, 2) and model.correlations_.shape == (2, 2)
    assert model.score(TEXTS[60:], Y[60:]) > 0.5
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(TEXTS[60:]), medians)
    assert model.predict([]).shape == (0, 2)


def test_the_post_editing_prior_can_be_turned_off():
    def before_any_label(**options):
        return gpal.ActiveLearner(gpal.TextRegressor(timed=True, **options), PAIRS).predict(PAIRS)

    assert np.ptp(before_any_label()) > 0.01
    assert np.ptp(before_any_label(prior="none")) < 1e-9


def test_a_grid_may_hold_numpys_numbers():
    grid = {"rank": np.arange(2), "random_state": np.array([3])}
    search = GridSearchCV(gpal.TextRegressor(), grid, cv=2, error_score="raise")
    assert search.fit(TEXTS[:20], Y[:20]).best_estimator_._seed == 3


def test_a_data_frames_columns_cannot_be_swapped_unnoticed():
    table = pd.DataFrame(PAIRS[:12], columns=["source", "mt"])
    model = gpal.TextRegressor("constant").fit(table, Y[:12, 0])
    learner = gpal.ActiveLearner(clone(model), table)
    learner.teach([0, 1], Y[:2, 0])
    for each in (model, learner):
        assert_array_equal(each.predict(table), each.predict(PAIRS[:12]))
        with pytest.raises(InputError, match="fitted to the columns"):
            each.predict(table[["mt", "source"]])
    assert len(model.fit(PAIRS[:12], Y[:12, 0]).predict(table[["mt", "source"]])) == 12


def test_the_classifier_is_a_scikit_learn_estimator():
    model = gpal.TextClassifier("string")
    assert cross_val_score(model, TEXTS, CLASSES, cv=2).mean() > 0.8
    numbered = clone(model).fit(TEXTS, CLASSES == "with")
    chances = numbered.predict_proba(TEXTS)
    assert_allclose(chances.sum(axis=1), 1)
    assert_array_equal(numbered.classes_[chances.argmax(axis=1)], numbered.predict(TEXTS))
    assert_array_equal(numbered.decision_function(TEXTS) > 0, numbered.predict(TEXTS))
    with pytest.raises(NotFittedError):
        model.predict(TEXTS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.fit("one text", [1]), "list of texts"),
        (lambda model: model.fit(["a", None], [1, 2]), "Row 1 of X holds None"),
        (lambda model: model.fit(TEXTS, Y[:5]), "80 rows, but y has 5"),
        (lambda model: model.fit(["a", "b"], [1, np.nan]), "Row 1 of y"),
        (lambda model: model.fit(["a", "b"], [[1, np.nan], [2, None]]), "Column 1 of y"),
        (lambda model: model.fit(["a"], None), "y is missing"),
        (lambda model: gpal.TextClassifier().fit(["a", "b"], ["x", np.nan]), "Row 1 of y"),
        (lambda model: gpal.TextClassifier().fit(["a", "b"], ["x", None]), "Row 1 of y"),
        (lambda model: gpal.TextRegressor(ard="no").fit(TEXTS, Y), "ard must be True or False"),
        (lambda model: gpal.TextRegressor(timed="no").fit(PAIRS, Y), "timed must be True or"),
        (lambda model: gpal.TextRegressor(source_lang="English").fit(TEXTS, Y), "language code"),
        (lambda model: gpal.gram("string", TEXTS, source_lang=3), "language code"),
        (lambda model: gpal.TextRegressor(prior=False).fit(TEXTS, Y), "built-in one, or 'none'"),
        (lambda model: gpal.GPRegressor("string").fit(TEXTS, Y), "use TextRegressor"),
        (lambda model: model.fit([*TREES[:2], "(S (N a)"], [1, 2, 3]), "Row 2 of X: the tree"),
        (lambda model: model.predict(PAIRS), "single texts"),
        (lambda model: gpal.TextRegressor("strong").fit(TEXTS, Y), "no model called"),
        (lambda model: gpal.TextRegressor(timed=True).fit(TEXTS, Y[:, 0]), "needs pairs"),
        (lambda model: gpal.gram("default", TEXTS), "no kernel on the text"),
        (lambda model: gpal.gram("ptk", TREES, mu=1), "gap_decay, depth_decay"),
        (lambda model: gpal.gram("sstk", TREES, decay=-1), "not negative"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    model = gpal.TextRegressor("constant").fit(TEXTS[:5], Y[:5, 0])
    before = model.predict(TEXTS)
    with pytest.raises(InputError, match=message):
        call(model)
    assert_array_equal(model.predict(TEXTS), before)


@pytest.mark.parametrize(
    ("model", "y"),
    [(gpal.TextRegressor(), Y[:, 0]), (gpal.TextRegressor(), Y), (gpal.TextClassifier(), CLASSES)],
)
def test_a_learner_starts_with_no_labels(model, y):
    learner = gpal.ActiveLearner(model, TEXTS)
    for size in (1, 1, 10, 2, 16, 2):
        rows = learner.query(size)
        learner.teach(rows, y[rows])
    found = learner.predict(TEXTS)
    assert found.shape == y.shape and not hasattr(model, "y_train_")
    assert len(learner.model.y_train_) == 30
    is_close = found == y if y is CLASSES else np.abs(found - y) < 0.6
    assert is_close.mean() > 0.8


def test_a_learner_takes_a_class_that_its_model_has_not_met():
    learner = gpal.ActiveLearner(gpal.TextClassifier().fit(TEXTS[:20], CLASSES[:20]), ["zz"] * 3)
    learner.teach([0, 1], ["a new class"] * 2)
    assert learner.predict(["zz"]).tolist() == ["a new class"]


@pytest.mark.parametrize(
    ("known", "label", "message"),
    [
        (["a", "b"], np.nan, "Row 0 of y is missing"),
        (["a", "b"], None, "Row 0 of y is missing"),
        (["a", "b"], 3, "all be names"),
        ([0, 1], "yes", "all be names"),
        (["a", "b"], ["a"], "as many labels"),
    ],
)
def test_a_learner_refuses_a_class_that_is_missing_or_of_another_kind(known, label, message):
    learner = gpal.ActiveLearner(gpal.TextClassifier(), TEXTS[:5])
    learner.teach([0, 1], known)
    with pytest.raises(InputError, match=message):
        learner.teach([2], [label])
    assert learner.refit().model.classes_.tolist() == known


def test_a_learner_predicts_as_its_model_does():
    model = gpal.TextRegressor("string").fit(TEXTS[:30], Y[:30])
    learner = gpal.ActiveLearner(model, TEXTS[30:])
    assert_allclose(learner.predict(TEXTS, return_std=True), model.predict(TEXTS, return_std=True))
    learner.teach(0, Y[30])
    assert_allclose(
        learner.refit().predict(TEXTS), clone(model).fit(TEXTS[:31], Y[:31]).predict(TEXTS)
    )
