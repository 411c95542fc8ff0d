"""What the release of schema 0001 stored must open, whole, in this one."""

import json
import sqlite3
from contextlib import closing
from datetime import date

import numpy as np
import pytest

from gpal.learning.models.fitted import FittedModel
from gpal.service import Database, exporting, jobs, lab, people, projects
from gpal.service.estimating import quotes
from gpal.service.pricing.distributions import log_moments
from gpal.service.pricing.pricing import make_offer
from gpal.service.pricing.saved import saved_terms
from gpal.service.pricing.workbooks import quote_workbook
from gpal.service.projects.status import project_status
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.stand_in import catch_up
from gpal.store import backups, models, segments
from tests.projects import exported, post_edit
from tests.released.stored import assert_same, with_one_verdict, write_database
from tests.store.released import open_released, recorded


def read_back(db):
    found = {}
    for project in projects.list_projects(db):
        with db.read() as tx:
            model = models.history(tx, project.id)[-1]
            ids = [segment.id for segment in segments.in_order(tx, project.id)][:3]
        cache = InputCache.load(db, model.feature_set_id)
        gp, inputs = FittedModel.from_json(model.spec, cache.featuriser).gp, cache[ids]
        found[project.slug] = {
            "rows": exported(db, project),
            "covariance": gp.kernel(inputs, inputs).ravel().tolist(),
            "noise": gp.noise_variance(inputs).tolist(),
            "nlpd": project_status(db, project).score("nlpd"),
        }
    return found


def test_a_released_database_opens_whole_and_work_goes_on(db, tmp_path):
    expected = recorded("0001")
    with closing(open_released("0001", tmp_path)) as released:
        backups.restore(released.path, db)
    found = read_back(db)
    assert found.keys() == expected["projects"].keys()
    for slug, then in expected["projects"].items():
        rows = zip(found[slug]["rows"], then.pop("rows"), strict=True)
        assert all(now.items() >= row.items() for now, row in rows)
        assert all(found[slug][key] == pytest.approx(value) for key, value in then.items())

    manual = projects.get_project(db, "manual")
    assert people.identify(db, [expected["token"]]).name_in(manual.id) == "Ana"
    assert exporting.export(db, manual, ".xlf").data.decode() == expected["delivered"]
    (run,) = lab.SIMULATION.saved(db)
    assert run.request.plan.curves == len(jobs.job_parts(db, run.id))
    result = lab.SIMULATION.get(db, run.id).result
    assert result.model_dump(exclude_unset=True) == jobs.get_job(db, run.id).result
    assert lab.saved_curves(db, run.id).decode() == expected["curves"]

    before = project_status(db, manual).trained_on
    for _ in range(4):
        post_edit(db, manual)
    catch_up(db, manual)
    assert project_status(db, manual).trained_on > before


@pytest.mark.parametrize("kind", [lab.SIMULATION, lab.EVALUATION], ids=lambda kind: kind.name)
def test_released_lab_jobs_keep_every_field(kind, tmp_path):
    with closing(sqlite3.connect(path := write_database(tmp_path))) as raw:
        then = dict(raw.execute("SELECT id, coalesce(result, 'null') FROM jobs"))
    with closing(Database(f"sqlite:///{path}")) as db:
        saved = [(jobs.get_job(db, job.id), kind.get(db, job.id)) for job in kind.saved(db)]
    assert any(typed.result for _, typed in saved)
    for stored, typed in saved:
        assert_same(
            stored.params, typed.request.model_dump(mode="json") | {"files": stored.params["files"]}
        )
        now = typed.result and typed.result.model_dump(exclude_unset=True)
        assert json.loads(then[stored.id]) == with_one_verdict(now)


def test_a_released_quote_keeps_its_figures_and_gets_what_later_ones_have(db, tmp_path_factory):
    path = write_database(tmp_path_factory.mktemp("released"))
    with closing(sqlite3.connect(path)) as raw:
        then = json.loads(raw.execute("SELECT result FROM jobs WHERE id = 2").fetchone()[0])
    backups.restore(path, db)
    quote, times = quotes.QUOTE.get(db, 2).result, quotes.saved_times(db, 2)
    assert_same(then, quote.model_dump())
    by_document = times.frame.groupby("document")["words"].sum().to_dict()
    assert {each.name: each.words for each in quote.documents} == by_document
    assert quote.words == quote.bands[0].words == sum(by_document.values())
    assert set(times.frame["share"]) == {1}

    parts = np.array([each.seconds * log_moments(each)[1] for each in quote.translators])
    variance = (quote.seconds * log_moments(quote)[1]) ** 2
    assert parts @ quote.correlations @ parts == pytest.approx(max(variance, parts @ parts))

    terms = saved_terms(db, 2).changed(word_price=0.5, available_hours=0.2)
    offer = make_offer(quote, terms, date.today())
    assert (offer.overrun_chance, offer.price) == (0.25, quote.words / 2)
    assert 0 < offer.deadline_chance < 1
    assert quote_workbook(quote, terms, date.today(), times)
