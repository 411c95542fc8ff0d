import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats

from gpal.learning.estimating.means import Groups, RatedTexts, UnratedSample, pool_means

SIZE, GROUPS = 2000, 8
GROUP = np.arange(SIZE) % GROUPS


def estimate(values, predictions, rows, ends, picked=None, sample=slice(None)):
    """The model's predictions are fixed beforehand, so its errors are those of a left-out text."""
    values, predictions = values.reshape(SIZE, -1), predictions.reshape(SIZE, -1)
    membership = sparse.csr_array(np.eye(GROUPS)[GROUP])
    rest = np.setdiff1d(np.arange(SIZE)[sample], rows)
    picked = np.zeros(len(rows), bool) if picked is None else picked
    errors = (values - predictions)[rows]
    return pool_means(
        RatedTexts(values[rows], errors, 0 * errors, picked, np.ones(len(rows)), membership[rows]),
        UnratedSample(predictions[rest], membership[rest]),
        Groups(SIZE, np.bincount(GROUP), np.zeros(GROUPS, int)),
        ends,
    )


def plain(values):
    return np.array(
        [values.mean(axis=0), *(values[g == GROUP].mean(axis=0) for g in range(GROUPS))]
    )


def synthetic(rng, explained):
    """Ratings near 50 whose groups differ, and predictions that are 3 points too high."""
    signal = rng.normal(0, 10 * explained**0.5, SIZE)
    noise = rng.normal(0, 10 * (1 - explained) ** 0.5, SIZE)
    return 50 + signal + noise + rng.normal(0, 2, GROUPS)[GROUP], 53 + signal


@pytest.mark.parametrize(("explained", "most"), [(0.0, 1.05), (0.75, 0.6)])
def test_intervals_cover_and_a_good_model_cuts_the_error(explained, most):
    rng, covered, errors = np.random.default_rng(0), [], []
    for _ in range(150):
        values, predictions = synthetic(rng, explained)
        rows, truth = rng.permutation(SIZE)[:160], plain(values)
        found = estimate(values, predictions, rows, (0, 100))
        covered.append((found.low[:, 0] <= truth) & (truth <= found.high[:, 0]))
        errors.append(np.abs([found.value[0, 0], values[rows].mean()] - truth[0]))
    covered, (ours, theirs) = np.array(covered), np.mean(errors, axis=0)
    assert 0.85 <= covered[:, 0].mean() <= 0.96 and 0.85 <= covered[:, 1:].mean() <= 0.96
    assert ours < most * theirs


def test_with_no_model_it_is_the_textbook_interval_of_a_finite_pool():
    values = np.random.default_rng(0).normal(50, 10, SIZE)
    found, rated = estimate(values, np.zeros(SIZE), np.arange(1000), (0, 100)), values[:1000]
    expected = stats.t.interval(0.9, 999, rated.mean(), stats.sem(rated) * np.sqrt(1 - 1000 / SIZE))
    assert_allclose([found.low[0, 0], found.high[0, 0]], expected, atol=0.01)


def test_many_biased_picks_do_not_outvote_the_random_ratings():
    values = np.random.default_rng(0).normal(50, 10, SIZE)
    picks = 300 + np.argsort(values[300:] + np.random.default_rng(1).normal(0, 15, SIZE - 300))
    rows = np.concatenate([np.arange(300), picks[:600]])
    found = estimate(values, np.zeros(SIZE), rows, (0, 100), picked=rows >= 300)
    assert abs(found.value[0, 0] - values.mean()) < abs(values[rows].mean() - values.mean()) / 4
    assert found.low[0, 0] < values.mean() < found.high[0, 0]


def test_the_interval_closes_on_the_plain_mean():
    values, predictions = synthetic(np.random.default_rng(0), 0.5)
    whole, nearly = (
        estimate(values, predictions, np.arange(n), (0, 100)) for n in (SIZE, SIZE - 1)
    )
    for figures in whole[2:]:
        assert_allclose(figures[:, 0], plain(values))
    assert 0 < nearly.high[0, 0] - nearly.low[0, 0] < 0.02
    assert_allclose(nearly.low[1:-1], nearly.high[1:-1])  # only the last group lacks a rating


@pytest.mark.parametrize("count", [1, 2, 100])
def test_equal_ratings_at_an_end_leave_room_inside_the_scale(count):
    found = estimate(np.ones(SIZE), np.full(SIZE, -3.0), np.arange(count), (1, 5))
    assert_allclose([found.value, found.low], 1)
    assert (found.high > 1.01).all() and (found.high <= 5).all()
    assert (found.high[0, 0] < 1.2) == (count == 100)


def test_shares_sum_to_one_and_an_unseen_class_may_exist():
    rng = np.random.default_rng(0)
    values = np.eye(3)[rng.integers(2, size=SIZE)]
    found = estimate(values, values + rng.normal(0, 0.5, values.shape), np.arange(50), (0, 1))
    assert_allclose(found.value.sum(axis=1), 1)
    assert (found.low >= 0).all() and (found.low <= found.value).all()
    assert (found.value < found.high).all() and (found.high <= 1).all()


def test_a_small_sample_of_predictions_widens_the_interval():
    values, predictions = synthetic(np.random.default_rng(0), 0.9)
    whole, some, none = (
        estimate(values, predictions, np.arange(200), (0, 100), sample=slice(size))
        for size in (SIZE, 300, 0)
    )
    widths = [each.high[0, 0] - each.low[0, 0] for each in (whole, some, none)]
    assert 2 * widths[0] < widths[1] < widths[2]
