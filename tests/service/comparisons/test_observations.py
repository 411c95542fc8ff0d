import numpy as np
import pytest

from gpal import formats
from gpal.service.comparisons.observations import Observations
from gpal.service.files.times import Times
from tests.comparisons import table, trial


def observed(rows):
    return Observations.of(Times.of_files([formats.read_file("trial.tsv", table(rows))]))


def test_a_quote_gets_the_ratio_and_the_scratch_pace():
    rows = trial(200, {"scratch": 1.0, "DeepL": 0.5}, noise=0.05)
    found = observed(rows)
    assert np.exp(found.log_ratio("deepl", "From scratch").value) == pytest.approx(0.5, abs=0.02)
    assert found.log_ratio("DeepL", "DeepL").value == 0
    assert found.log_ratio("Google", "scratch") is None
    scratch = [row for row in rows if row["condition"] == "scratch"]
    words = sum(len(row["source"].split()) for row in scratch)
    hours = sum(row["seconds"] for row in scratch) / 3600
    assert found.scratch_pace() == pytest.approx(words / hours)


def test_nothing_is_measured_without_conditions_or_without_times():
    rows = trial(30, {"": 1.0})
    for found in (observed(rows), observed([row | {"seconds": ""} for row in rows])):
        assert found.scratch_pace() is None
        assert found.log_ratio(None, "scratch") is None
