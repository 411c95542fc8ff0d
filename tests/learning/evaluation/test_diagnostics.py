import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gpal.learning.evaluation.cross_validation import cross_validate
from gpal.learning.evaluation.diagnostics import report
from gpal.learning.evaluation.results import EvaluationReport
from gpal.learning.models.choice import ModelChoice
from tests.learning.timed import timed_pool


@pytest.mark.parametrize(
    "choice",
    [
        ModelChoice(source_lang="en", target_lang="en"),
        ModelChoice("thesis", warp="none", ard=True),
        ModelChoice("ridge", features="given"),
    ],
    ids=str,
)
def test_a_report_is_json_that_agrees_with_the_cross_validation(choice):
    pool = timed_pool()
    found = report(choice, pool, folds=2)
    stored = found.model_dump(mode="json")
    assert (
        EvaluationReport(**json.loads(json.dumps(stored, allow_nan=False))).model_dump() == stored
    )
    assert found.model == cross_validate(choice, pool, 2).model

    rows = {name: np.array(values) for name, values in found.rows}
    assert_allclose(rows["actual"], pool.rates, rtol=1e-4)
    assert_allclose(rows["rates"][:, found.probabilities.index(0.5)], rows["median"])
    assert_allclose(np.trapezoid(rows["density"], rows["rates"]), 0.985, atol=0.03)
    inside = (rows["low"] < pool.rates) & (pool.rates < rows["high"])
    calibration = dict(zip(found.calibration.levels, found.calibration.coverage, strict=True))
    assert calibration[0.8] == pytest.approx(inside.mean())

    assert found.features[0].name.startswith("feat_cause")
    assert (np.diff(found.warp.warped) > 0).all()
    assert found.hyperparameters
