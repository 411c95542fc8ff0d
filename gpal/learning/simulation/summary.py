"""Mean curves with their bands, and a verdict on each strategy."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import stdtrit

from gpal.gp.arrays import Floats
from gpal.learning.evaluation.metrics import Metrics, plain
from gpal.learning.picking.names import RANDOM, STRATEGIES
from gpal.learning.simulation.plan import LearningCurve
from gpal.learning.simulation.repeats import Repeats
from gpal.learning.simulation.results import TOTAL_ERROR, MeanCurve, Series, judged_scores
from gpal.learning.simulation.verdict import judge, judge_total

BAND_LEVEL = 0.9


def summarise(curves: Iterable[LearningCurve]) -> list[Series]:
    """Return a series for each model and strategy, from any of a plan's curves in any order."""
    found: dict[str, dict[str, dict[int, LearningCurve]]] = defaultdict(lambda: defaultdict(dict))
    for curve in curves:
        found[curve.model][curve.strategy][curve.repeat] = curve
    comparisons = sum(len(own) - 1 for own in found.values() if RANDOM in own)
    return [
        _series(model, strategy, paired, comparisons)
        for model, own in sorted(found.items())
        for paired in _pair(own)
        for strategy in paired
    ]


def _pair(own: dict[str, dict[int, LearningCurve]]) -> list[dict[str, Repeats]]:
    """Group the strategies on the repeats that they share or, while there are none, each alone."""
    strategies = [strategy for strategy in STRATEGIES if strategy in own]
    shared = sorted(set.intersection(*map(set, own.values())))
    if not shared:
        return [paired for strategy in strategies for paired in _pair({strategy: own[strategy]})]
    return [{s: Repeats([own[s][repeat] for repeat in shared]) for s in strategies}]


def _series(model: str, strategy: str, paired: dict[str, Repeats], comparisons: int) -> Series:
    own, judged = paired[strategy], strategy != RANDOM and RANDOM in paired
    has_totals = all(each.has_totals for each in paired.values())
    metrics = ["accuracy"] if own.has_classes else [*Metrics._fields, *[TOTAL_ERROR] * has_totals]
    scores = judged_scores(timed=own.is_timed, classes=own.has_classes) if judged else ()
    verdicts = {each: judge(strategy, own, paired[RANDOM], comparisons, each) for each in scores}
    total_verdict = None
    if judged and has_totals:
        total_verdict = judge_total(strategy, own, paired[RANDOM], comparisons)
    return Series(
        model=model,
        strategy=strategy,
        repeats=len(own),
        labels=own.labels.tolist(),
        hours=own.hours.mean(axis=0).tolist() if own.is_timed else None,
        baseline={m: plain(own[f"baseline_{m}"].mean(axis=0)) for m in metrics if m != "r"},
        correlations=own.correlations,
        verdicts=verdicts,
        total_verdict=total_verdict,
        **{m: _band(_scores(own, m), [_scores(x, m) for x in paired.values()]) for m in metrics},
    )


def _scores(repeats: Repeats, metric: str) -> Floats:
    """Return a metric's values. An undefined r counts as 0, beside repeats that have one.

    Leaving it out would flatter the model, and leaving it undefined would erase the mean curve.
    """
    values = repeats[metric]
    if metric == "r":
        values[np.isnan(values) & ~np.isnan(values).all(axis=0)] = 0.0
    return values


def _band(values: Floats, paired: Sequence[Floats]) -> MeanCurve:
    """Return a t interval for the mean over repeats, of shape (repeats, steps).

    An easy test set flatters every strategy alike, so what they share in a repeat is taken out
    first. The factor restores the variance that this takes from each (Morey, 2008).
    """
    mean, repeats = values.mean(axis=0), len(values)
    if len(paired) > 1:
        values = (values - np.mean(paired, axis=0)) * np.sqrt(len(paired) / (len(paired) - 1))
    half = np.full(len(mean), np.nan)
    if repeats > 1:
        error = values.std(axis=0, ddof=1) / np.sqrt(repeats)
        half = stdtrit(repeats - 1, (1 + BAND_LEVEL) / 2) * error
    return MeanCurve(mean=plain(mean), low=plain(mean - half), high=plain(mean + half))
