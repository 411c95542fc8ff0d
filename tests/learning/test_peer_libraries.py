"""The regressors inside other libraries of active learning."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.utils import check_X_y

import gpal
from tests.learning.test_regressor import X, Y
from tests.learning.test_text_estimators import TEXTS
from tests.learning.test_text_estimators import Y as SCORES

pytestmark = pytest.mark.slow  # modAL imports PyTorch


@pytest.mark.parametrize(
    ("model", "pool", "y"),
    [(gpal.GPRegressor(), X, Y), (gpal.TextRegressor(), np.array(TEXTS), SCORES[:, 0])],
)
def test_modal_queries_the_widest_prediction(model, pool, y, monkeypatch):
    from modAL.disagreement import max_std_sampling
    from modAL.models import ActiveLearner

    def renamed(*data, force_all_finite, **options):  # since scikit-learn 1.8
        return check_X_y(*data, ensure_all_finite=force_all_finite, **options)

    monkeypatch.setattr("modAL.models.learners.check_X_y", renamed)
    learner = ActiveLearner(clone(model), max_std_sampling, pool[:10], y[:10])
    rows, _ = learner.query(pool[10:])
    assert rows == clone(model).fit(pool[:10], y[:10]).predict(pool[10:], True)[1].argmax()
    learner.teach(pool[10:][rows], y[10:][rows])
    assert len(learner.estimator.y_train_) == 11


def test_scikit_activeml_picks_with_the_regressors_deviations():
    from skactiveml.pool import ExpectedModelVarianceReduction
    from skactiveml.regressor import SklearnNormalRegressor

    pool, known = X[:14], np.where(np.arange(14) < 10, Y[:14], np.nan)
    wrapped = SklearnNormalRegressor(gpal.GPRegressor()).fit(pool, known)
    own = gpal.GPRegressor().fit(X[:10], Y[:10])
    assert_allclose(wrapped.predict(pool, return_std=True), own.predict(pool, return_std=True))
    strategy = ExpectedModelVarianceReduction({"method": "assume_linear"}, random_state=0)
    assert 10 <= strategy.query(pool, known, wrapped).item() < 14
