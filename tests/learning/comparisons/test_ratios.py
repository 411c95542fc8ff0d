from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from gpal.learning.comparisons import regression
from gpal.learning.comparisons.design import source_features
from gpal.learning.comparisons.ratios import POWER, Ratios, growth_to_settle
from gpal.learning.comparisons.regression import LogRatio
from gpal.learning.comparisons.times import ComparedTimes, Factor


def work(people, sentences, *, once=False, seed=0):
    """Synthetic times with no conditions yet. `slow` is the log of a row's expected time."""
    rng = np.random.default_rng(seed)
    person, sentence = np.divmod(np.arange(people * sentences), sentences)
    if once:
        person, sentence = rng.integers(people, size=sentences), np.arange(sentences)
    words = rng.integers(3, 40, sentences)[sentence]
    slow = np.log(words) + np.linspace(0, 1, people)[person]
    frame = pd.DataFrame({"person": person, "sentence": sentence, "words": words, "slow": slow})
    frame["order"] = frame.sample(frac=1, random_state=seed).groupby("person").cumcount() + 1
    noise = rng.normal(0, 0.35, sentences)[sentence] + rng.normal(0, 0.35, len(frame))
    return frame.assign(seconds=np.exp(slow + noise) * frame.order**-0.1, document=0)


def given(frame, chance=0.5, ratio=0.75, seed=0):
    """Give each row the condition b with this chance, and a otherwise."""
    is_b = np.random.default_rng([seed, 1]).random(len(frame)) < chance
    return under(frame, is_b, ratio)


def under(frame, is_b, ratio=0.75):
    seconds = frame.seconds * np.where(is_b, ratio, 1)
    return frame.assign(condition=np.where(is_b, "b", "a"), seconds=seconds)


def ratios(frame, baseline="a", features=False):
    sources = [
        f"n{n}" + " word" * (w - 1) for n, w in zip(frame.sentence, frame.words, strict=True)
    ]
    condition, person, document = (
        Factor.of(frame[name].astype(str).tolist()) for name in ("condition", "person", "document")
    )
    seconds, order = frame.seconds.to_numpy(float), frame.order.to_numpy(float)
    times = ComparedTimes(seconds, condition, person, Factor.of(sources), document, order)
    found = source_features(times, "en") if features else np.zeros((len(set(sources)), 1))
    return Ratios(times, baseline, found)


@pytest.mark.slow
def test_the_geometric_ratio_agrees_with_a_mixed_model_of_crossed_effects():
    frame = given(work(8, 40))
    mixed = smf.mixedlm(
        "np.log(seconds) ~ condition + np.log(words) + np.log(order)",
        frame,
        groups=np.ones(len(frame)),
        re_formula="0",
        vc_formula={"person": "0 + C(person)", "sentence": "0 + C(sentence)"},
    ).fit()
    found, error = ratios(frame).geometric("b"), mixed.bse["condition[T.b]"]
    assert found.value == pytest.approx(mixed.params["condition[T.b]"], abs=error / 4)
    assert found.error == pytest.approx(error, rel=0.25)


def test_the_total_ratio_agrees_with_poisson_regression_and_its_robust_error():
    frame = given(work(3, 600, once=True)).assign(order=np.nan)
    formula = "seconds ~ condition + C(person) + np.log1p(words)"
    poisson = smf.glm(formula, frame, family=sm.families.Poisson()).fit(cov_type="HC0")
    found, error = ratios(frame).total("b"), poisson.bse["condition[T.b]"]
    assert found.value == pytest.approx(poisson.params["condition[T.b]"], abs=error / 4)
    assert found.error == pytest.approx(error, rel=0.05)


def test_a_condition_whose_times_vary_more_saves_nothing_in_total():
    frame = given(work(3, 4000, once=True), ratio=1)
    wild = np.random.default_rng(2).lognormal(-(0.8**2) / 2, 0.8, len(frame))  # of mean 1
    found = ratios(frame.assign(seconds=frame.seconds * np.where(frame.condition == "b", wild, 1)))
    assert abs(found.total("b").value) < 0.08
    assert found.geometric("b").value == pytest.approx(-(0.8**2) / 2, abs=0.05)


def test_a_saving_that_differs_by_length_counts_by_its_hours():
    frame = work(3, 3000, once=True)
    is_long = frame.words > 20
    ratio = np.where(is_long, 0.5, 1.0)
    found = ratios(given(frame, ratio=ratio))
    truth = np.average(ratio, weights=frame.seconds)
    assert np.exp(found.total("b").value) == pytest.approx(truth, abs=0.03)
    by_length = found.within(is_long.to_numpy(np.intp))
    assert np.exp([by_length["b", n].value for n in (0, 1)]) == pytest.approx([1, 0.5], rel=0.08)


def more_often_to_the_slow(seed):
    frame = work(4, 150, once=True, seed=seed)
    return given(frame, stats.norm.cdf(stats.zscore(frame.slow) / 1.5), seed=seed)


def few_labels(seed):
    return given(work(1, 16, once=True, seed=seed), seed=seed).assign(order=np.nan)


def one_condition_to_a_sentence(seed):
    frame = work(5, 40, seed=seed)
    return under(frame, np.random.default_rng([seed, 1]).random(40)[frame.sentence] < 0.5)


