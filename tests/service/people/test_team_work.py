from collections import Counter

import pytest
from sqlalchemy import func, select

from gpal.errors import ConflictError, InputError
from gpal.service import people, projects
from gpal.service.editing import claims, time_rule, verdicts
from gpal.service.projects import lifecycle
from gpal.service.trainer.stand_in import StandIn
from gpal.store.schema import Row
from tests.projects import expire, exported, make_project, post_edit, submit


def work_in_turns(db, project, names):
    while held := [
        work for name in names if not isinstance(work := claims.claim_next(db, project, name), str)
    ]:
        assert len({work.segment for work in held}) == len(held)
        for work in held:
            claims.renew(db, work.claim)
            submit(db, work)


@pytest.mark.parametrize("strategy", ["uncertainty", "document-order"])
def test_an_overlap_gives_a_share_of_the_segments_to_several_people(db, strategy):
    project = make_project(db, 100)
    projects.set_strategy(db, project, strategy)
    projects.set_overlap(db, project, 0.25, people=3)
    work_in_turns(db, project, "ABCD")
    rows = exported(db, project)
    times_done = Counter(Counter(row["segment"] for row in rows).values())
    assert set(times_done) == {1, 3}
    assert 15 <= times_done[3] <= 35
    assert len({(row["segment"], row["translator"]) for row in rows}) == len(rows)
    assert sum(row["delivered"] for row in rows) == 100


def test_a_repeat_starts_from_the_mt_and_comes_back_when_its_claim_runs_out(db):
    project = make_project(db, 1)
    projects.set_overlap(db, project, 1.0)
    first = post_edit(db, project, "A", post_edit="A's version")
    assert claims.claim_next(db, project, "A") == "finished"
    expire(db, claims.claim_next(db, project, "B"))
    assert post_edit(db, project, "C").mt == first.mt
    assert claims.claim_next(db, project, "B") == "finished"


def test_renaming_keeps_the_slug(db):
    project, other = make_project(db, 1, "Old"), make_project(db, 1, "Other")
    lifecycle.rename(db, project, "New")
    assert projects.get_project(db, "New").slug == "old"
    with pytest.raises(InputError, match="already a project"):
        lifecycle.rename(db, other, "new")


def test_an_archived_project_refuses_every_change_until_it_is_restored(db):
    project = make_project(db, 3, "Job")
    post_edit(db, project)
    (label,) = verdicts.list_labels(db, project)
    held = claims.claim_next(db, project, "Ana")
    lifecycle.set_archived(db, project, True)
    for change in (
        lambda: claims.claim_next(db, project, "Ana"),
        lambda: submit(db, held),
        lambda: claims.skip(db, held.claim),
        lambda: make_project(db, 3, "Job", file="more.tsv"),
        lambda: people.invite(db, "Ben", project),
        lambda: verdicts.exclude(db, project, label.id),
        lambda: time_rule.set_time_rule(db, project, 60, True),
        lambda: projects.set_strategy(db, project, "random"),
        lambda: lifecycle.rename(db, project, "Other"),
    ):
        with pytest.raises((ConflictError, InputError), match="archived"):
            change()
    assert len(exported(db, project, labelled=True)) == 1
    lifecycle.set_archived(db, project, False)
    submit(db, held)
    assert len(exported(db, project, labelled=True)) == 2
    lifecycle.set_archived(db, project, True)
    lifecycle.delete(db, project, "Job")
    assert projects.list_projects(db) == []


def test_deleting_needs_the_name_and_leaves_nothing_of_that_project_alone(db):
    def rows():
        with db.read() as tx:
            tables = Row.metadata.sorted_tables
            return {t.name: tx.scalar(select(func.count()).select_from(t)) for t in tables}

    post_edit(db, make_project(db))
    before = rows()
    doomed = make_project(db, name="Doomed")
    people.invite(db, "Ana", doomed)
    StandIn(db, doomed.id).step()
    post_edit(db, doomed)
    with pytest.raises(InputError, match="Nothing was deleted"):
        lifecycle.delete(db, doomed, "yes")
    lifecycle.delete(db, doomed, "Doomed")
    assert rows() == before
