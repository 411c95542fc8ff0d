import time

from gpal.formats import ParsedFile
from gpal.service import people
from gpal.service.editing import choosing, claims, verdicts
from gpal.service.importing import import_file
from gpal.service.people import merging
from gpal.service.people.team import team_report
from gpal.service.projects.progress import DeliveryProgress, ReviewerStatus
from gpal.service.projects.status import project_status
from gpal.store.editing import claims as stored_claims
from tests.projects import make_project, make_record, post_edit, submit


def to_review(db, project, name="Rita", role="reviewer"):
    return choosing.claim(db, project, name, role, review=True)


def test_each_segment_of_the_job_is_at_one_step_and_history_at_none(db):
    project = make_project(db, 6)
    past = [make_record("1", "Old.", "Alt.", seconds=5.0, post_edit="Älter.", translator="Ben")]
    import_file(db, project.name, ParsedFile("past.tsv", past), history=True)
    import_file(
        db, project.name, ParsedFile("timed.tsv", [make_record("1", "A", "B", seconds=2.0)])
    )
    for _ in range(4):
        post_edit(db, project)
    submit(db, to_review(db, project), 3.0)
    submit(db, to_review(db, project), 4.0, send_back=True, comment="Again.")
    submit(db, to_review(db, project, "Mo", "manager"), 5.0, post_edit="Better.")
    to_review(db, project)
    status = project_status(db, project)
    assert status.delivery == DeliveryProgress(
        segments=7,
        post_edited=4,
        sent_back=1,
        awaiting_review=1,
        reviewed=2,
        only_timed=1,
        open_questions=0,
        review_seconds=12,
        reviewers=[ReviewerStatus("Mo", 1, 5, 0), ReviewerStatus("Rita", 2, 7, 1)],
    )
    assert (status.segments, status.labelled, status.seconds) == (7, 5, 47)


def test_reviewers_are_not_of_the_team_and_make_no_demand_on_the_trainer(db):
    project = make_project(db, 4)
    for name, role in (("Rob", "reviewer"), ("B. Okafor", "translator")):
        people.invite(db, name, project, role)
    claims.release(db, claims.claim_next(db, project, "Ben").claim)
    merging.merge(db, project, "B. Okafor", "Ben")
    for _ in range(2):
        post_edit(db, project)
    since = time.time()
    claims.skip(db, to_review(db, project).claim)
    to_review(db, project)
    assert to_review(db, project, "Mo", "manager").kind == "review"

    status = project_status(db, project)
    assert [person.name for person in status.translators] == ["Ana", "Ben"]
    assert [member.name for member in team_report(db, project).members] == ["Ana", "Ben"]
    assert [person.name for person in status.delivery.reviewers] == ["Mo", "Rita", "Rob"]
    assert status.held == 0
    with db.read() as tx:
        assert stored_claims.made_within(tx, project.id, time.time() - since) == 0
        assert not stored_claims.skipped(tx, project.id)
        assert not stored_claims.open_edits(tx, project.id)


def test_a_repeats_long_time_awaits_a_verdict_and_is_never_learned_from(db):
    project = make_project(db, [("Yes.", "Ja.")] * 3)
    for seconds in (10.0, 0.0, 900.0):
        post_edit(db, project, seconds=seconds)
    (repeat,) = verdicts.list_labels(db, project, flagged=True)
    assert (repeat.started_from, repeat.seconds, repeat.used) == ("repeat", 900, False)
    assert project_status(db, project).flagged == 1
    verdicts.restore(db, project, repeat.id)
    assert not verdicts.list_labels(db, project, flagged=True)[0].used
    assert project_status(db, project).flagged == 0
