import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pydantic import TypeAdapter

from gpal.errors import InputError
from gpal.gp.posterior import condition
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.evaluation.constant import baseline_prefixes
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.hyperparameters import fit_hyperparameters, refit_due
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.names import strategies_for
from gpal.learning.simulation.plan import LearningCurve, SimulationPlan
from gpal.learning.simulation.splitting import split
from gpal.learning.simulation.workers import simulate
from tests.learning.simulation.pools import MODEL, small_plan, synthetic_pool


def run(pool, **changes):
    return list(simulate(pool, small_plan(**{"repeats": 1} | changes), jobs=1))


@pytest.mark.parametrize("strategy", ["per-second", "total", "document-order"])
def test_a_curve_equals_starting_afresh_at_every_step(strategy):
    pool = replace(synthetic_pool(), flagged=np.arange(80) % 5 == 0)
    if strategy == "per-second":
        pool = replace(pool, sentences=replace(pool.sentences, order=np.arange(80.0) + 1))
    (curve,) = run(pool, strategies=(strategy,), initial=8, budget=26)
    parts = split(pool, small_plan(initial=8), repeat=0)
    train, test = pool.take(parts.train), pool.take(parts.test)
    featuriser = Featuriser.for_model(MODEL, train.sentences)
    inputs, held_out = featuriser.transform(train.sentences), featuriser.transform(test.sentences)
    gp, fitted_on, done = FittedModel.untrained(MODEL, featuriser).gp, 0, parts.first.tolist()

    candidates = featuriser.transform(replace(train.sentences, order=None))
    weights = np.ones(len(train))

    assert curve.labels == list(range(8, 27))
    quoted = [n for n, error in zip(curve.labels, curve.total_error, strict=True) if error]
    assert quoted[0] == 8 and quoted[-1] == 26 and 8 < len(quoted) < 15
    for step in range(19):
        rows = [row for row in done if not train.flagged[row]]
        labels = inputs.take(rows), train.rates[rows]
        if refit_due(fitted_on, len(rows)):
            gp, fitted_on = fit_hyperparameters(MODEL, gp, *labels, seed=parts.seed), len(rows)
        predictive = condition(gp, *labels).predict(held_out)
        constant = baseline_prefixes(labels[1], len(test), [len(rows)])
        medians = predictive.median()
        expected = {
            "seconds": train.seconds[done].sum(),
            "nlpd": -predictive.logpdf(test.rates).mean(),
            "mae": np.abs(medians - test.rates).mean(),
            "r": np.corrcoef(medians, test.rates)[0, 1],
            "baseline_nlpd": -constant.logpdf(test.rates).mean(),
            "baseline_mae": np.abs(constant.median() - test.rates).mean(),
        }
        if curve.labels[step] in quoted:
            known = featuriser.transform(replace(train.sentences, weights=weights).take(rows))
            posterior = condition(gp, known, labels[1])
            rest = pool.take(~pool.flagged & ~np.isin(np.arange(80), parts.train[done]))
            rates, tokens = (
                posterior.predict(featuriser.transform(rest.sentences)),
                rest.sentences.tokens,
            )
            quote = Calibration.of(posterior).moments(rates, tokens)[0].sum()
            flat = np.average(labels[1], weights=known["tokens"]) * tokens.sum()
            expected["total_error"] = abs(quote / rest.seconds.sum() - 1)
            expected["baseline_total_error"] = abs(flat / rest.seconds.sum() - 1)
        assert {name: getattr(curve, name)[step] for name in expected} == pytest.approx(expected)
        learner = Learner(gp, candidates, strategy, parts.seed)
        learner.teach(*labels)
        picks = learner.pick(1, ~np.isin(np.arange(len(train)), done))
        done, weights[picks.rows] = done + picks.rows.tolist(), picks.weights
    assert fitted_on > 12 and train.flagged[done[8:]].any()


