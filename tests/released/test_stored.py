"""What the release stored must open, and give the same figures."""

import pickle
import sqlite3
from contextlib import closing

import pytest
from sklearn.base import clone

import gpal
from tests.released import inputs, stored
from tests.released.commands import run_json

COMPUTED = stored.expected("pickles")


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@pytest.mark.parametrize("name", COMPUTED)
def test_a_pickled_regressor_computes_what_it_did(name):
    stored.assert_same(
        COMPUTED[name], stored.as_json(stored.use_regressor(stored.load(name))), name
    )


def test_a_pickled_regressor_can_be_cloned_saved_again_and_given_to_a_learner():
    model = stored.load("regressor-default")
    medians = model.predict(stored.X_NEW)
    refitted = clone(model).fit(model.X_train_, model.y_train_)
    assert refitted.predict(stored.X_NEW) == pytest.approx(medians, rel=0.05)
    assert pickle.loads(pickle.dumps(model)).predict(stored.X_NEW) == pytest.approx(medians)
    assert gpal.ActiveLearner(model, stored.X_NEW).predict(stored.X_NEW) == pytest.approx(medians)


def test_a_model_with_a_string_kernel_is_read_and_not_fitted_again(tmp_path):
    path, then = stored.write_database(tmp_path), stored.expected("jobs")["status"]
    models = sql(path, "SELECT id FROM models ORDER BY id")
    sql(path, "DELETE FROM training")  # so that the scores must come from the stored models
    stored.assert_same(then, run_json("status", "--project", "crew", "--db", path))
    assert sql(path, "SELECT id FROM models ORDER BY id") == models
    assert sql(path, "SELECT error FROM training") == [(None,)]

    job, out = tmp_path / "job.tsv", tmp_path / "times.csv"
    job.write_bytes(inputs.table(6, seed=1))
    counts = run_json("predict", job, "--project", "crew", "--out", out, "--db", path)
    assert counts["predicted"] == 6


def test_saved_scores_and_jobs_outlast_a_backup(tmp_path):
    path, copy = stored.write_database(tmp_path), tmp_path / "copy.sqlite"
    jobs = "SELECT id, kind, state, message FROM jobs ORDER BY id"
    before = sql(path, jobs)
    run_json("restore", path, "--db", copy)
    assert sql(copy, jobs) == before
    then = stored.expected("jobs")
    stored.assert_same(then["status"], run_json("status", "--project", "crew", "--db", copy))
    stored.assert_same(then["settings"], run_json("configure", "--project", "crew", "--db", copy))
