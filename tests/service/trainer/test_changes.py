"""Projects, segments, labels and people that change under the trainer."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from gpal.service.importing import removal
from gpal.service.people import merging
from gpal.service.projects import lifecycle
from gpal.service.projects.status import project_status
from gpal.service.trainer import project as training
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.project import ProjectTrainer
from gpal.service.trainer.reporting.reports import Reports
from gpal.store import models
from tests.projects import make_project, sentence_pairs, timed_records
from tests.server import wait_for
from tests.service.trainer.audit import audit_picks
from tests.service.trainer.test_trainer import assert_honest_curves, history


@pytest.fixture
def project(db):
    records = timed_records(24, {"Ana": 0.2, "Ben": 0.6})
    project = make_project(db, records, file="times.tsv", source_lang="en", target_lang="en")
    return make_project(db, list(sentence_pairs(30, seed=1)), project.name, file="job.tsv")


def unfitted(_choice, gp, *_):
    return gp


def is_behind(db, project):
    with db.read() as tx:
        return project.id in models.projects_behind(tx)


def delete(db, project):
    lifecycle.delete(db, project, project.name)


def replace_file(db, project):
    """As many segments as before, which on SQLite have the same ids."""
    removal.remove(db, project, "job.tsv")
    make_project(db, list(sentence_pairs(30, seed=2)), project.name, file="other.tsv")


@pytest.mark.parametrize("change", [delete, replace_file])
@pytest.mark.parametrize(
    "place",
    [
        (InputCache, "compute"),
        (training.refitting, "_fit_sizes"),
        (training, "refill"),
        (Reports, "refresh"),
    ],
    ids=["inputs", "refit", "picks", "reports"],
)
def test_a_change_in_mid_step_is_no_error(db, project, monkeypatch, caplog, change, place):
    original = getattr(*place)

    def changing(*arguments, **options):
        monkeypatch.setattr(*place, original)
        change(db, project)
        changed.append(True)
        return original(*arguments, **options)

    changed = []
    monkeypatch.setattr(*place, changing)
    with ThreadPoolExecutor(1) as background:
        trainer = ProjectTrainer(db, project.id, unfitted, background)
        wait_for(lambda: trainer.step(final=True) or (changed and not is_behind(db, project)))
    trainer.step(final=True)
    assert not caplog.records
    if change is delete:
        assert not trainer.is_loaded
    else:
        assert audit_picks(db, project, queued=True) >= 10


def test_removed_labels_are_forgotten_down_to_the_last_file(db, project):
    trainer = ProjectTrainer(db, project.id, unfitted)
    trainer.step(final=True)
    assert project_status(db, project).trained_on > 10
    removal.remove(db, project, "times.tsv")
    trainer.step(final=True)
    status = project_status(db, project)
    assert (status.trained_on, status.curves, history(db, project)[-1].fitted_on) == (0, None, 0)
    removal.remove(db, project, "job.tsv")
    trainer.step(final=True)
    assert project_status(db, project).remaining is None
    assert not (is_behind(db, project) or trainer.is_loaded)


def test_merged_people_are_one_to_the_model_and_its_curves(db, project):
    trainer = ProjectTrainer(db, project.id)
    trainer.step(final=True)
    assert history(db, project)[-1].spec["people"] == ["Ana", "Ben"]
    merging.merge(db, project, "Ben", "Ana")
    trainer.step(final=True)
    assert history(db, project)[-1].spec["people"] == []
    assert audit_picks(db, project, queued=True) >= 10
    assert_honest_curves(db, project)
