"""A cross-validation with all that the Model page draws."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gpal.gp.arrays import Floats
from gpal.learning.evaluation import importance
from gpal.learning.evaluation.cross_validation import Evaluation, Fold, coverage, fit_to_all, splits
from gpal.learning.evaluation.results import (
    EvaluationReport,
    HeldOutPredictions,
    Importance,
    IntervalCoverage,
    WarpCurve,
)
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.fitted import FittedModel
from gpal.learning.pool import LabelledPool
from gpal.progress import Progress, silent

PROBABILITIES = (0.005, 0.01, 0.025, *(step / 20 for step in range(1, 20)), 0.965, 0.98, 0.99)
LEVELS = (*(step / 10 for step in range(1, 10)), 0.95)

_IMPORTANCE_ROWS = 500  # over all folds: each is predicted once for every feature
_WARP_POINTS = 80


def report(
    choice: ModelChoice,
    pool: LabelledPool,
    folds: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> EvaluationReport:
    """Return the folds and scores of `cross_validate`, with their diagnostics."""
    found, rng = splits(pool, folds, seed), np.random.default_rng(seed)
    done, losses = [], defaultdict(list)
    for number, split in enumerate(found):
        share, place = number / (len(found) + 1), f"fold {number + 1} of {len(found)}"
        progress(share, f"Fitting {place}")
        model = split.fit(choice, pool, seed)
        done.append(Fold.of(model, pool, split))
        held = pool.take(rng.permutation(split.test)[: _IMPORTANCE_ROWS // len(found)])
        donors = pool.sentences.take(rng.choice(split.train, len(held)))
        progress(share, f"Weighing the features in {place}")
        for name, loss in importance.losses(model, held.sentences, held.rates, donors):
            losses[name].append(loss)

    progress(len(found) / (len(found) + 1), "Fitting all the labels")
    whole = fit_to_all(choice, pool, seed)
    evaluation, rates = Evaluation(done), pool.rates
    cdf = np.concatenate([fold.predictives[0].cdf(rates[fold.rows]) for fold in done])
    return EvaluationReport(
        folds=len(done),
        model=evaluation.model,
        baseline=evaluation.baseline,
        calibration=IntervalCoverage(
            levels=LEVELS, coverage=[coverage(cdf, each) for each in LEVELS]
        ),
        probabilities=PROBABILITIES,
        rows=_rows(done, rates),
        features=_ranked(losses),
        warp=_warp(whole, pool.take(~pool.flagged)),
        hyperparameters=whole.named_hyperparameters,
        log_marginal_likelihood=whole.log_marginal_likelihood,
    )


def _rows(folds: Sequence[Fold], rates: Floats) -> HeldOutPredictions:
    columns = defaultdict(list)
    for fold in folds:
        (predictive,) = fold.predictives
        quantiles = predictive.quantile(np.array(PROBABILITIES)[:, None])
        for name, values in {
            "actual": rates[fold.rows],
            "median": predictive.median(),
            "mean": predictive.mean(),
            "low": predictive.quantile(0.1),
            "high": predictive.quantile(0.9),
            "rates": quantiles.T,
            "density": np.exp(predictive.logpdf(quantiles)).T,
        }.items():
            columns[name].append(values)
    order = np.argsort(np.concatenate([fold.rows for fold in folds]))
    names = [fold.name for fold in folds for _ in fold.rows]
    rows = {name: _short(np.concatenate(each)[order]) for name, each in columns.items()}
    return HeldOutPredictions(**rows, fold=[names[place] for place in order])


def _ranked(losses: Mapping[str, Sequence[Floats]]) -> list[Importance]:
    joined = {name: np.concatenate(each) for name, each in losses.items()}
    return [
        Importance(name=name, importance=x.mean(), error=x.std() / np.sqrt(len(x)))
        for name, x in sorted(joined.items(), key=lambda item: -item[1].mean())
    ]


def _warp(model: FittedModel, pool: LabelledPool) -> WarpCurve:
    low, high = np.quantile(pool.rates, (0.005, 0.995))
    rates = np.geomspace(low, high, _WARP_POINTS)
    warp = model.predict(pool.sentences.take([0])).warp
    return WarpCurve(rates=_short(rates), warped=_short(warp.forward(rates)))


def _short(values: Floats) -> Any:
    """Return nested lists, to five significant digits, since a report is stored and sent."""
    return np.array([float(f"{x:.5g}") for x in values.flat]).reshape(values.shape).tolist()