def test_trivial_segments_are_picked_last():
    pool, trivial = synthetic_pool(), np.arange(80) % 4 < 2
    source = [f"{row}." if trivial[row] else f"Close lid {row} tightly." for row in range(80)]
    seconds = np.where(trivial, 0.4, np.ceil(pool.seconds))
    pool = replace(pool, sentences=replace(pool.sentences, source=source), seconds=seconds)
    curves = run(pool, strategies=("uncertainty", "total"), initial=0, budget=25)
    assert [np.diff(curve.seconds).min() < 0.5 for curve in curves] == [False, True]


def test_splits_keep_groups_together_and_differ_by_seed_and_repeat():
    pool = replace(synthetic_pool(200), flagged=np.arange(200) % 20 == 0)
    splits = [split(pool, small_plan(seed=seed), repeat) for seed in (0, 1) for repeat in (0, 1)]
    for parts in splits:
        assert not set(pool.sentences.groups[parts.train]) & set(pool.sentences.groups[parts.test])
        assert len(parts.test) in (19, 20) and not pool.flagged[parts.test].any()
    assert len({tuple(parts.test) for parts in splits}) == 4


def test_every_model_and_strategy_starts_from_the_same_labels():
    models = MODEL, ModelChoice("thesis", warp="tanh1")
    curves = run(synthetic_pool(), models=models, strategies=tuple(strategies_for(())), budget=12)
    assert len({(curve.model, curve.strategy) for curve in curves}) == 2 * len(strategies_for(()))
    assert len({(curve.seconds[0], curve.baseline_nlpd[0]) for curve in curves}) == 1
    assert len({curve.nlpd[0] for curve in curves}) == 2
    assert all(np.isfinite(curve.nlpd).all() for curve in curves)


def test_test_rows_touch_neither_fits_nor_picks():
    pool = synthetic_pool()
    test = split(pool, small_plan(), repeat=0).test
    change = np.where(np.isin(np.arange(80), test), 50.0, 1.0)
    given = {name: column * change for name, column in pool.sentences.given.items()}
    other = replace(
        pool, sentences=replace(pool.sentences, given=given), seconds=pool.seconds * change
    )
    (before,), (after,) = (run(p, strategies=("per-second",), budget=30) for p in (pool, other))
    assert before.seconds == after.seconds and before.nlpd != after.nlpd


def test_a_budget_is_cut_to_the_training_part_and_the_last_batch_to_the_budget():
    pool = synthetic_pool(40)
    (curve,) = run(pool, strategies=("uncertainty",), initial=0, budget=10**6, batch=10)
    assert curve.labels == [0, 10, 20, 30, 36]
    total = pool.seconds[split(pool, small_plan(), repeat=0).train].sum()
    assert_allclose([curve.seconds[0], curve.seconds[-1]], [0, total])


def test_plans_and_curves_survive_json():
    plan = small_plan(models=(ModelChoice("constant"), MODEL, MODEL), budget=10, repeats=1)
    assert TypeAdapter(SimulationPlan).validate_json(json.dumps(asdict(plan))) == plan
    curves = list(simulate(synthetic_pool(), plan, jobs=1))
    assert len(curves) == plan.curves == 4 and curves[0].r == [None]
    for curve in curves:
        assert LearningCurve(**json.loads(json.dumps(asdict(curve), allow_nan=False))) == curve


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"models": ()}, "at least one model"),
        ({"models": (ModelChoice("svr"),)}, "svr cannot pick"),
        ({"strategies": ("best",)}, "no strategy called 'best'"),
        ({"initial": -1}, "first labels"),
        ({"budget": 9}, "includes the first 10"),
        ({"repeats": 0}, "repeats"),
        ({"repeats": 10**6}, "limit is 1,000"),
        ({"batch": 1.5}, "batch size"),
        ({"seed": -1}, "seed"),
        ({"initial": 73, "budget": 500}, "the labels come to 72 of 80"),
    ],
)
def test_a_bad_plan_is_refused_before_anything_runs(changes, message):
    with pytest.raises(InputError, match=message):
        simulate(synthetic_pool(), small_plan(**changes))


def test_one_source_cannot_be_split():
    with pytest.raises(InputError, match="two different sources"):
        simulate(synthetic_pool(2), small_plan())