def people_who_save_differently(seed):
    frame = work(14, 20, seed=seed)
    own = np.random.default_rng([seed, 2]).lognormal(-(0.3**2) / 2, 0.3, 14)
    return given(frame, ratio=0.75 * own[frame.person], seed=seed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trial", "least"),
    [
        (more_often_to_the_slow, 0.85),
        (few_labels, 0.85),
        (one_condition_to_a_sentence, 0.85),
        (people_who_save_differently, 0.8),  # 14 people are few clusters: the manual says so
    ],
)
def test_the_interval_covers_about_nine_times_in_ten(trial, least):
    found = [ratios(trial(seed)) for seed in range(200)]
    totals = [each.total("b") for each in found if not each.obstacle("b")]
    errors = np.array([total.value - np.log(0.75) for total in totals])
    assert len(totals) > 180
    assert abs(errors.mean()) < 0.04
    assert least <= np.mean(abs(errors) < [total.margin for total in totals]) <= 0.96


def test_warm_up_is_not_taken_for_a_saving():
    frame = work(1, 1500, once=True)
    frame = given(frame.assign(seconds=frame.seconds * frame.order**-0.3), frame.order / 1500, 1)
    assert abs(ratios(frame).total("b").value) < 0.07
    assert ratios(frame.assign(order=np.nan)).total("b").value < -0.25


def test_a_hard_document_is_not_taken_for_a_cost():
    frame = work(2, 1500, once=True)
    hard = frame.sentence % 2
    frame = given(frame.assign(document=hard, seconds=frame.seconds * 2**hard), 0.2 + 0.6 * hard, 1)
    assert abs(ratios(frame).total("b").value) < 0.07


def test_the_result_is_the_same_in_any_unit_row_order_or_direction(monkeypatch):
    frame = given(work(4, 30))
    found = ratios(frame, features=True).total("b")
    shuffled = frame.sample(frac=1, random_state=1).assign(seconds=frame.seconds * 1000)
    assert ratios(shuffled, features=True).total("b") == pytest.approx(found, rel=1e-4)
    reverse = ratios(frame, "b", features=True).total("a")
    assert reverse._replace(value=-reverse.value) == pytest.approx(found)
    monkeypatch.setattr(regression, "_MAX_DENSE", 0)
    assert ratios(frame, features=True).total("b") == pytest.approx(found)


def test_a_predicted_time_narrows_the_interval():
    frame = work(1, 300, once=True)
    plain = ratios(given(frame))
    known = np.log(frame.seconds.to_numpy()) + np.random.default_rng(3).normal(0, 0.2, 300)
    scored = replace(plain, score=known[plain.times.sentence.first_rows])
    assert scored.total("b").error < 0.6 * plain.total("b").error


@pytest.mark.parametrize(
    ("is_b", "obstacle"),
    [
        (lambda f: f.person < 2, "people"),
        (lambda f: f.document < 2, "documents"),
        (lambda f: f.order > 20, "order"),
        (lambda f: f.order <= 20, "order"),
        (lambda f: f.index < 2, "labels"),
        (lambda f: (f.person < 2) ^ (f.index == 7), "labels"),  # one label links the people
        (lambda f: (f.order > 20) ^ (f.person < 2), None),  # half begin with each
        (lambda f: (f.document < 2) ^ (f.person < 2), None),  # a Latin square
    ],
)
def test_conditions_that_cannot_be_told_apart_have_no_ratio(is_b, obstacle):
    frame = work(4, 40)
    frame["document"] = frame.sentence // 10
    assert ratios(under(frame, is_b(frame))).obstacle("b") == obstacle


def test_documents_of_one_segment_are_no_obstacle():
    frame = given(work(2, 60, once=True))
    assert ratios(frame.assign(document=frame.sentence)).obstacle("b") is None


def test_two_conditions_are_compared_through_a_third():
    frame = work(3, 900, once=True)
    pairs = np.array([["a", "b"], ["b", "c"], ["d", "d"]])
    condition = pairs[frame.person, frame.sentence % 2]
    seconds = frame.seconds * np.where(condition == "c", 0.5, 1)
    found = ratios(frame.assign(condition=condition, seconds=seconds))
    assert [found.obstacle(name) for name in "bcd"] == [None, None, "people"]
    assert found.total("c").value == pytest.approx(np.log(0.5), abs=0.2)
    assert found.total("c").error > 1.2 * found.total("b").error


def test_equal_times_give_a_ratio_of_one():
    found = ratios(given(work(2, 20)).assign(seconds=5.0)).total("b")
    assert found.value == pytest.approx(0, abs=1e-6)
    assert np.isfinite(found.margin)


def test_the_hours_to_settle_give_the_stated_power():
    now = LogRatio(-0.1, 0.1, 1000)
    later = now.error / np.sqrt(1 + growth_to_settle(now))
    assert stats.norm(now.value, later).cdf(-1.645 * later) == pytest.approx(POWER, abs=0.005)
    assert growth_to_settle(LogRatio(0.0, 0.1, 1000)) < 30  # to show that it is negligible
    assert growth_to_settle(LogRatio(-0.2, 0.1, 1000)) is None
    assert growth_to_settle(LogRatio(0.01, 0.01, 1000)) is None
