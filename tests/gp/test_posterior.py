import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import lognorm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, Matern, WhiteKernel

from gpal.errors import InputError
from gpal.gp.fitting import log_likelihood
from gpal.gp.gram import Gram
from gpal.gp.kernels import (
    Bias,
    Linear,
    Matern32,
    Matern52,
    Polynomial,
    Product,
    SquaredExponential,
    Sum,
)
from gpal.gp.model import GP, NOISE_FLOOR
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter
from gpal.gp.posterior import condition
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Identity, Log
from tests.gp.models import example_gp, prior, random_inputs, random_rates

PEERS = {
    **{
        f"{kind.__name__} {scale}": (kind("x", prior(0.8), prior(scale)), 0.8 * peer)
        for scale in (1.3, [0.7, 1.3, 4.0])
        for kind, peer in (
            (SquaredExponential, RBF(scale)),
            (Matern32, Matern(scale, nu=1.5)),
            (Matern52, Matern(scale, nu=2.5)),
        )
    },
    "bias": (Bias(prior(0.7)), ConstantKernel(0.7)),
    "linear": (Linear("x", prior(0.2)), 0.2 * DotProduct(1e-12)),
    "polynomial": (
        Polynomial("x", prior(0.2), prior(0.5), 3),
        (0.2 * DotProduct(1e-12) + 0.5) ** 3,
    ),
    "product": (
        Product((Linear("x", prior(1)), SquaredExponential("x", prior(1), prior(2)))),
        DotProduct(1e-12) * RBF(2),
    ),
}


@pytest.mark.parametrize(("kernel", "theirs"), PEERS.values(), ids=PEERS)
def test_the_plain_gp_is_scikit_learns(kernel, theirs):
    gp = GP(kernel, ConstantNoise(prior(0.3)), Identity(), Parameter.real(0))
    inputs, test = random_inputs(170), random_inputs(20, seed=1)  # more than one tile
    labels = random_rates(inputs) - 1
    peer = GaussianProcessRegressor(theirs + WhiteKernel(0.3), alpha=NOISE_FLOOR, optimizer=None)
    mean, deviation = peer.fit(inputs["x"], labels).predict(test["x"], return_std=True)

    predictive = condition(gp, inputs, labels).predict(test)
    assert_allclose(predictive.mean(), mean, atol=1e-9)
    assert_allclose(predictive.variance(), deviation**2 + NOISE_FLOOR, atol=1e-9)
    value, _ = log_likelihood(gp, Gram(inputs), labels)
    assert value == pytest.approx(peer.log_marginal_likelihood_value_)


def test_on_the_warped_scale_it_is_scikit_learns_gp():
    terms = (Bias(prior(0.7)), Matern52("x", prior(0.8), prior(1.3)), Linear("x", prior(0.2)))
    gp, inputs = example_gp(Sum(terms)), random_inputs(40)
    test, rates = random_inputs(2100, seed=1), random_rates(inputs)  # more than one block
    peer = GaussianProcessRegressor(
        ConstantKernel(0.7) + 0.8 * Matern(1.3, nu=2.5) + 0.2 * DotProduct(1e-12),
        alpha=0.1 + 0.5 / inputs["tokens"] + 1e-6,
        optimizer=None,
    ).fit(inputs["x"], np.log(rates) - 0.3)
    mean, deviation = peer.predict(test["x"], return_std=True)

    predictive = condition(gp, inputs, rates).predict(test)
    assert_allclose(predictive.latent_mean, mean + 0.3, atol=1e-10)
    assert_allclose(predictive.latent_variance, deviation**2, atol=1e-10)
    value, _ = log_likelihood(gp, Gram(inputs), rates)
    assert value == pytest.approx(peer.log_marginal_likelihood_value_ - np.log(rates).sum())


def test_log_warp_gives_log_normal_distributions():
    mean, rates = np.array([-1.0, 0.2, 2.0]), np.array([0.5, 0.1, 30.0])
    predictive = Predictive(mean, np.array([0.0, 0.1, 0.3]), np.array([0.2, 0.4, 0.1]), Log())
    peer = lognorm(np.sqrt([0.2, 0.5, 0.4]), scale=np.exp(mean))
    assert_allclose(predictive.median(), peer.median())
    assert_allclose(predictive.mean(), peer.mean())
    assert_allclose(predictive.variance(), peer.var())
    assert_allclose(predictive.quantile(0.9), peer.ppf(0.9))
    assert_allclose(predictive.logpdf(rates), peer.logpdf(rates))
    assert_allclose(predictive.cdf(rates), peer.cdf(rates))
    assert_allclose(predictive.sample(100_000, seed=0).mean(axis=0), peer.mean(), rtol=0.01)
    assert_allclose(predictive.take([2, 2, 0]).mean(), peer.mean()[[2, 2, 0]])


@pytest.mark.parametrize("bad", [0.0, -1.0, np.nan, np.inf])
def test_a_label_outside_the_warp_is_named(bad):
    with pytest.raises(InputError, match="label 2"):
        condition(example_gp(), random_inputs(2), [1.0, bad])
