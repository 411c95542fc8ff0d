import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar

from gpal.errors import InputError
from gpal.gp.predictive import Predictive
from gpal.learning.risk import AsymmetricLinear, Linex
from tests.gp.models import WARPS


@pytest.mark.parametrize(
    ("risk", "warp"),
    [
        *((AsymmetricLinear(w), warp) for w in (1 / 3, 1, 3) for warp in ("none", "log", "tanh3")),
        *((Linex(w), "none") for w in (-0.75, 0.75)),
    ],
    ids=str,
)
def test_the_estimate_minimises_the_loss_over_samples(risk, warp):
    predictive = Predictive(np.array([0.5]), np.array([0.2]), np.array([0.4]), WARPS[warp])
    draws = predictive.sample(100_000, seed=0)
    best = minimize_scalar(lambda estimate: risk.loss(estimate, draws).mean())
    assert risk.estimate(predictive)[0] == pytest.approx(best.x, abs=0.02)


def test_pessimistic_losses_punish_underestimates():
    estimates = [1, 3, 5]
    assert_allclose(AsymmetricLinear(3).loss(estimates, 3), [6, 0, 2])
    assert_allclose(Linex(-0.5).loss(estimates, 3), [np.e - 2, 0, 1 / np.e])


@pytest.mark.parametrize(
    ("risk", "weight"),
    [(AsymmetricLinear, w) for w in (0, -1, np.inf, np.nan)] + [(Linex, 0), (Linex, np.nan)],
)
def test_a_meaningless_weight_is_refused(risk, weight):
    with pytest.raises(InputError, match="weight"):
        risk(weight)
