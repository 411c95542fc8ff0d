import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import simpson
from scipy.stats import norm

from gpal.errors import InputError
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Chain, Identity, Log, Warp
from tests.gp.models import WARPS, tanh

STEEP = {
    "cliff": tanh([3], [200], [-1]),
    "stairs": tanh([40, 0.01, 5], [0.3, 500, 60], [2, -1, -1.02]),
    "log then cliff": Chain((Log(), tanh([2, 1], [80, 3], [0.5, -1]))),
}
every_warp = pytest.mark.parametrize("warp", (WARPS | STEEP).values(), ids=WARPS | STEEP)


def test_every_warp_class_is_tested():
    assert set(Warp.__subclasses__()) == {type(warp) for warp in WARPS.values()}


@every_warp
def test_inverse_round_trips_in_any_shape(warp):
    labels = np.concatenate([np.geomspace(1e-4, 1e4, 3000), np.linspace(0.5, 1.1, 3000)])
    for some in (labels.reshape(3, -1), labels[:0], np.array(1.0)):
        assert_allclose(warp.inverse(warp.forward(some)), some, rtol=1e-8, strict=True)


def test_inverse_round_trips_on_random_warps_of_any_steepness():
    rng = np.random.default_rng(0)
    for _ in range(200):
        warp = tanh(
            np.exp(rng.uniform(-8, 8, 3)), np.exp(rng.uniform(-8, 14, 3)), rng.normal(size=3)
        )
        near = rng.normal(0, 3, (50, 3)) / warp.b.value - warp.c.value
        labels = np.append(near, rng.normal(0, 5, 50))
        assert_allclose(warp.inverse(warp.forward(labels)), labels, rtol=1e-9, atol=1e-9)


@every_warp
def test_the_jacobian_matches_finite_differences(warp):
    labels, step = np.linspace(0.1, 4, 79), 1e-7
    expected = (warp.forward(labels + step) - warp.forward(labels - step)) / (2 * step)
    assert_allclose(np.exp(warp.log_jacobian(labels)), expected, rtol=1e-5, atol=1e-5)


@every_warp
def test_moments_match_brute_force_integration(warp):
    mean, variance = np.array([[0.3, -2.0], [1.5, 4.0]]), np.array([[1.0, 2.5], [1e-4, 0.3]])
    z = np.linspace(-12, 12, 40_001)
    labels = warp.inverse(mean[..., None] + np.sqrt(variance)[..., None] * z)
    first = simpson(labels * norm.pdf(z), x=z)
    second = simpson((labels - first[..., None]) ** 2 * norm.pdf(z), x=z)
    assert_allclose(warp.moments(mean, variance), [first, second], rtol=1e-4)


def test_quadrature_gives_log_normal_moments():
    rng = np.random.default_rng(0)
    mean, variance = rng.normal(0, 2, 1500), rng.uniform(0.01, 6, 1500)
    found = Chain((Log(), Identity())).moments(mean, variance)
    assert_allclose(found, Log().moments(mean, variance), rtol=1e-7)


@pytest.mark.parametrize("name", ["tanh3", "log then tanh"])
def test_a_warped_density_agrees_with_its_cdf_and_samples(name):
    predictive = Predictive(np.array([0.8]), np.array([0.4]), np.array([0.3]), WARPS[name])
    labels = np.linspace(*predictive.quantile([0.05, 0.9]), 4001)
    assert simpson(np.exp(predictive.logpdf(labels)), x=labels) == pytest.approx(0.85)
    draws = predictive.sample(100_000, seed=0)
    assert draws.mean() == pytest.approx(predictive.mean()[0], rel=0.01)
    assert draws.var() == pytest.approx(predictive.variance()[0], rel=0.05)


@every_warp
def test_a_bad_label_is_named(warp):
    with pytest.raises(InputError, match="label 2 is nan"):
        warp.forward(np.array([1.0, np.nan]))
