import pytest

from gpal import formats
from gpal.errors import ConflictError, InputError
from gpal.service import people
from gpal.service.editing import claims
from gpal.service.lab import replay, sample
from gpal.service.projects.status import project_status
from tests.projects import exported, make_project


def played(db, name, seed):
    project = replay.create_simulation(db, name, sample.sample_file(), seed=seed)
    assert replay.play(db, project, sample.sample_file(), limit=24) == 24
    return project, {row["id"]: row for row in exported(db, project, labelled=True)}


def test_a_replay_plays_the_recorded_times_and_follows_its_seed(db):
    project, rows = played(db, "One", seed=1)
    recorded = {
        r.id: (r.labels[0].seconds, r.labels[0].post_edit) for r in sample.sample_file().records
    }
    assert all((row["seconds"], row["post_edit"]) == recorded[id_] for id_, row in rows.items())
    assert {row["picked_by"] for row in rows.values()} == {"random", "evaluation", "model"}
    assert {row["timing"] for row in rows.values()} == {"synthetic"}
    assert project_status(db, project).synthetic
    assert played(db, "Same", seed=1)[1].keys() == rows.keys()
    assert played(db, "Other", seed=2)[1].keys() != rows.keys()


def test_simulated_and_real_work_never_mix(db):
    real = make_project(db, name="Real")
    with pytest.raises(InputError, match="already a project"):
        replay.create_simulation(db, real.name, sample.sample_file())
    simulated = replay.create_simulation(db, "Simulated", sample.sample_file())
    with pytest.raises(InputError, match="simulation"):
        people.invite(db, "Ana", simulated)
    with pytest.raises(InputError, match="simulation"):
        make_project(db, name="Simulated")
    with pytest.raises(ConflictError, match="simulation"):
        claims.claim_next(db, simulated, "Manager")


def test_a_file_without_times_cannot_be_replayed(db):
    with pytest.raises(InputError, match="no times"):
        replay.create_simulation(db, "Empty", sample.sample_file().without_times())


def test_a_replay_leaves_the_trainer_lock_free_between_sentences(db):
    free = []

    def try_lock(*_):
        with db.exclusive("trainer") as ours:
            free.append(ours())

    project = replay.create_simulation(db, "Polite", sample.sample_file())
    replay.play(db, project, sample.sample_file(), limit=3, progress=try_lock)
    assert free == [True] * 3


def test_a_persons_visits_to_a_segment_are_replayed_as_one_label(db):
    table = "id,source,mt,translator,seconds\n1,Hola,Hello,Ana,4\n1,Hola,Hello,Ana,5\n"
    file = formats.read_file("visits.csv", table.encode())
    project = replay.create_simulation(db, "Visits", file)
    assert replay.play(db, project, file) == 1
    assert [row["seconds"] for row in exported(db, project, labelled=True)] == [9]


def test_each_engines_times_are_replayed_on_its_own_mt_and_scratch_is_not(db):
    rows = [
        "id,source,mt,condition,translator,seconds",
        "1,One boat.,Ein Boot.,Alpha,Ana,3",
        "1,One boat.,Ein kleines Schiff.,Beta,Ben,8",
        "1,One boat.,,scratch,Cai,20",
    ]
    file = formats.read_file("study.csv", "\n".join(rows).encode())
    project = replay.create_simulation(db, "Study", file)
    assert replay.play(db, project, file) == 2
    found = {(row["mt"], row["mt_tokens"], row["seconds"]) for row in exported(db, project)}
    assert found == {("Ein Boot.", 3, 3.0), ("Ein kleines Schiff.", 4, 8.0)}
