"""The database and the pickles that commit 62d8a69 wrote, and ways to read figures from them.

The JSON files beside them hold what these same functions gave for that commit. The sentences are
generated and the times synthetic.
"""

import json
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parents[1] / "store" / "released"
PICKLES = FOLDER / "0001-pickles"
X_NEW = np.linspace(-1.5, 1.5, 12).reshape(4, 3)
Y_NEW = np.array([0.5, 1.0, 1.5, 2.5])


def expected(name):
    return json.loads((FOLDER / f"0001-{name}.json").read_text(encoding="utf-8"))


def write_database(folder):
    """A project with a team and a string kernel, and a saved job of each kind."""
    path = folder / "gpal.sqlite"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((FOLDER / "0001-jobs.dump").read_text(encoding="utf-8"))
    return path


def assert_same(then, now, place=""):
    """Numbers may differ by rounding, and `now` may have more keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{place} > {key} is gone"
            assert_same(value, now[key], f"{place} > {key}")
    elif isinstance(then, list):
        assert len(now) == len(then), f"{place} was {then!r}, and is {now!r}"
        for position, pair in enumerate(zip(then, now, strict=True)):
            assert_same(*pair, f"{place}[{position}]")
    else:
        wanted = pytest.approx(then, rel=1e-6, abs=2e-5) if isinstance(then, float) else then
        assert now == wanted, f"{place} was {then!r}, and is {now!r}"


def with_one_verdict(result):
    """A job's result as the releases had it: each series of a simulation had a single verdict."""
    for series in (result or {}).get("series", ()):
        (series["verdict"],) = series.pop("verdicts").values() or [None]
    return result


def as_shown_now(then):
    """What a released page showed. A quote now has one figure for the hours, its workbook's."""
    if "workbook" not in then:
        return then["shown"]
    tables = {}
    for label, table in then["shown"]["tables"].items():
        (first, names), *others = (column for column in table.items() if column[0] != "Time")
        tables[label] = {first: [*names, "Total"]} | {key: [*cells, ""] for key, cells in others}
    hours = f"{then['workbook']['Summary']['Hours to quote']} h"
    return {"figures": {"Hours to quote": hours, "Price to quote": "–"}, "tables": tables}


def load(name):
    return pickle.loads((PICKLES / f"{name}.pickle").read_bytes())


def as_json(found):
    return json.loads(json.dumps(found, default=np.ndarray.tolist))


def _use_distribution(distribution):
    return {
        "median": distribution.median(),
        "mean": distribution.mean(),
        "variance": distribution.variance(),
        "quantile": distribution.quantile(0.9),
        "logpdf": distribution.logpdf(Y_NEW),
        "cdf": distribution.cdf(Y_NEW),
        "sample": distribution.sample(2, seed=0),
    }


def use_regressor(model):
    return {
        "parameters": model.get_params(),
        "predict": model.predict(X_NEW),
        "distribution": _use_distribution(model.predict_distribution(X_NEW)),
    }
