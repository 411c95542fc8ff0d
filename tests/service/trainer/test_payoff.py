"""The forecast for more labels, and finishing in reading order."""

import pytest

from gpal.errors import InputError
from gpal.learning.estimating import payoff
from gpal.service import projects
from gpal.service.projects.payoff import set_auto_finish
from gpal.service.projects.status import project_status
from gpal.service.trainer.stand_in import catch_up
from tests.projects import (
    make_project,
    make_rating_project,
    make_record,
    post_edit,
    sentence_pairs,
)
from tests.service.trainer.test_ratings import TARGETS, reviews, truth


@pytest.fixture
def project(db):
    """It has 40 times, and 60 segments to do."""
    pairs = enumerate(sentence_pairs(100))
    timed = [make_record(str(n), *pair, seconds=5 + n % 7 if n < 40 else None) for n, pair in pairs]
    return make_project(db, timed)


@pytest.fixture
def little_is_added(monkeypatch):
    monkeypatch.setattr(payoff, "ENOUGH_LABELS", 30)
    monkeypatch.setattr(payoff, "LEAST_FALL", 10.0)


def settings(db, project):
    stored = projects.get_project(db, project.slug)
    return stored.strategy, stored.auto_finish


def test_few_labels_give_a_forecast_and_never_end_the_picking(db, project):
    set_auto_finish(db, project, True)
    catch_up(db, project)
    found = project_status(db, project).payoff
    assert 0 < found.error_fall < 0.2 and not found.stopped_paying
    assert found.in_words().startswith(f"{found.labels} more labels would lower")
    assert settings(db, project) == ("uncertainty", True)


@pytest.mark.parametrize("asked_first", [True, False])
def test_people_get_runs_once_labels_stop_paying(db, project, little_is_added, asked_first):
    set_auto_finish(db, project, asked_first)
    catch_up(db, project)
    assert project_status(db, project).payoff.stopped_paying
    if not asked_first:
        assert settings(db, project) == ("uncertainty", False)
        set_auto_finish(db, project, True)
    done = [post_edit(db, project).source for _ in range(4)]
    assert done == [source for source, _ in sentence_pairs(44)][40:]

    projects.set_strategy(db, project, "total")
    catch_up(db, project)
    assert settings(db, project) == ("total", False)


@pytest.mark.parametrize("targets", [TARGETS[:1], TARGETS[2:], TARGETS])
def test_a_rating_project_has_a_forecast_and_no_reading_order(db, targets):
    rows = [
        {"text": text} | (truth(text) if n < 150 else {}) for n, text in enumerate(reviews(400))
    ]
    for row in rows[::7]:
        row["anger"] = ""
    project = make_rating_project(db, rows, *targets)
    catch_up(db, project)
    found = project_status(db, project).payoff
    assert found.labels == 100 and 0 < found.error_fall < 0.5
    with pytest.raises(InputError, match="is for rating"):
        set_auto_finish(db, project, True)
