"""A write acts on what its author saw, or is refused."""

import itertools
import time
from contextlib import closing

import pytest
from sqlalchemy import select

from gpal import formats
from gpal.errors import ConflictError, NotFoundError
from gpal.service import exporting
from gpal.service.document import changes
from gpal.service.editing import alternatives, claims, reviewing, versions
from gpal.service.editing.desk import editor_state
from gpal.service.importing import import_file
from gpal.store.schema import Claim, Project, Review, Segment
from tests.projects import deliver, expire, exported, make_project, submit
from tests.service.document.test_document import page, take
from tests.service.document.test_replacing import apply, preview
from tests.store.released import open_released


@pytest.fixture
def project(db):
    pairs = [(f"Lid {n}", f"MT {n}") for n in range(1, 5)]
    project = make_project(db, pairs, source_lang="en", target_lang="de")
    for number in (1, 2, 3):
        submit(db, take(db, project, number), post_edit=f"Deckel {number}")
    return project


def review(db, project, number, name="Rita", **fields):
    claim = take(db, project, number, name, "reviewer")
    submit(db, claim, **{"post_edit": claim.post_edit} | fields)
    return claim


def rows(db, project):
    return [(r.state, r.post_edit, r.delivered) for r in page(db, project).segments[:3]]


def comments(db, project, name="Ana"):
    return [news.comment for news in editor_state(db, project, name).feedback if news.comment]


def signed_off(db, project):
    return exporting.export(db, project, ".xlf").data.count(b"signed-off")


@pytest.mark.parametrize("named", [{}, {"previous": "Deckel 1"}])
@pytest.mark.parametrize("text", ["Deckel 1", "Hut"])
def test_a_late_review_never_cancels_a_send_back(db, project, named, text):
    late = take(db, project, 1, "Rolf", "reviewer")
    expire(db, late)
    review(db, project, 1, send_back=True, comment="Wrong term.")
    for _ in range(2):  # sending it again is not reading it
        with pytest.raises(ConflictError, match=r"Rita has sent.*Wrong term") as refusal:
            submit(db, late, post_edit=text, **named)
    assert (rows(db, project)[0][0], comments(db, project)) == ("returned", ["Wrong term."])
    submit(db, late, post_edit=text, version=refusal.value.details["version"])
    assert (rows(db, project)[0], comments(db, project)) == (("reviewed", text, text), [])


@pytest.mark.parametrize("verdict", [{}, {"send_back": True, "comment": "No."}])
def test_a_review_that_names_no_text_acts_on_the_one_that_its_claim_showed(db, project, verdict):
    claim = take(db, project, 1, "Rita", "reviewer")
    submit(db, take(db, project, 1), post_edit="Hut")
    with pytest.raises(ConflictError, match="newer version"):
        submit(db, claim, post_edit=claim.post_edit, **verdict)
    assert rows(db, project)[0] == ("translated", "Hut", "Hut")
    again = take(db, project, 1, "Rita", "reviewer")
    assert (again.claim, again.post_edit) == (claim.claim, "Hut")
    submit(db, again, post_edit="Kappe", **verdict)
    submit(db, again, post_edit="Klappe")  # one's own review is no news
    assert rows(db, project)[0] == ("reviewed", "Klappe", "Klappe")


@pytest.mark.parametrize("verdict", [{"post_edit": "Hut"}, {"send_back": True, "comment": "No."}])
def test_a_translator_neither_overwrites_nor_answers_a_review_unseen(db, project, verdict):
    first = take(db, project, 4)
    submit(db, first, post_edit="Deckel 4")
    review(db, project, 4, **verdict)
    with pytest.raises(ConflictError):
        submit(db, first, post_edit="Der Deckel 4")
    assert len(editor_state(db, project, "Ana").feedback) == 1
    (seen, *_) = editor_state(db, project, "Ana").recent
    submit(db, seen, post_edit="Der Deckel 4", previous=seen.post_edit, version=seen.version)


