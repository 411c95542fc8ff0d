import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from gpal.gp.predictive import Predictive
from gpal.gp.warps import Log
from gpal.learning.evaluation.constant import baseline_prefixes
from gpal.learning.evaluation.metrics import compared, mean_band, score, verdict

MEANS, ERRORS = np.random.default_rng(0).normal(0, 0.5, (2, 120))
RATES = np.exp(MEANS + ERRORS)


def log_normal(means):
    return Predictive(means, np.full_like(means, 0.05), np.full(means.shape[-1], 0.2), Log())


def bands(predictives, rates, groups=None):
    return compared(predictives, log_normal(np.zeros((1, len(rates)))), rates, groups)[0]


def by_scipy(means, rates):
    medians = np.exp(means)
    return (
        -stats.lognorm(0.5, scale=medians).logpdf(rates).mean(axis=-1),
        np.abs(medians - rates).mean(axis=-1),
        stats.pearsonr(medians, rates, axis=-1).statistic,
    )


def test_scores_match_scipy():
    assert_allclose(score(log_normal(MEANS), RATES), by_scipy(MEANS, RATES))


def test_bands_match_scipys_bootstrap(monkeypatch):
    monkeypatch.setattr("gpal.learning.evaluation.metrics._RESAMPLES", 4000)
    curve = bands([log_normal(np.stack([MEANS / 2, MEANS]))], RATES)
    rows = np.random.default_rng(1).integers(120, size=(4000, 120))
    resampled = by_scipy(MEANS[rows], RATES[rows])
    for band, value, values in zip(curve, by_scipy(MEANS, RATES), resampled, strict=True):
        assert band.value[1] == pytest.approx(value)
        assert_allclose([band.low[1], band.high[1]], np.quantile(values, [0.05, 0.95]), atol=0.015)


def test_resamples_are_paired_across_points_and_calls():
    one = log_normal(MEANS[None])
    joined = bands([log_normal(np.stack([-MEANS, MEANS])), one], RATES)
    for band, alone in zip(joined, bands([one], RATES), strict=True):
        assert_allclose(band.low[1:], alone.low * 2)


def test_a_lead_is_paired_and_so_shows_where_the_two_bands_overlap():
    model, baseline = log_normal(MEANS[None]), log_normal(0.3 * MEANS[None])
    ours, theirs, lead = compared([model], baseline, RATES)
    gains = abs(np.exp(0.3 * MEANS) - RATES) - abs(np.exp(MEANS) - RATES)
    paired = stats.bootstrap((gains,), np.mean, confidence_level=0.9, method="percentile", rng=0)
    assert_allclose(np.ravel(lead.mae), [gains.mean(), *paired.confidence_interval], atol=0.012)
    assert_allclose(mean_band(gains[None]), lead.mae)
    assert ours.mae.high > theirs.mae.low
    assert verdict(lead.mae) == "better"
    assert verdict(mean_band(-gains[None])) == "worse"
    assert verdict(mean_band(gains[None] - gains.mean())) == "level"


def test_repeats_of_a_segment_do_not_narrow_the_band():
    predictive, rows = log_normal(MEANS[None]), np.repeat(np.arange(120), 5)
    repeated = bands([predictive.take(rows)], RATES[rows], groups=rows)
    assert_allclose(repeated, bands([predictive], RATES))


def test_what_is_undefined_is_none():
    assert score(log_normal(MEANS[:0]), []) == (None, None, None)
    assert score(log_normal(MEANS[:1]), [1.0]).r is None
    assert score(log_normal(MEANS), np.full(120, 0.1)).r is None
    constant = bands([baseline_prefixes(RATES, 120, [0, 50])], RATES)
    assert constant.r == ([None, None],) * 3
    assert None not in constant.nlpd.low
    single = bands([log_normal(MEANS[None, :1])], [1.0])
    assert single.mae == ([pytest.approx(abs(np.exp(MEANS[0]) - 1))], [None], [None])
    assert bands([log_normal(MEANS[None, :0])], []).nlpd == ([None],) * 3
    assert bands([], RATES).nlpd == ([], [], [])
