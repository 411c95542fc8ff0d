"""More projects than the trainer has room for. Steps run in line, so each order is exact."""

from concurrent.futures import Executor, Future

import pytest

from gpal.service.editing import claims
from gpal.service.projects.status import project_status
from gpal.service.trainer.project import ProjectTrainer
from gpal.service.trainer.queueing import RESERVE
from gpal.service.trainer.scheduling import scheduler
from gpal.store import models
from gpal.store.editing import claims as stored
from tests.projects import exported, make_project, post_edit, timed_records
from tests.service.trainer.audit import audit_picks


class InLine(Executor):
    def submit(self, task, /, *arguments, **options):
        future = Future()
        future.set_result(task(*arguments, **options))
        return future


class Room:
    """A trainer with room for one project."""

    def __init__(self, db):
        self.db, self.trainers, self.fits = db, {}, []
        self.scheduler = scheduler.ProjectScheduler(db, self.trainer_of, InLine())

    def trainer_of(self, project_id):
        def fit(_choice, gp, *_):
            self.fits.append(self.queues())
            return gp

        self.trainers[project_id] = ProjectTrainer(self.db, project_id, fit)
        return self.trainers[project_id]

    def queues(self):
        with self.db.read() as tx:
            return {id_: len(stored.queue(tx, id_)) for id_ in self.trainers}

    def advance(self):
        with self.db.read() as tx:
            behind = {k: v for k, v in models.projects_behind(tx).items() if k in self.ids}
        self.scheduler.advance(behind)
        assert sum(trainer.is_loaded for trainer in self.trainers.values()) <= 1
        return behind


@pytest.fixture
def room(db, monkeypatch):
    for name, value in {"BUDGET": 1, "ALWAYS_ROOM_FOR": 1, "TURN_SECONDS": 0.0}.items():
        monkeypatch.setattr(scheduler, name, value)
    monkeypatch.setattr(scheduler.memory, "give_back", lambda: None)
    room = Room(db)
    room.projects = []
    for _ in range(3):
        records = timed_records(15, {"Ana": 0.3})
        project = make_project(db, records, source_lang="en", target_lang="en")
        more = [(f"eno owt eerht {n * 'a'}", f"one two three {n * 'b'}") for n in range(130)]
        room.projects.append(make_project(db, more, project.name, file="more.tsv"))
    room.ids = [project.id for project in room.projects]
    return room


def test_every_queue_is_filled_before_any_fit_and_then_all_catch_up(db, room):
    for _ in range(30):
        if not room.advance():
            break
    assert not room.advance()
    assert len(room.fits) >= 3 and min(room.fits[0].values()) > 0
    assert sorted(room.queues().values())[1] >= RESERVE
    assert all(project_status(db, project).remaining for project in room.projects)


def test_claimed_projects_come_first_and_keep_the_models_picks_out_of_memory(db, room):
    *_, claimed = room.projects
    claims.release(db, claims.claim_next(db, claimed, "Ben").claim)
    room.advance()
    assert [id_ for id_, size in room.queues().items() if size] == [claimed.id]
    room.advance()
    assert not room.trainers[claimed.id].is_loaded
    assert audit_picks(db, claimed, queued=True) >= RESERVE
    for _ in range(20):
        post_edit(db, claimed, "Ben")
    picked = {row["picked_by"] for row in exported(db, claimed) if row["translator"] == "Ben"}
    assert picked == {"model", "evaluation"}