def test_a_comment_stays_unread_until_its_translator_is_shown_it(db, project):
    early = take(db, project, 1)
    review(db, project, 1, comment="First.")
    (read,) = editor_state(db, project, "Ana").feedback
    submit(db, early, post_edit="Der Deckel 1")
    apply(db, project, preview(db, project).changes)
    review(db, project, 1, "Rolf", post_edit="Deckel", comment="Second.")
    apply(db, project, preview(db, project, "Rita", "reviewer").changes, "Rita", "reviewer")
    review(db, project, 1, "Rolf")
    assert comments(db, project) == ["First.", "Second."]
    reviewing.mark_read(db, project, "Ana", [early.segment], read.version)
    assert comments(db, project) == ["Second."]
    assert [news.comment for news in take(db, project, 1).unread] == ["Second.", ""]
    assert editor_state(db, project, "Ana").feedback == []


@pytest.fixture
def raced(db, project):
    """The fourth segment, with Ana's version delivered and Ben's beside it."""
    late = take(db, project, 4, "Ben")
    expire(db, late)
    submit(db, take(db, project, 4), post_edit="Ana's")
    submit(db, late, post_edit="Ben's")
    return late.segment


def test_each_version_keeps_its_review_when_another_is_delivered(db, project, raced):
    def last():
        row = page(db, project).segments[3]
        return row.state, row.delivered, comments(db, project, "Ben")

    review(db, project, 4, post_edit="Corrected")
    stale = take(db, project, 4, "Rolf", "reviewer")
    deliver(db, project, raced, "Ben")
    assert last() == ("translated", "Ben's", [])
    with pytest.raises(ConflictError):
        submit(db, stale, post_edit=stale.post_edit)
    review(db, project, 4, "Rolf", send_back=True, comment="No.")
    deliver(db, project, raced, "Ana")
    assert last() == ("reviewed", "Corrected", [])
    deliver(db, project, raced, "Ben")
    assert last() == ("returned", "Ben's", ["No."])
    submit(db, take(db, project, 4), post_edit="Changed meanwhile")
    deliver(db, project, raced, "Ana")
    assert last() == ("translated", "Corrected", [])
    assert take(db, project, 4, "Rita", "reviewer").post_edit == "Changed meanwhile"


@pytest.mark.parametrize("who", [("Ben", "translator"), ("Rita", "reviewer")])
def test_a_choice_among_versions_that_have_changed_is_refused(db, project, raced, who):
    shown = alternatives.versions(db, project, raced)
    submit(db, take(db, project, 4, *who), post_edit="Newer")
    with pytest.raises(ConflictError, match="changed since they were shown"):
        alternatives.deliver(db, project, shown[1][0].id, shown)
    assert [chosen for _, chosen in alternatives.versions(db, project, raced)] == [True, False]


def test_a_reviewers_replacement_approves_nothing_even_in_a_copy(db, project):
    review(db, project, 1)
    assert signed_off(db, project) == 1
    apply(db, project, preview(db, project, "Rita", "reviewer").changes, "Rita", "reviewer")
    data = exporting.export(db, project, ".csv").data
    copy = import_file(db, "Copy", formats.read_file("copy.csv", data)).project
    for each in (project, copy):
        assert rows(db, each) == [("translated", f"Hut {n}", f"Hut {n}") for n in (1, 2, 3)]
    assert signed_off(db, project) == 0
    assert review(db, project, 1).post_edit == "Hut 1"
    assert signed_off(db, project) == 1


def test_a_translators_replacement_says_what_is_not_delivered(db, project):
    review(db, project, 1)
    proposed = preview(db, project).changes
    assert [each.delivered for each in proposed] == [False, True, True]
    request = changes.ChangeRequest(id="r", changes=list(map(vars, proposed)))
    for _ in range(2):
        assert changes.apply(db, project, "Ana", "translator", request) == changes.Replaced(3, 1)
    assert [row[2] for row in rows(db, project)] == ["Deckel 1", "Hut 2", "Hut 3"]
    assert signed_off(db, project) == 0


