"""Nothing that was stamped while the clock was a day ahead lasts for that day."""

import time

from gpal.service.editing import claims
from gpal.service.projects.status import project_status
from gpal.store import projects
from gpal.store.editing.claims import made_within
from tests.projects import make_project


def claim_ahead(db, project, monkeypatch, seconds):
    with monkeypatch.context() as patch:
        patch.setattr("time.time", lambda now=time.time: now() + seconds)
        return claims.claim_next(db, project, "Ana")


def test_a_claim_from_the_future_holds_nothing(db, monkeypatch):
    project = make_project(db, 1)
    first = claim_ahead(db, project, monkeypatch, 86400)
    assert project_status(db, project).held == 0
    with db.read() as tx:
        assert made_within(tx, project.id, 300) == 0
    assert claims.claim_next(db, project, "Ben").segment == first.segment


def test_its_open_editor_keeps_it(db, monkeypatch):
    project = make_project(db, 1)
    claims.renew(db, claim_ahead(db, project, monkeypatch, 86400).claim)
    assert claims.claim_next(db, project, "Ben") == "reserved"


def test_servers_whose_clocks_differ_a_little_respect_each_others_claims(db, monkeypatch):
    project = make_project(db, 1)
    claim_ahead(db, project, monkeypatch, 120)
    assert claims.claim_next(db, project, "Ben") == "reserved"


def test_a_heartbeat_from_the_future_shows_no_trainer(db):
    project, states = make_project(db, 1), []
    for ahead in (0, 86400):
        with db.write() as tx:
            projects.set_setting(tx, "trainer", {"alive_at": time.time() + ahead})
        states.append(project_status(db, project).trainer_running)
    assert states == [True, False]
