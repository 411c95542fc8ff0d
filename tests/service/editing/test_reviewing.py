import pytest

from gpal.errors import ConflictError, InputError
from gpal.formats import ParsedFile
from gpal.service import exporting
from gpal.service.editing import (
    choosing,
    claims,
    reviewing,
    time_rule,
    verdicts,
    versions,
)
from gpal.service.editing.desk import editor_state
from gpal.service.importing import import_file
from gpal.service.people import merging
from tests.projects import deliver, expire, exported, make_project, make_record, post_edit, submit


def to_review(db, project, name="Rita", **wanted):
    return choosing.claim(db, project, name, "reviewer", **wanted)


def reopen(db, project, segment, name="Ana"):
    return choosing.claim(db, project, name, segment=segment)


def delivered(db, project):
    return exporting.export(db, project, ".xlf").data.decode()


@pytest.fixture
def finished(db):
    project = make_project(db, [("Open the lid.", "Offen.")], source_lang="en", target_lang="de")
    return project, post_edit(db, project, post_edit="Öffne den Deckel.").segment


def test_a_correction_is_delivered_and_its_time_is_no_label(db, finished):
    project, segment = finished
    claim = to_review(db, project)
    assert (claim.kind, claim.post_edit, claim.translator) == ("review", "Öffne den Deckel.", "Ana")
    for _ in range(2):
        submit(db, claim, 99.0, id="once", post_edit="Deckel öffnen.")
    assert "Deckel öffnen." in delivered(db, project)
    assert [(row["translator"], row["seconds"]) for row in exported(db, project)] == [("Ana", 10)]
    desk = editor_state(db, project, "Rita", "reviewer")
    assert (desk.done, desk.seconds, desk.finished) == (1, 99, 1)
    assert to_review(db, project) == "finished"
    kept = [(each.by, each.kind, each.text) for each in versions.history(db, project, segment)]
    assert kept == [("Ana", "edited", "Öffne den Deckel."), ("Rita", "corrected", "Deckel öffnen.")]

    (news,) = editor_state(db, project, "Ana").feedback
    assert (news.before, news.text) == ("Öffne den Deckel.", "Deckel öffnen.")
    assert reopen(db, project, segment).post_edit == "Deckel öffnen."
    assert editor_state(db, project, "Ana").feedback == []


def test_a_change_after_review_waits_for_the_reviewer(db, finished):
    project, segment = finished
    submit(db, to_review(db, project), post_edit="Deckel öffnen.")
    receipt = submit(db, reopen(db, project, segment), post_edit="Klappe öffnen.")
    assert not receipt.delivered and "reviewer" in receipt.notice
    assert "Deckel öffnen." in delivered(db, project)
    again = to_review(db, project)
    assert (again.post_edit, again.review.text) == ("Klappe öffnen.", "Deckel öffnen.")
    submit(db, again, post_edit=again.post_edit)
    assert "Klappe öffnen." in delivered(db, project)


def test_a_sentence_that_is_sent_back_returns_once_its_translator_has_answered(db, finished):
    project, segment = finished
    claim = to_review(db, project)
    with pytest.raises(InputError, match="comment"):
        submit(db, claim, send_back=True)
    submit(db, claim, post_edit="Advice", send_back=True, comment="Be formal.")
    assert "Öffne den Deckel." in delivered(db, project)
    assert to_review(db, project) == "waiting"
    correction = reopen(db, project, segment)
    assert (correction.post_edit, correction.review.comment) == ("Öffne den Deckel.", "Be formal.")
    assert [news.outcome for news in editor_state(db, project, "Ana").feedback] == ["returned"]
    with pytest.raises(InputError, match="review"):
        submit(db, correction, send_back=True, comment="No.")
    assert submit(db, correction, 5.0, post_edit="Öffnen Sie den Deckel.").delivered
    assert editor_state(db, project, "Ana").feedback == []
    assert to_review(db, project).post_edit == "Öffnen Sie den Deckel."
    assert exported(db, project)[0]["seconds"] == 15


def test_a_review_does_not_overwrite_a_text_that_the_reviewer_never_saw(db, finished):
    project, segment = finished
    claim = to_review(db, project)
    submit(db, reopen(db, project, segment), post_edit="Newer.")
    with pytest.raises(ConflictError) as refusal:
        submit(db, claim, post_edit=claim.post_edit, previous=claim.post_edit)
    assert refusal.value.details == {"reason": "newer", "post_edit": "Newer."}


def test_reviewers_never_share_a_sentence_and_can_go_back_to_a_skip(db, finished):
    project, segment = finished
    first = to_review(db, project)
    assert to_review(db, project, "Rob") == "waiting"
    with pytest.raises(ConflictError, match="Rita has"):
        to_review(db, project, "Rob", segment=segment)
    expire(db, first)
    claims.skip(db, to_review(db, project, "Rob").claim)
    assert to_review(db, project, "Rob") == "skipped"
    assert to_review(db, project, "Rob", skipped=True).kind == "review"
    with pytest.raises(ConflictError, match="Somebody else has"):
        claims.renew(db, first.claim)


@pytest.mark.parametrize("verdict", [{}, {"send_back": True, "comment": "Too free."}])
def test_a_lapsed_reviewer_is_told_of_the_review_that_came_in_the_meantime(db, finished, verdict):
    project, _ = finished
    lapsed = to_review(db, project)
    expire(db, lapsed)
    other = to_review(db, project, "Rolf")
    submit(db, other, post_edit=other.post_edit, **verdict)
    with pytest.raises(ConflictError, match="reviewed in the meantime"):
        claims.renew(db, lapsed.claim)


