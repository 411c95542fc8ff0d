"""Texts whose ratings are partial or excluded are rated again."""

import numpy as np
import pytest

from gpal.formats import read_table
from gpal.service.editing import claims, rated
from gpal.service.lab import targets
from gpal.service.people.agreement import agreement
from gpal.service.projects.status import project_status
from gpal.service.trainer.project import ProjectTrainer
from tests.projects import exported, import_rows, make_rating_project, rate, submit_ratings

TARGETS = "joy=0..10", "fear=0..10"
BOTH = {"joy": 1, "fear": 9}


def rows(count, **cells):
    return [{"id": n, "text": f"Text number {n}", **cells} for n in range(count)]


def unrated(db, project):
    status = project_status(db, project)
    return status.segments - status.labelled


@pytest.mark.parametrize(("name", "shown", "kept"), [("Ana", {"joy": 4}, 1), ("Ben", None, 2)])
def test_a_text_with_only_some_targets_is_rated_again(db, name, shown, kept):
    project = make_rating_project(db, rows(1, joy=4, rater="Ana"), *TARGETS)
    work = claims.claim_next(db, project, name)
    assert work.ratings == shown  # nobody sees another's values
    assert claims.renew(db, work.claim).ratings is None  # or the editor would take it as finished
    submit_ratings(db, work, BOTH, previous=shown)
    assert claims.claim_next(db, project, "Cy") == "finished"
    assert [row["fear"] for row in exported(db, project)] == [None, 9][-kept:]


def test_two_raters_values_make_a_text_rated(db):
    both = rows(2, joy=4, fear=None, rater="Ana") + rows(1, joy=None, fear=2, rater="Ben")
    assert unrated(db, make_rating_project(db, both, *TARGETS)) == 1


def test_a_partial_rating_is_kept_when_its_row_leaves_the_file(db):
    project = make_rating_project(db, rows(9, joy=4), *TARGETS)
    import_rows(db, project.name, rows(8), *TARGETS)
    assert [row["joy"] for row in exported(db, project)] == [4] * 9
    assert unrated(db, project) == 8


def test_a_target_with_no_ratings_is_picked_for_and_not_predicted(db):
    project = make_rating_project(db, rows(30, joy=4), *TARGETS)
    ProjectTrainer(db, project.id).step(final=True)
    assert project_status(db, project).next_picks
    first, *_ = exported(db, project)
    assert (first["model_joy"], first["model_fear"]) == (pytest.approx(4), None)
    table = read_table("new.csv", b"text\nAnother text\n")
    headers, _ = targets.project_predictions(db, project, table, (), lambda *_: None)
    assert {header.split("_")[0] for header in headers} == {"text", "joy"}


def test_excluded_ratings_count_for_nothing_until_they_are_restored(db):
    good, careless = rows(12, joy=2, fear=2, rater="Ana"), rows(20, joy=10, fear=0, rater="Ben")
    project = make_rating_project(db, good + careless, *TARGETS)
    trainer = ProjectTrainer(db, project.id)

    def standing():
        trainer.step(final=True)
        joy = project_status(db, project).targets_json()["joy"]
        return joy["mean"], unrated(db, project), bool(agreement(db, project))

    before = standing()
    assert before == (pytest.approx((12 * 6 + 8 * 10) / 20), 0, True)
    assert [rated.set_excluded(db, project, "Ben", True) for _ in range(2)] == [20, 0]
    assert standing() == (pytest.approx(2, abs=0.01), 8, False)
    assert sum(row["excluded"] for row in exported(db, project)) == 20
    assert np.array_equal(targets.from_project(db, project).pool.labels, np.full((12, 2), 2))
    late = claims.claim_next(db, project, "Cy")
    rated.set_excluded(db, project, "Ben", False)
    assert standing() == before
    submit_ratings(db, late, BOTH)
    assert len(exported(db, project)) == 33


def test_an_excluded_rater_may_rate_afresh_but_a_correction_stays_excluded(db):
    project = make_rating_project(db, 1, *TARGETS)
    first = rate(db, project, BOTH)
    rated.set_excluded(db, project, "Ana", True)
    submit_ratings(db, first, BOTH | {"joy": 2}, previous=BOTH)
    assert unrated(db, project) == 1
    again = claims.claim_next(db, project, "Ana")
    assert again.ratings is None
    submit_ratings(db, again, BOTH | {"joy": 3}, previous=None)
    assert [(row["joy"], row["excluded"]) for row in exported(db, project)] == [(3, False)]
    assert unrated(db, project) == 0
