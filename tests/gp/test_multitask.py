"""Against the nT × nT covariance that the multi-task GP never forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from gpal.gp.gram import Gram
from gpal.gp.multitask import BlockDiagonal, LowRank, MultiTaskGP, MultiTaskPosterior
from gpal.gp.parameters import Parameter, parameters
from tests.gp.models import WARPS, example_gp, finite_difference, prior, random_inputs

RNG = np.random.default_rng(0)
INPUTS, LABELS = random_inputs(25), RNG.lognormal(size=(25, 3))


def model(rank, own):
    between, noise = (
        LowRank(Parameter.real(RNG.normal(size=(3, rank))), prior(scale * np.array(own)))
        for scale in (1, 0.3)
    )
    warps = WARPS["none"], WARPS["log"], WARPS["log then tanh"]
    return MultiTaskGP(example_gp().kernel, between, noise, warps, Parameter.real([0.1, -1, 0.4]))


every_model = pytest.mark.parametrize(
    "gp", [model(2, [0.5, 1, 2]), model(0, 0.7)], ids=["correlated", "alike"]
)


def whole(gp, inputs):
    signal = np.kron(gp.kernel(inputs, inputs), gp.between.matrix())
    return signal + np.kron(np.eye(len(inputs)), gp.noise.matrix())


@every_model
def test_the_likelihood_and_its_gradient(gp):
    value, gradient = gp.log_likelihood(Gram(INPUTS), LABELS)
    density = multivariate_normal.logpdf(
        gp.residuals(INPUTS, LABELS).ravel(), cov=whole(gp, INPUTS)
    )
    jacobian = sum(w.log_jacobian(own).sum() for w, own in zip(gp.warps, LABELS.T, strict=True))
    assert value == pytest.approx(density + jacobian)
    for parameter in parameters(gp).values():
        expected = finite_difference(
            lambda moved: moved.log_likelihood(Gram(INPUTS), LABELS)[0], gp, parameter
        )
        assert_allclose(gradient[parameter], expected, rtol=1e-5, atol=1e-6)


@every_model
def test_predictions_after_each_prefix(gp):
    new, sizes = random_inputs(4, seed=1), [3, 25]
    found = MultiTaskPosterior.of(gp, INPUTS, LABELS).predict_prefixes(new, sizes)
    for point, size in enumerate(sizes):
        known = INPUTS.take(slice(size))
        cross = np.kron(gp.kernel(known, new), gp.between.matrix())
        solved = np.linalg.solve(whole(gp, known), cross)
        mean = (gp.residuals(known, LABELS[:size]).ravel() @ solved).reshape(4, 3) + gp.mean.value
        variance = np.diag(whole(gp, new) - cross.T @ solved).reshape(4, 3)
        assert_allclose(found.latent_mean[point], mean.T)
        assert_allclose(found.latent_variance[point] + found.noise, variance.T)


@every_model
def test_leaving_a_row_out(gp):
    errors, variances = MultiTaskPosterior.of(gp, INPUTS, LABELS).leave_one_out()
    first, others = INPUTS.take([0]), INPUTS.take(slice(1, None))
    found = MultiTaskPosterior.of(gp, others, LABELS[1:]).predict(first)
    residuals = gp.residuals(first, LABELS[:1])[0]
    assert_allclose(errors[0], residuals + gp.mean.value - found.latent_mean[:, 0])
    assert_allclose(variances[0], (found.latent_variance + found.noise)[:, 0])


def test_missing_labels_are_exact_where_their_targets_are_independent():
    gp, labels, new = model(2, [0.5, 1, 2]), LABELS.copy(), random_inputs(4, seed=1)
    between, noise = (
        BlockDiagonal(
            (
                LowRank(Parameter.real(RNG.normal(size=(2, 1))), prior([own, 2 * own])),
                LowRank(Parameter.real(np.zeros((1, 0))), prior(own)),
            ),
            ((0, 2), (1,)),
        )
        for own in (1, 0.3)
    )
    gp = MultiTaskGP(gp.kernel, between, noise, gp.warps, gp.mean)
    labels[::3, 1] = labels[5:9, 0] = labels[5:9, 2] = np.nan
    known = ~np.isnan(labels.ravel())
    covariance, residuals = whole(gp, INPUTS)[known][:, known], gp.residuals(INPUTS, labels)

    value, gradient = gp.log_likelihood(Gram(INPUTS), labels)
    columns = zip(gp.warps, labels.T, strict=True)
    jacobian = sum(warp.log_jacobian(own[~np.isnan(own)]).sum() for warp, own in columns)
    density = multivariate_normal.logpdf(residuals.ravel()[known], cov=covariance)
    assert value == pytest.approx(density + jacobian)
    for parameter in parameters(gp).values():
        expected = finite_difference(
            lambda moved: moved.log_likelihood(Gram(INPUTS), labels)[0], gp, parameter
        )
        assert_allclose(gradient[parameter], expected, rtol=1e-5, atol=1e-6)

    cross = np.kron(gp.kernel(INPUTS, new), between.matrix())[known]
    shift = residuals.ravel()[known] @ np.linalg.solve(covariance, cross)
    found = MultiTaskPosterior.of(gp, INPUTS, labels).predict(new)
    assert_allclose(found.latent_mean.T, shift.reshape(4, 3) + gp.mean.value)