def test_a_manager_reviews_others_work_and_corrects_their_own(db):
    project = make_project(db, 3)
    own, other = post_edit(db, project, "Mo").segment, post_edit(db, project).segment

    def kind(**wanted):
        return choosing.claim(db, project, "Mo", "manager", **wanted).kind

    assert choosing.claim(db, project, "Mo", "manager", review=True).segment == other
    assert (kind(segment=own), kind(segment=other), kind()) == ("correction", "review", "edit")
    assert kind(segment=own, review=True) == "review"


def test_a_reviewer_cannot_post_edit_nor_a_translator_review(db):
    project = make_project(db, 2)
    done, held = post_edit(db, project).segment, claims.claim_next(db, project, "Ana").segment
    with pytest.raises(ConflictError, match="not finished"):
        to_review(db, project, segment=held)
    with pytest.raises(ConflictError, match="Ana finished"):
        choosing.claim(db, project, "Ben", segment=done, review=True)


def test_review_time_follows_the_time_rule(db, finished):
    project, _ = finished
    submit(db, to_review(db, project), 70.0, gaps=[{"away": 60}])
    time_rule.set_time_rule(db, project, 120, count_away=False)
    assert editor_state(db, project, "Rita", "reviewer").seconds == 10


def test_merging_people_keeps_the_reviews_by_them_and_of_them(db, finished):
    project, segment = finished
    submit(db, to_review(db, project), post_edit="Deckel öffnen.")
    for name, into in (("Rita", "R. Vogel"), ("Ana", "A. Silva")):
        claims.claim_next(db, project, into)
        merging.merge(db, project, name, into)
    assert [each.by for each in versions.history(db, project, segment)] == ["A. Silva", "R. Vogel"]
    assert [news.by for news in editor_state(db, project, "A. Silva").feedback] == ["R. Vogel"]


def test_history_awaits_no_review(db, finished):
    project, segment = finished
    past = make_record("1", "Old.", "Alt.", seconds=5.0, post_edit="Älter.", translator="Ben")
    import_file(db, project.name, ParsedFile("past.tsv", [past]), history=True)
    claim = to_review(db, project)
    assert claim.segment == segment
    submit(db, claim)
    assert to_review(db, project) == "finished"


def test_a_manager_reviews_what_they_skipped_as_a_translator(db):
    project = make_project(db, 1)
    claims.skip(db, claims.claim_next(db, project, "Mo").claim)
    segment = post_edit(db, project).segment
    assert choosing.claim(db, project, "Mo", "manager", review=True).segment == segment


def test_sending_back_never_undoes_an_earlier_review(db, finished):
    project, segment = finished
    submit(db, to_review(db, project), post_edit="Deckel öffnen.")
    submit(db, to_review(db, project, "Rob", segment=segment), send_back=True, comment="Formal?")
    correction = reopen(db, project, segment)
    assert correction.post_edit == "Deckel öffnen." and "Deckel öffnen." in delivered(db, project)
    submit(db, correction, post_edit="Worse.", previous=correction.post_edit)
    submit(db, to_review(db, project), send_back=True, comment="No.")
    assert reopen(db, project, segment).post_edit == "Worse."
    assert "Deckel öffnen." in delivered(db, project)


def test_choosing_the_delivered_version_again_keeps_its_review(db, finished):
    project, _ = finished
    submit(db, to_review(db, project), post_edit="Deckel öffnen.")
    deliver(db, project, finished[1], "Ana")
    assert "Deckel öffnen." in delivered(db, project)


def test_a_reviewers_skip_is_unfinished_until_the_segment_is_reviewed(db, finished):
    project, _ = finished
    claims.skip(db, to_review(db, project).claim, "Legal")
    skips = verdicts.list_skips(db, project)
    submit(db, to_review(db, project, "Rob"))
    skips += verdicts.list_skips(db, project)
    assert [(s.by, s.review, s.finished) for s in skips] == [
        ("Rita", True, False),
        ("Rita", True, True),
    ]


def test_reading_clears_ones_own_corrections_and_nothing_that_was_sent_back(db):
    project = make_project(db, 2)
    done = [post_edit(db, project).segment for _ in range(2)]
    submit(db, to_review(db, project), post_edit="Better.")
    submit(db, to_review(db, project), send_back=True, comment="Again.")
    for name, left in (("Rita", ["returned", "corrected"]), ("Ana", ["returned"])):
        reviewing.mark_read(db, project, name, [*done, 2**70])
        assert [news.outcome for news in editor_state(db, project, "Ana").feedback] == left


def test_reading_with_no_version_leaves_what_the_desk_has_not_listed(db):
    project = make_project(db, 1)
    segment = post_edit(db, project).segment
    submit(db, to_review(db, project), post_edit="Better.", comment="Shown.")
    editor_state(db, project, "Ana")
    again = choosing.claim(db, project, "Rita", "reviewer", segment=segment)
    submit(db, again, post_edit="Better.", comment="Not shown.")
    reviewing.mark_read(db, project, "Ana", [segment])
    assert [news.comment for news in editor_state(db, project, "Ana").feedback] == ["Not shown."]
    reviewing.mark_read(db, project, "Ana", [segment])
    assert not editor_state(db, project, "Ana").feedback
