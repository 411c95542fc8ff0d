"""Summaries of synthetic curves, whose true savings are known."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from gpal.learning.simulation.plan import LearningCurve
from gpal.learning.simulation.results import Series
from gpal.learning.simulation.summary import summarise

LABELS = np.arange(50, 501, 10)


def curves(strategy, repeats=10, *, pace=1.0, seconds=60.0, noise=0.002, seed=0):
    """A strategy with `pace` 2 learns as much from one label as random does from two."""
    easiness = np.random.default_rng(0).normal(0, 0.1, repeats)  # of each repeat's test set
    rng = np.random.default_rng([seed, len(strategy)])
    found = []
    for repeat in range(repeats):
        drift = np.cumsum([0, *rng.normal(0, noise, len(LABELS) - 1)]) / 3
        nlpd = (1 + easiness[repeat] + 4 / np.sqrt(50 + pace * (LABELS - 50)) + drift).tolist()
        spent = np.cumsum([3000, *(10 * seconds * rng.uniform(0.9, 1.1, len(LABELS) - 1))])
        axes, r = (LABELS.tolist(), spent.tolist()), [None, *nlpd[1:]]
        found.append(LearningCurve("default", strategy, repeat, *axes, nlpd, nlpd, r, nlpd, nlpd))
    return found


def test_each_score_has_a_verdict_of_its_own():
    faster = curves("uncertainty", pace=2.0)
    ours = [
        replace(level, r=[2 - x for x in fast.nlpd])
        for level, fast in zip(curves("uncertainty"), faster, strict=True)
    ]
    random = [replace(each, r=[2 - x for x in each.nlpd]) for each in curves("random")]
    found = summarise(ours + random)[0].verdicts
    assert found["nlpd"].labels.outcome == "noise" and found["r"].labels.outcome == "saves"
    assert found["r"].labels.saved == pytest.approx(225, abs=25)


def verdict(repeats=10, **options):
    ours = curves("uncertainty", repeats, **options)
    random = curves(
        "random", repeats, **{k: options[k] for k in options.keys() & {"noise", "seed"}}
    )
    return summarise(ours + random)[0].verdicts["nlpd"]


def test_a_known_saving_is_found():
    found = verdict(pace=2.0)
    assert found.labels.outcome == found.hours.outcome == "saves"
    assert found.labels.saved == pytest.approx(225, abs=25)
    assert found.hours.saved == pytest.approx(225 / 60, abs=0.4)
    assert found.labels.low <= found.labels.saved <= found.labels.high
    assert f"saves about {found.labels.saved:.0f} of" in found.text


def test_a_cost_is_called_a_cost():
    found = verdict(pace=0.5)
    assert found.labels.outcome == "costs" and "costs about 2" in found.text
    assert found.labels.saved == pytest.approx(-225, abs=25)


def test_cheaper_labels_save_hours_only():
    found = verdict(seconds=30.0)
    assert (found.labels.outcome, found.hours.outcome) == ("noise", "saves")
    assert found.hours.saved == pytest.approx(450 * 30 / 3600, rel=0.15)


def test_a_lead_that_is_gone_by_the_end_is_no_saving():
    random = curves("random")
    lead = 0.05 * (LABELS > 50) * (LABELS < 200)
    ours = [replace(c, strategy="uncertainty", nlpd=list(c.nlpd - lead)) for c in random]
    found = summarise(ours + random)[0].verdicts["nlpd"]
    assert found.labels.outcome == "ahead" and found.labels.saved is None
    assert "within noise" in found.text


@pytest.mark.parametrize("repeats", [3, 10])
def test_equal_strategies_are_seldom_told_apart(repeats):
    verdicts = [verdict(repeats, noise=0.02, seed=seed) for seed in range(200)]
    for axis in ("labels", "hours"):
        alarms = sum(getattr(found, axis).outcome != "noise" for found in verdicts)
        assert stats.binomtest(alarms, 200, 0.05, alternative="greater").pvalue > 0.01


def test_identical_curves_are_within_noise():
    random = curves("random")
    ours = [replace(curve, strategy="uncertainty") for curve in random]
    assert "is within noise" in summarise(ours + random)[0].verdicts["nlpd"].text


def test_two_repeats_are_too_few():
    found = verdict(repeats=2, pace=5.0)
    assert found.labels.outcome == "too-few" and "Too few repeats" in found.text


def test_a_lone_band_is_a_t_interval_and_paired_bands_are_that_of_the_difference():
    ours, random = curves("uncertainty"), curves("random")
    last, other = (np.array([curve.nlpd[-1] for curve in each]) for each in (ours, random))
    band = summarise(ours)[0].nlpd
    interval = stats.ttest_1samp(last, 0).confidence_interval(0.9)
    assert (band.low[-1], band.high[-1]) == pytest.approx(interval)

    band = summarise(ours + random)[0].nlpd
    low, high = stats.ttest_rel(last, other).confidence_interval(0.9)
    assert band.mean[-1] == pytest.approx(last.mean())
    assert band.high[-1] - band.low[-1] == pytest.approx((high - low) / np.sqrt(2))


def test_a_repeat_with_no_correlation_counts_as_zero():
    random = [replace(curve, r=[0.6] * len(LABELS)) for curve in curves("random", 3)]
    random[0] = replace(random[0], r=[None] * len(LABELS))
    band = summarise(random)[0].r
    assert band.low[-1] < band.mean[-1] == pytest.approx(0.4)


def test_any_part_of_a_run_gives_plain_json_in_any_order():
    run = curves("uncertainty", 4) + curves("random", 4) + curves("per-second", 4)
    run = [run[index] for index in np.random.default_rng(0).permutation(12)]
    for count in range(13):
        summary = summarise(run[:count])
        assert [
            Series(**json.loads(json.dumps(s.model_dump(), allow_nan=False))) for s in summary
        ] == summarise(run[:count][::-1])
        assert {s.strategy for s in summary} == {c.strategy for c in run[:count]}
    assert [(s.repeats, s.r.mean[0]) for s in summary] == [(4, None)] * 3


def test_only_the_repeats_and_steps_that_all_have_are_averaged():
    random = curves("random", 3)
    short = {k: v[:-1] for k, v in vars(random[0]).items() if isinstance(v, list)}
    random[0] = replace(random[0], **short)
    ours = [replace(curve, strategy="uncertainty") for curve in random[:2]]
    for series in summarise(ours + random):
        assert (series.repeats, series.labels) == (2, LABELS[:-1].tolist())


def quoting(strategy, pace, repeats=10):
    """Curves with a total's error at every other step, whatever their NLPD."""
    errors = (np.array(curve.nlpd) / 10 for curve in curves(strategy, repeats, pace=pace))
    thinned = ([None if step % 2 else x for step, x in enumerate(each)] for each in errors)
    return [
        replace(curve, total_error=own, baseline_total_error=own)
        for curve, own in zip(curves(strategy, repeats), thinned, strict=True)
    ]


@pytest.mark.parametrize(
    ("pace", "outcome", "words"),
    [(2.0, "saves", "beats"), (1.0, "noise", "does not beat"), (0.5, "costs", "does not beat")],
)
def test_the_total_has_a_verdict_of_its_own(pace, outcome, words):
    ours, random = summarise(quoting("total", pace) + quoting("random", 1.0))
    assert ours.verdicts["nlpd"].hours.outcome == "noise" and random.total_verdict is None
    assert ours.total_verdict.hours.outcome == outcome
    assert f"job, total {words} random" in ours.total_verdict.text
    assert ours.total_error.mean[-1] is None
    assert ours.final_scores["total_error"] == ours.baseline["total_error"][-2] > 0


def test_curves_saved_without_totals_are_summarised_without_them():
    ours, _ = summarise(curves("uncertainty") + curves("random"))
    assert list(ours.final_scores) == ["nlpd", "mae", "r"] and ours.total_verdict is None
