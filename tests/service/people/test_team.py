import random

import pytest

from gpal.formats import ParsedFile
from gpal.learning.models.hyperparameters import fit_hyperparameters
from gpal.service.editing import claims
from gpal.service.estimating import datasets
from gpal.service.people.team import team_report
from gpal.service.trainer.project import ProjectTrainer
from gpal.service.trainer.reporting import scoring
from tests.projects import exported, make_project, make_record, post_edit, sentence_pairs, submit
from tests.service.trainer.audit import audit_picks
from tests.service.trainer.test_trainer import assert_honest_curves, history

PACE = {"Ana": 1.0, "Ben": 4.0, "Caz": 2.0}  # seconds a word


def work(db, project, trainer, names):
    for name in names:
        held = claims.claim_next(db, project, name)
        luck = random.Random(held.source).lognormvariate(0, 0.2)
        submit(db, held, PACE[name] * len(held.mt.split()) * luck)
        trainer.step()
    trainer.step(final=True)


def speeds(db, project):
    return {member.name: member.speed for member in team_report(db, project).members}


def test_a_live_team_is_taught_and_scored_by_person(db, monkeypatch):
    project = make_project(db, 150, source_lang="en", target_lang="en")
    trainer = ProjectTrainer(db, project.id, fit_hyperparameters, None)
    work(db, project, trainer, ["Ana"] * 16)
    assert speeds(db, project) == {"Ana": None}
    work(db, project, trainer, ["Ben"] * 2)
    assert history(db, project)[-1].spec["people"] == ["Ana", "Ben"]
    work(db, project, trainer, ["Ben", "Ana"] * 10)

    work(db, project, trainer, ["Caz"] * 2)
    assert history(db, project)[-1].spec["people"] == ["Ana", "Ben"]
    known = speeds(db, project)
    assert known["Ben"].high < 1 < known["Ana"].low
    assert known["Ben"].value < known["Caz"].value < known["Ana"].value
    assert_honest_curves(db, project)
    work(db, project, trainer, ["Caz"] * 10)
    assert history(db, project)[-1].spec["people"] == ["Ana", "Ben", "Caz"]

    monkeypatch.setattr(scoring, "FittedModel", None)  # past models answer from what was kept
    work(db, project, trainer, ["Caz"] * 4)
    assert audit_picks(db, project) > 25
    assert_honest_curves(db, project)
    similarity = team_report(db, project).similarity
    assert similarity.names == list(PACE) and "3 of the 3 people" in similarity.note


def test_throughput_counts_usable_times_and_edit_rates_are_the_exports(db):
    project = make_project(db, 10)
    post_edit(db, project, "Ana", 18, post_edit="red boat")
    post_edit(db, project, "Ana", 18)
    post_edit(db, project, "Ana", 5000)
    claims.claim_next(db, project, "Ben")
    rows = exported(db, project, labelled=True)
    report = team_report(db, project)
    ana, ben = report.members
    assert (ana.labels, ana.hours, ana.segments_per_hour) == (3, 0.01, 200)
    words = sum(len(r["source"].split()) for r in rows if r["seconds"] == 18)
    assert ana.words_per_hour == 100 * words
    assert ana.edit_rate == pytest.approx(sum(r["edit_rate"] for r in rows) / 3, abs=1e-4)
    assert (ben.labels, ben.words_per_hour, ben.edit_rate, ben.speed) == (0, None, None, None)
    assert (report.similarity, report.overlap, report.synthetic) == (None, 0, False)


def test_pools_carry_the_names(db):
    first, second = sentence_pairs(2)
    records = [
        make_record("1", *first, seconds=5, translator="Ana", synthetic=True),
        make_record("1", *first, seconds=6, translator=" Ben ", synthetic=True),
        make_record("2", *second, seconds=7, synthetic=True),
    ]
    project = make_project(db, records)
    for source in (
        datasets.from_file(ParsedFile("a.tsv", records)),
        datasets.from_project(db, project),
    ):
        assert source.pool.sentences.translator == ["Ana", "Ben", ""]
    report = team_report(db, project)
    assert (report.overlap, report.synthetic) == (1, True)
