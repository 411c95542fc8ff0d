"""What a strategy saves against random picks, in labels and in hours, for the same score.

Whether it differs is decided by a paired t test on the area between the two curves. How much it
saves is read off the mean curves, and is only claimed if resampling the repeats keeps its sign.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import stdtrit

from gpal.gp.arrays import Floats, Ints
from gpal.learning.simulation.repeats import Repeats
from gpal.learning.simulation.results import TOTAL_ERROR, Finding, StrategyVerdict, TotalVerdict

MIN_REPEATS = 3
FALSE_ALARMS = 0.05  # on each axis, shared between all the comparisons (Bonferroni)
_RESAMPLES = 200
_ROUNDING = 1e-9  # of a score


class _Curves(NamedTuple):
    cost: Floats  # (repeats, steps), in labels or hours
    loss: Floats


def judge(
    strategy: str, own: Repeats, random: Repeats, comparisons: int, score: str
) -> StrategyVerdict:
    """Compare the labels, and any hours, that each needs for the same `score`."""
    if len(own) < MIN_REPEATS:
        labels = hours = Finding(outcome="too-few")
        text = f"Too few repeats to compare {strategy} with random: {MIN_REPEATS} are needed."
    else:
        risk = FALSE_ALARMS / comparisons
        counts = np.broadcast_to(own.labels, own.hours.shape).astype(float)
        labels = _compare(
            _Curves(counts, own.loss(score)), _Curves(counts, random.loss(score)), risk
        )
        ours, theirs = (_Curves(each.hours, each.loss(score)) for each in (own, random))
        hours = _compare(ours, theirs, risk) if own.is_timed else Finding(outcome="untimed")
        text = _words(strategy, len(own), labels, hours)
    return StrategyVerdict(text=text, labels=labels, hours=hours)


def judge_total(strategy: str, own: Repeats, random: Repeats, comparisons: int) -> TotalVerdict:
    """Compare the hours that each needs for the same error of the job's total."""
    if len(own) < MIN_REPEATS:
        text = f"Too few repeats to compare the totals of {strategy} and random."
        return TotalVerdict(text=text, hours=Finding(outcome="too-few"))
    quoted = np.isfinite(own[TOTAL_ERROR] + random[TOTAL_ERROR]).all(axis=0)
    ours, theirs = (_Curves(x.hours[:, quoted], x[TOTAL_ERROR][:, quoted]) for x in (own, random))
    risk = FALSE_ALARMS / comparisons
    hours = _compare(ours, theirs, risk) if quoted.any() else Finding(outcome="noise")
    beats = "beats" if hours.outcome in ("saves", "ahead") else "does not beat"
    text = f"In quoting the job, {strategy} {beats} random: for the same error it {_time(hours)}."
    return TotalVerdict(text=text, hours=hours)


def _compare(own: _Curves, random: _Curves, risk: float) -> Finding:
    repeats = len(own.cost)
    leads = np.array([_lead(own, random, repeat) for repeat in range(repeats)])
    margin = stdtrit(repeats - 1, 1 - risk / 2) * leads.std(ddof=1) / np.sqrt(repeats)
    if not abs(leads.mean()) > margin + _ROUNDING:  # nor if a score is undefined
        return Finding(outcome="noise")

    def needs(rows: Ints) -> Floats:
        return _needed(*(_Curves(each.cost[rows], each.loss[rows]) for each in (own, random)))

    ours, theirs = needs(np.arange(repeats))
    resamples = np.random.default_rng(0).integers(repeats, size=(_RESAMPLES, repeats))
    savings = np.diff([needs(rows) for rows in resamples])
    low, high = np.quantile(savings, [0.05, 0.95])
    saved, sign = theirs - ours, np.sign(leads.mean())
    if min(sign * low, sign * high, sign * saved) <= 0:
        return Finding(outcome="ahead" if sign > 0 else "behind")
    figures = {"saved": saved, "low": min(low, saved), "high": max(high, saved), "random": theirs}
    return Finding(outcome="saves" if sign > 0 else "costs", **figures)


def _lead(own: _Curves, random: _Curves, repeat: int) -> float:
    """Return how far below random's the curve lies on average, over the costs that both reach."""
    costs = own.cost[repeat], random.cost[repeat]
    grid = np.linspace(costs[0][0], min(cost[-1] for cost in costs), len(costs[0]))
    ours, theirs = (np.interp(grid, each.cost[repeat], each.loss[repeat]) for each in (own, random))
    return float((theirs - ours).mean())


def _needed(*curves: _Curves) -> Floats:
    """Return the mean cost at which each reaches the least loss that all reach.

    The mean curves are first made monotone, so that a lucky dip does not count as arriving.
    """
    falling = [isotonic_regression(c.loss.mean(axis=0), increasing=False).x for c in curves]
    target = max(loss[-1] for loss in falling)
    steps = (np.argmax(loss <= target) for loss in falling)
    return np.array([c.cost[:, step].mean() for c, step in zip(curves, steps, strict=True)])


def _words(strategy: str, repeats: int, labels: Finding, hours: Finding) -> str:
    start = f"Over {repeats} repeats, to predict as well as random, {strategy} "
    start += _clause(labels, "labels", 1, 0)
    if hours.outcome == "untimed":
        return f"{start}."
    if labels.outcome == hours.outcome == "noise":
        return (
            f"Over {repeats} repeats, the difference between {strategy} and random is within "
            "noise, both in labels and in hours."
        )
    return f"{start}. It {_time(hours)}."


def _time(hours: Finding) -> str:
    in_minutes = hours.random is not None and hours.random < 1
    return _clause(hours, "minutes", 60, 0) if in_minutes else _clause(hours, "hours", 1, 1)


def _clause(finding: Finding, unit: str, scale: float, digits: int) -> str:
    if finding.outcome == "noise":
        return f"needs the same {unit}, within noise"
    if finding.outcome in ("ahead", "behind"):
        tendency = "fewer" if finding.outcome == "ahead" else "more"
        return f"tends to need {tendency} {unit}, but how many is within noise"
    figures = np.array([finding.saved, finding.low, finding.high, finding.random])
    saved, low, high, random = np.abs(figures) * scale
    low, high = sorted((low, high))
    amount, interval = f"{saved:,.{digits}f}", f"(90%: {low:,.{digits}f}–{high:,.{digits}f})"
    if finding.outcome == "saves":
        return f"saves about {amount} of {random:,.{digits}f} {unit} {interval}"
    return f"costs about {amount} {unit} {interval} on top of random's {random:,.{digits}f}"
