"""Stored models that are damaged, and the trainer's recovery from the labels."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from gpal.learning.models.featuriser import Featuriser
from gpal.service import projects
from gpal.service.estimating import stored
from gpal.service.projects import status
from gpal.service.projects.status import project_status
from gpal.service.trainer import project as training
from gpal.store import segments
from tests.cli.conftest import gpal  # noqa: F401 - a fixture
from tests.projects import make_project, make_record, sentence_pairs
from tests.server import wait_for
from tests.service.trainer.test_trainer import history, queue, trainer_for


def changed(*path, to):
    """Return a function of JSON text that replaces one value, or with `to=None` deletes it."""

    def change(stored_text):
        holder = data = json.loads(stored_text)
        for key in path[:-1]:
            holder = holder[key]
        old = holder.pop(path[-1])
        if to is not None:
            holder[path[-1]] = to(old)
        return json.dumps(data)

    return change


def variance(value):
    def replace(values):
        return values | {next(path for path in values if path.endswith("variance")): value}

    return changed("values", to=replace)


def truncated(stored_text):
    return stored_text[:-9]


NEWEST, OLDER, STATISTICS = (
    ("models", "spec", -1),
    ("models", "spec", 1),
    ("feature_sets", "statistics", 0),
)
#: Where it is, what it does, and the words that name its cause.
DAMAGE = {
    "no values": (NEWEST, changed("values", to=None), "lacks 'values'"),
    "unknown recipe": (NEWEST, changed("choice", "name", to=lambda _: "gone"), "gone"),
    "NaN": (NEWEST, variance(math.nan), "variance"),
    "negative": (NEWEST, variance(-1.0), "variance"),
    "not JSON": (NEWEST, truncated, "line 1"),
    "not text": (NEWEST, lambda _: b"\x80\xff\xfe", "decode"),
    "older: a value missing": (
        OLDER,
        changed("values", to=lambda v: dict([*v.items()][1:])),
        "recipe",
    ),
    "older: not JSON": (OLDER, truncated, "line 1"),
    "tokeniser": (STATISTICS, changed("tokeniser", to=lambda old: old + 1), "tokeniser"),
    "no scaling": (STATISTICS, changed("scaling", to=None), "lacks 'scaling'"),
    "too short": (STATISTICS, changed("scaling", "centres", to=lambda old: old[1:]), "not match"),
    "one centre": (STATISTICS, changed("scaling", "centres", to=lambda old: old[:1]), "not match"),
    "NaN centre": (
        STATISTICS,
        changed("scaling", "centres", to=lambda old: [math.nan, *old[1:]]),
        "range",
    ),
    "negative spread": (
        STATISTICS,
        changed("scaling", "spreads", to=lambda old: [-1.0, *old[1:]]),
        "positive",
    ),
    "statistics: not JSON": (STATISTICS, truncated, "line 1"),
}
NOT_FOR_POSTGRES = {name for name in DAMAGE if "NaN" in name or "not " in name}


def damage(db, project, name):
    """Damage the project's rows, and change it so that the trainer looks again."""
    (table, column, place), change, cause = DAMAGE[name]
    if db.path is None and name in NOT_FOR_POSTGRES:
        pytest.skip("PostgreSQL stores only valid JSON")
    with db.write() as tx:
        rows = tx.execute(text(f"SELECT id, CAST({column} AS TEXT) FROM {table} ORDER BY id"))
        id_, old = rows.all()[place]
        update = text(f"UPDATE {table} SET {column} = :new WHERE id = :id")
        tx.execute(update, {"new": change(old), "id": id_})
        projects.lock(tx, project.id)
    return cause


def add_file(db, name, seed):
    pairs = enumerate(sentence_pairs(60, seed))
    records = [
        make_record(str(n), *pair, seconds=5.0 + n % 17 if n < 30 else None) for n, pair in pairs
    ]
    return make_project(db, records, "Job", name, source_lang="en", target_lang="en")


@pytest.fixture
def project(db):
    project = add_file(db, "job.tsv", seed=0)
    trainer_for(db, project).step(final=True)
    assert [model.fitted_on > 0 for model in history(db, project)] == [False, True, True]
    return project


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_model_is_fitted_again_with_a_warning(db, project, name):
    before, picks = project_status(db, project), queue(db, project)
    assert before.warning is None
    cause = damage(db, project, name)
    trainer_for(db, project).step(final=True)
    after = project_status(db, project)
    assert "fitted again from the labels" in after.warning and cause in after.warning
    assert after.error is None and after.trained_on == before.trained_on
    assert after.score("nlpd") == pytest.approx(before.score("nlpd"), abs=1e-4)
    assert queue(db, project) == picks
    assert stored.load(db, project)[-1][0].fitted_on == after.trained_on


def test_the_status_command_recovers_and_the_warning_lasts_a_day(db, project, gpal, monkeypatch):  # noqa: F811
    before = gpal("status --project job --json")
    damage(db, project, "tokeniser")
    after = gpal("status --project job --json")
    for nested in ("delivery", "targets"):
        assert after.pop(nested) == before.pop(nested)
    assert after.pop("tracking")["spent"] == before.pop("tracking")["spent"]
    assert after == pytest.approx(before, abs=1e-4)
    assert "tokeniser" in project_status(db, project).warning
    monkeypatch.setattr(status, "WARNING_SECONDS", 0.0)
    assert project_status(db, project).warning is None


def test_a_running_trainer_recovers(db, project, monkeypatch):
    monkeypatch.setattr(training, "RETRY_SECONDS", 0.0)
    # While more is to be evaluated, it keeps past posteriors and never reads their rows again.
    monkeypatch.setattr(segments, "evaluation_is_unfinished", lambda *_: False)
    with ThreadPoolExecutor(1) as background:
        trainer = trainer_for(db, project, background=background)
        trainer.step(final=True)
        damage(db, project, "older: a value missing")
        add_file(db, "more.tsv", seed=1)

        def is_level():
            trainer.step(final=True)
            state = project_status(db, project)
            return state.warning and not state.error and state.trained_on > 40

        wait_for(is_level)
        wait_for(lambda: is_level() and stored.load(db, project)[-1][0].fitted_on > 40)


def test_a_restart_reads_the_feature_statistics_once(db, project, monkeypatch):
    reads, read = [], Featuriser.from_json
    monkeypatch.setattr(Featuriser, "from_json", lambda data: reads.append(data) or read(data))
    trainer_for(db, project).step(final=True)
    assert len(reads) == 1
