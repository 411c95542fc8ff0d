"""Real processes, ended without warning while clients submit and retry."""

import random
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import psutil
from sqlalchemy import select

from gpal.service import Database
from gpal.service.projects.status import project_status
from gpal.store.schema import Claim, Edit, Label
from tests.postgres import Postgres
from tests.projects import exported, make_project, make_rating_project, post_edit
from tests.server import Server, is_gone, trainers, wait_for, wait_until_gone

KILLS = {"sqlite": 8, "postgres": 4}


class Team:
    """Clients that repeat each request, under its own id, until some server answers it."""

    def __init__(self, servers, project, size=4):
        self.servers, self.project, self.acknowledged = servers, project, []
        self._tokens = [servers[0].invite(f"Client {n}", project).token for n in range(size)]
        self._stop = threading.Event()
        self._field = "ratings" if project.targets else "post_edit"

    @contextmanager
    def working(self):
        with ThreadPoolExecutor(len(self._tokens)) as pool:
            clients = pool.map(self._work, self._tokens)
            try:
                yield self
            finally:
                self._stop.set()
            list(clients)

    def wait_for_more(self):
        before = len(self.acknowledged)
        wait_for(lambda: len(self.acknowledged) > before, every=0.01)

    def _work(self, token):
        rng = random.Random(token)
        with self.servers[0].client(token) as client:

            def post(path, body):
                with suppress(httpx.TransportError):
                    reply = client.post(f"{rng.choice(self.servers).url}/api/v1{path}", json=body)
                    assert reply.status_code in (200, 503), reply.text
                    return reply.is_success and (reply.json() or True)

            def send(path, **body):
                return wait_for(lambda: post(path, body))

            while not self._stop.wait(rng.uniform(0.1, 0.3)):
                request = f"{rng.getrandbits(64):x}"
                held = send(f"/projects/{self.project.slug}/claims", id=request)
                work = {"quality": rng.uniform(1, 5)} if self.project.targets else request
                edit = {"id": request, self._field: work, "seconds": rng.randint(5, 30)}
                for _ in range(rng.choice([1, 1, 2])):  # as when an answer is lost on its way
                    send(f"/claims/{held['claim']}/edits", **edit)
                self.acknowledged.append((held["segment"], work, edit["seconds"]))

    def assert_nothing_lost_and_model_level(self):
        db = self.servers[0].db
        with db.read() as tx:
            edits = select(Label.segment_id, getattr(Edit, self._field), Label.seconds).join(Edit)
            stored = tx.execute(edits.where(Label.project_id == self.project.id))
            claimed = tx.scalars(select(Claim.segment_id).filter_by(project_id=self.project.id))
            assert sorted(map(tuple, stored)) == sorted(self.acknowledged)
            assert Counter(claimed) == Counter({segment: 1 for segment, _, _ in self.acknowledged})
        rows = exported(db, self.project, labelled=True)
        training = sum(row["picked_by"] != "evaluation" for row in rows)
        wait_for(lambda: project_status(db, self.project).trained_on == training, 120, 0.2)
        wait_for(lambda: project_status(db, self.project).error is None)


@contextmanager
def gpal_train(db):
    command = [sys.executable, "-m", "gpal", "train", "--db", db.url]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_server_is_killed_again_and_again(own_server, db, database_kind):
    rng, left = random.Random(0), []
    team = Team([own_server], make_project(db, 2000), size=3)
    raters = Team([own_server], make_rating_project(db, 1000), size=2)
    with team.working(), raters.working():
        for kill in range(KILLS[database_kind]):
            (raters if kill % 2 else team).wait_for_more()
            time.sleep(rng.uniform(0, 0.2))
            left += own_server.children()
            own_server.kill()
            own_server.start()
    team.assert_nothing_lost_and_model_level()
    raters.assert_nothing_lost_and_model_level()
    assert len(left) >= KILLS[database_kind]
    wait_until_gone(left)


def test_a_replacement_is_stored_whole_and_once_through_kills(db, tmp_path):
    project, rng, rounds = make_project(db, 30), random.Random(0), 3
    for _ in range(30):
        post_edit(db, project, post_edit="Version 0")
    path = f"/projects/{project.slug}/replacements"
    with Server(tmp_path, db, "--no-trainer") as server:
        token = server.invite("Ana", project).token
        with server.client(token) as client, ThreadPoolExecutor(1) as pool:
            for n in range(rounds):
                wanted = {"find": str(n), "replacement": str(n + 1)}
                body = client.post(f"{path}/preview", json=wanted).json() | {"id": n}
                sending = pool.submit(client.post, path, json=body)
                time.sleep(rng.uniform(0, 0.1))
                server.kill()
                with suppress(httpx.TransportError):
                    sending.result()
                server.start()
                assert len({row["post_edit"] for row in exported(db, project)}) == 1
                assert client.post(path, json=body).json()["changed"] == 30
    with db.read() as tx:
        stored = Counter(tx.scalars(select(Edit.post_edit)))
    assert stored == {f"Version {n}": 30 for n in range(rounds + 1)}


def test_a_trainer_of_its_own_is_killed_again_and_again(db, tmp_path, database_kind):
    rng, left, project = random.Random(0), [], make_project(db, 3000)
    with Server(tmp_path, db, "--no-trainer") as server, gpal_train(db) as supervisor:
        with Team([server], project, size=2).working() as team:
            for kill in range(KILLS[database_kind]):
                (trainer,) = wait_for(lambda old=left: set(trainers(supervisor)) - set(old))
                if kill % 4 == 0:  # at work; the others are still starting
                    before = project_status(db, project).trained_on
                    wait_for(lambda n=before: project_status(db, project).trained_on > n)
                time.sleep(rng.uniform(0, 0.3))
                left += [trainer, *trainer.children(recursive=True)]
                trainer.kill()
        team.assert_nothing_lost_and_model_level()
        assert server.children() == []
        left += psutil.Process(supervisor.pid).children(recursive=True)
    wait_until_gone(left)


def test_two_servers_share_one_trainer_and_the_other_takes_over(own_server, db, tmp_path):
    project = make_project(db, 1000)
    wait_for(lambda: project_status(db, project).next_picks)
    with Server(tmp_path, db) as second:
        with Team([own_server, second], project).working() as team:
            wait_for(lambda: len(team.acknowledged) > 40 and len(own_server.children()) > 1)
            assert len(second.children()) == 1  # it stands by, and so has started no fit
            own_server.kill()
            team.wait_for_more()
        team.assert_nothing_lost_and_model_level()


def test_postgresql_itself_crashes(postgres_programs, tmp_path):
    with Postgres() as postgres, Server(tmp_path, Database(postgres.new_database())) as server:
        project = make_project(server.db, 1000)
        wait_for(lambda: project_status(server.db, project).next_picks)
        first = trainers(server.process)
        with Team([server], project).working() as team:
            for _ in range(3):
                team.wait_for_more()
                postgres.restart()
            team.wait_for_more()
        server.db.close()  # the test's own connections died too
        team.assert_nothing_lost_and_model_level()
        assert is_gone(*first)  # having lost its lock, it gave way to a new one