@pytest.mark.parametrize("who", [("Ana", "translator"), ("Rita", "reviewer")])
def test_undoing_replacements_restores_texts_and_reviews(db, project, who):
    def state():
        columns = "post_edit", "review", "edit_distance", "seconds"
        cells = [[row.get(column) for column in columns] for row in exported(db, project)]
        return rows(db, project), cells, editor_state(db, project, "Ana").feedback

    review(db, project, 1, post_edit="Der Deckel 1", comment="Article.")
    review(db, project, 2)
    submit(db, take(db, project, 2), post_edit="Ein Deckel 2")
    before = state()
    first = preview(db, project, *who).changes
    apply(db, project, first, *who, request="a")
    second = preview(db, project, *who, find="Hut", replacement="").changes
    apply(db, project, second, *who, request="b")
    for request in "baa":
        undone = changes.undo(db, project, *who, request)
        assert ([each.number for each in undone.restored], undone.changed_since) == ([1, 2, 3], [])
    assert state() == before
    with pytest.raises(ConflictError, match="was undone"):
        apply(db, project, first, *who, request="a")
    with pytest.raises(NotFoundError):
        changes.undo(db, project, "Ben", "translator", "a")


def test_a_former_reviewer_cannot_undo_changes_to_other_peoples_work(db, project):
    apply(db, project, preview(db, project, "Rita", "reviewer").changes, "Rita", "reviewer")
    before = rows(db, project)
    with pytest.raises(ConflictError, match="only a reviewer can undo"):
        changes.undo(db, project, "Rita", "translator", "r1")
    assert rows(db, project) == before


def test_an_undo_leaves_what_has_changed_since(db, project):
    apply(db, project, preview(db, project).changes)
    review(db, project, 1)
    submit(db, take(db, project, 2), post_edit="Kappe")
    assert changes.undo(db, project, "Ana", "translator", "r1").changed_since == [1, 2]
    assert [row[2] for row in rows(db, project)] == ["Hut 1", "Kappe", "Deckel 3"]


def test_no_order_depends_on_the_clock(db, monkeypatch):
    project = make_project(db, [("Lid", "MT")] * 3)
    backwards = itertools.count(time.time(), -0.01)
    monkeypatch.setattr(time, "time", lambda: next(backwards))
    first = take(db, project, 1)
    submit(db, first, post_edit="A")
    submit(db, take(db, project, 2), post_edit="B")
    assert [each.post_edit for each in editor_state(db, project, "Ana").recent] == ["B", "A"]
    assert take(db, project, 3).suggestion == "B"
    assert [row["started_from"] for row in exported(db, project, labelled=True)] == ["mt", "repeat"]
    lapsed = take(db, project, 1, "Rolf", "reviewer")
    expire(db, lapsed)
    review(db, project, 1, post_edit="C")
    submit(db, take(db, project, 1), post_edit="D")
    assert [each.text for each in versions.history(db, project, first.segment)] == ["A", "C", "D"]
    with pytest.raises(ConflictError, match="reviewed in the meantime"):
        claims.renew(db, lapsed.claim)


def test_a_released_database_keeps_its_order_of_versions(tmp_path):
    with closing(open_released("0005", tmp_path)) as db:
        with db.read() as tx:
            reviewed = [tx.get(Segment, each.segment_id) for each in tx.scalars(select(Review))]
            found = [(tx.get(Project, each.project_id), each) for each in reviewed]
            shown = tx.execute(
                select(Claim.post_edit, Review.text).join(Review).filter_by(outcome="corrected")
            ).all()
        assert shown and all(text == corrected for text, corrected in shown)
        for project, segment in found:
            history = versions.history(db, project, segment.id)
            assert history == sorted(history, key=lambda version: version.at)
            newest = [version.text for version in history if version.kind != "returned"][-1]
            (row,) = page(db, project, offset=segment.position, limit=1).segments
            assert row.post_edit == newest
