import pytest

from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.service import people, projects
from gpal.service.editing import alternatives, claims, time_rule, verdicts
from gpal.service.editing.desk import editor_state
from gpal.service.people import merging
from gpal.service.people.team import team_report
from gpal.service.projects import lifecycle
from gpal.service.trainer.project import ProjectTrainer
from gpal.store.schema import Person
from tests.projects import exported, make_project, make_record, post_edit, submit, timed_records


def add_twins(db, project, *names):
    """As a database written by the first release may hold them."""
    with db.write() as tx:
        tx.add_all(Person(project_id=project.id, name=name) for name in names)


def test_twins_stay_apart_until_merged_and_then_share_one_order_of_work(db):
    project = make_project(db)
    names = ["José", "JOSÉ", "Jose\u0301"]
    add_twins(db, project, *names, "Jose")
    turns = [names[n] for n in (0, 1, 1, 2, 0, 2)]
    done = [post_edit(db, project, name, seconds=n).segment for n, name in enumerate(turns, 1)]
    assert merging.twins(db, project) == [names]
    assert merging.label_counts(db, project) == dict.fromkeys(names, 2) | {"Jose": 0}

    assert [each.name for each in merging.merge_twins(db, project)] == names[1:]
    rows = sorted(exported(db, project, labelled=True), key=lambda row: row["order"])
    assert [(r["translator"], r["segment"], r["order"], r["seconds"]) for r in rows] == [
        ("José", segment, n, n) for n, segment in enumerate(done, 1)
    ]
    assert merging.twins(db, project) == []


@pytest.mark.parametrize("choose", [False, True])
@pytest.mark.parametrize(("name", "into"), [("Ana", "A. Silva"), ("A. Silva", "Ana")])
def test_two_labels_on_a_segment_become_their_sum_and_deliver_the_same(db, name, into, choose):
    project = make_project(db, 2)
    projects.set_overlap(db, project, 1.0)
    first = post_edit(db, project, "Ana", 10, post_edit="First.")
    gaps = [{"idle": 0, "away": 15}]
    second = post_edit(db, project, "A. Silva", 20, post_edit="Second.", gaps=gaps)
    assert first.segment == second.segment
    post_edit(db, project, "A. Silva", 7)
    (older, _), (newer, _) = alternatives.versions(db, project, first.segment)
    if choose:
        alternatives.deliver(db, project, newer.id, [(older, True), (newer, False)])
        verdicts.exclude(db, project, older.id)

    assert merging.merge(db, project, name, into).summed == 1
    ((label, _),) = alternatives.versions(db, project, first.segment)
    assert (label.translator, label.seconds, label.excluded) == (into, 30, choose)
    assert label.post_edit == ("Second." if choose else "First.")
    assert sorted(row["order"] for row in exported(db, project, labelled=True)) == [1, 2]
    time_rule.set_time_rule(db, project, 120, count_away=False)  # it reads the edits again
    assert alternatives.versions(db, project, first.segment)[0][0].seconds == 15


def test_a_former_name_keeps_its_claims_links_and_files(db):
    timed = [make_record("t", "uno", "one", seconds=5, translator="A. Silva")]
    project = make_project(db, [*timed, *((f"s {n}", f"m {n}") for n in range(4))], "Job")
    for name in ("A. Silva", "Ana", "Ana Silva"):
        people.invite(db, name, project)
    held = [claims.claim_next(db, project, name, "same id") for name in ("A. Silva", "Ana")]
    merging.merge(db, project, "A. Silva", "Ana")
    merging.merge(db, project, "Ana", "Ana Silva")
    for claim in held:
        submit(db, claim)
    post_edit(db, project, "a. silva")
    make_project(db, [*timed, *((f"s {n}", f"m {n}") for n in range(4))], "Job")
    assert merging.label_counts(db, project) == {"Ana Silva": 4}
    assert editor_state(db, project, "A. Silva").done == 4
    assert len(people.links_of(db, project, "Ana Silva")) == 3


def test_a_merge_that_makes_no_sense_changes_nothing(db):
    project = make_project(db, timed_records(4, {"Ana": 1, "Ben": 1}))
    with pytest.raises(InputError, match="one person already"):
        merging.merge(db, project, "ANA", "Ana")
    with pytest.raises(NotFoundError, match="nobody called “Eve”"):
        merging.merge(db, project, "Eve", "Ana")
    lifecycle.set_archived(db, project, True)
    with pytest.raises(ConflictError, match="archived"):
        merging.merge(db, project, "Ben", "Ana")
    assert merging.label_counts(db, project) == {"Ana": 2, "Ben": 2}


def test_a_running_trainer_learns_of_a_merge(db):
    project = make_project(db, timed_records(18, {"Ana": 0.3, "A. Silva": 0.3, "Ben": 0.6}))
    trainer = ProjectTrainer(db, project.id)
    trainer.step(final=True)
    assert len(team_report(db, project).similarity.names) == 3
    merging.merge(db, project, "A. Silva", "Ana")
    trainer.step(final=True)
    assert sorted(team_report(db, project).similarity.names) == ["Ana", "Ben"]
