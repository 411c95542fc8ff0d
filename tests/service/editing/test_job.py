"""What is outside the job, and segments with no MT, as translators meet them."""

import pytest

from gpal.errors import ConflictError
from gpal.formats import ParsedFile
from gpal.service import projects
from gpal.service.document.listing import Search, list_segments
from gpal.service.editing import choosing, claims, verdicts
from gpal.service.editing.desk import editor_state
from gpal.service.importing import import_file
from gpal.service.people import timesheets
from gpal.service.people.team import team_report
from tests.projects import make_project, make_record, post_edit, sentence_pairs, submit

ROWS = [make_record(str(n), *pair) for n, pair in enumerate(sentence_pairs(6))]


def without(db, project, work):
    kept = [row for row in ROWS if row.source != work.source]
    import_file(db, project.name, ParsedFile("job.tsv", kept))


def test_past_work_fills_in_no_repeat_and_is_not_in_the_document(db):
    project = make_project(db, [("Press OK.", "OK drücken.")])
    past = make_record("1", "Press OK.", "OK.", seconds=5.0, post_edit="Theirs.", translator="Ben")
    import_file(db, project.name, ParsedFile("past.tsv", [past]), history=True)
    work = claims.claim_next(db, project, "Ana")
    assert work.suggestion is claims.renew(db, work.claim).suggestion is None
    assert submit(db, work).repeats == 0
    started = {x.translator: x.started_from for x in verdicts.list_labels(db, project)}
    assert started["Ana"] == "mt"
    for states, total in (([], 1), (["history"], 0), (["history", "translated"], 1)):
        assert list_segments(db, project, "Mo", "manager", Search(state=states)).total == total


def test_a_removed_rows_holder_is_told_and_their_edit_is_kept_undelivered(db):
    project = make_project(db, ROWS)
    projects.set_overlap(db, project, 1.0)
    work, before = claims.claim_next(db, project, "Ana"), editor_state(db, project, "Ana")
    without(db, project, work)
    with pytest.raises(ConflictError, match="removed from the job") as refusal:
        claims.renew(db, work.claim)
    assert refusal.value.details == {"reason": "removed"}
    for _ in range(2):
        receipt = submit(db, work, id="once", post_edit="Kept.")
        assert not receipt.delivered and "removed from the job" in receipt.notice
    assert [x.post_edit for x in verdicts.list_labels(db, project)] == ["Kept."]
    desk = editor_state(db, project, "Ana")
    assert (desk.segments, desk.finished, desk.recent) == (5, 0, [])
    assert desk.job_version > before.job_version
    assert claims.claim_next(db, project, "Ben").segment != work.segment  # not for the overlap


def test_a_removed_rows_reviewer_is_told(db):
    project = make_project(db, ROWS)
    post_edit(db, project)
    work = choosing.claim(db, project, "Rita", "reviewer")
    without(db, project, work)
    with pytest.raises(ConflictError, match="removed from the job"):
        claims.renew(db, work.claim)
    assert not submit(db, work).delivered


def test_work_with_no_mt_is_paid_and_has_no_edit_rate(db):
    project = make_project(db, [("Open the valve.", "")])
    work = post_edit(db, project, seconds=30.0, post_edit="Öffnen Sie das Ventil.")
    assert work.mt == ""
    assert timesheets.timesheet(db, timesheets.Periods(), project).total.editing == 30
    (member,) = team_report(db, project).members
    assert (member.labels, member.edit_rate) == (1, None)
    (row,) = list_segments(db, project, "Rita", "reviewer", Search()).segments
    assert (row.mt, row.state, row.warnings) == ("", "translated", [])
