import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import trapezoid
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import gpal
from gpal.errors import InputError

RNG = np.random.default_rng(0)
X = RNG.normal(size=(80, 3))
Y = np.exp(np.sin(X[:, 0]) + RNG.normal(0, 0.2, 80))


def test_importing_gpal_loads_nothing_and_its_estimators_no_streamlit():
    code = (
        "import sys, gpal\n"
        "assert 'numpy' not in sys.modules\n"
        "from gpal import *\n"
        "assert set(gpal.__all__) <= set(dir(gpal)) and not hasattr(gpal, 'Missing')\n"
        "assert not {'streamlit', 'sqlalchemy', 'distributed'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@parametrize_with_checks([gpal.GPRegressor(), gpal.GPRegressor(warp="none")])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_pipeline_on_a_data_frame_is_cross_validated_and_pickled():
    frame, pipeline = (
        pd.DataFrame(X, columns=list("abc")),
        make_pipeline(MinMaxScaler(), gpal.GPRegressor(ard=True)),
    )
    assert cross_val_score(pipeline, frame, pd.Series(Y), cv=3).min() > 0.6
    copy = pickle.loads(pickle.dumps(pipeline.fit(frame, Y)))
    assert_allclose(copy.predict(frame), pipeline.predict(frame))


@pytest.mark.parametrize("warp", ["none", "log", "tanh1", "log-tanh2"])
def test_the_distribution_is_a_density_with_its_own_moments_in_any_unit(warp):
    model = gpal.GPRegressor(warp=warp).fit(X, Y)
    one = model.predict_distribution(X[:1])
    grid = np.linspace(one.quantile(1e-9), one.quantile(1 - 1e-9), 20_000)
    density = np.exp(one.logpdf(grid))
    moments = [trapezoid(density * f, grid, axis=0) for f in (1, grid, (grid - one.mean()) ** 2)]
    assert_allclose(moments, [[1], one.mean(), one.variance()], rtol=1e-4)
    assert_allclose(one.cdf(model.predict(X[:1])), 0.5)
    assert_allclose(gpal.AsymmetricLinear(3).estimate(one), one.quantile(0.75))

    rescaled = gpal.GPRegressor(warp=warp).fit(X * [1e-4, 1, 1e6] + 7, Y * 1e5)
    assert_allclose(rescaled.predict(X * [1e-4, 1, 1e6] + 7), model.predict(X) * 1e5, rtol=1e-3)


@pytest.mark.parametrize("rows", [[0], [0, 0, 0], [0, 1, 2, 3]])
def test_single_repeated_and_constant_labels_fit(rows):
    distribution = gpal.GPRegressor().fit(X[rows], np.full(len(rows), 0.1)).predict_distribution(X)
    assert_allclose(distribution.median(), 0.1, rtol=1e-3)
    assert np.isfinite(distribution.logpdf(Y)).all()


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({"kernel": "rbf2"}, Y, "no kernel called 'rbf2'"),
        ({"warp": "exp"}, Y, "no warp called 'exp'"),
        ({"restarts": -1}, Y, "restarts"),
        ({"ard": "no"}, Y, "ard must be True or False"),
        ({"priors": "none"}, Y, "priors must be True or False"),
        ({}, np.where(np.arange(80) == 4, 0, Y), "label 5 is 0"),
    ],
)
def test_a_refused_fit_says_why_and_leaves_no_model(options, labels, message):
    model = gpal.GPRegressor(**options)
    with pytest.raises(InputError, match=message):
        model.fit(X, labels)
    with pytest.raises(NotFittedError):
        model.predict(X)
