import pytest

from gpal.service import projects
from gpal.service.checks import reports
from gpal.service.checks.segment import check_text
from gpal.service.document import replacing
from gpal.service.document.listing import Search, list_segments
from gpal.service.editing import choosing, verdicts, versions
from gpal.service.editing.claims import claim_next, release, renew
from gpal.service.editing.desk import editor_state
from gpal.store.schema import Segment
from tests.compared import beta_of, compared_project, condition_of, stored_labels, with_shares
from tests.projects import post_edit, submit

PAIRS = [("The red boat.", "Das rote Boot."), ("A slow river.", "Ein langsamer Fluss.")]


def listed(db, project, name="Ana", role="translator", **search):
    page = list_segments(db, project, name, role, Search(**search))
    assert page.total == len(page.segments)
    return [(row.mt, row.post_edit) for row in page.segments]


@pytest.mark.parametrize("role", ["translator", "reviewer"])
def test_the_document_neither_shows_nor_finds_the_mt_of_unfinished_segments(db, role):
    project = compared_project(db, PAIRS)
    assert listed(db, project, role=role) == [("", None)] * 2
    for search in ({"q": "Boot"}, {"q": "Boot", "field": "mt"}, {"q": "betaword"}):
        assert listed(db, project, role=role, **search) == []
    assert listed(db, project, role=role, q="boat") == [("", None)]
    assert listed(db, project, role="manager", q="Boot") == [("Das rote Boot.", None)]
    assert listed(db, with_shares(db, project, {}), role=role, q="Boot") == [(PAIRS[0][1], None)]


@pytest.mark.parametrize("role", ["translator", "manager"])
def test_a_scratch_claim_hides_the_mt_until_it_is_done_even_if_the_comparison_ends(db, role):
    project = compared_project(db, PAIRS[:1], {"scratch": 1})
    work = claim_next(db, project, "Ana")
    project = with_shares(db, project, {})
    assert (listed(db, project, role=role), listed(db, project, role=role, q="Boot")) == (
        [("", None)],
        [],
    )
    submit(db, work, post_edit="Das rote Schiff.")
    assert listed(db, project, role=role, q="Schiff") == [("", "Das rote Schiff.")]
    assert listed(db, project, role=role, q="Boot") == []


@pytest.mark.parametrize(("condition", "mt"), [("Beta", beta_of(PAIRS[0][1])), ("scratch", "")])
def test_later_visits_show_the_mt_that_was_edited_and_never_its_name(db, condition, mt):
    project = compared_project(db, PAIRS[:1], {condition: 1})
    assert listed(db, project, q="boat") == [("", None)]  # the index is made before the edit
    work = post_edit(db, project, post_edit="Das rote Schiff.")
    desk = editor_state(db, project, "Ana")
    correction = choosing.claim(db, project, "Ana", segment=work.segment)
    review = choosing.claim(db, project, "Rui", "reviewer")
    assert [each.mt for each in (work, *desk.recent, correction, review)] == [mt] * 4
    assert listed(db, project) == [(mt, "Das rote Schiff.")]
    assert len(listed(db, project, q="betaword")) == bool(mt)
    assert [x.mt for x in verdicts.list_labels(db, project, containing="betaword")] == [mt] * bool(
        mt
    )
    history = versions.history(db, project, work.segment, "Rui", "reviewer")
    page = list_segments(db, project, "Rui", "reviewer", Search())
    told = repr((work, desk, correction, review, history, page))
    assert not any(name in told for name in ("Alpha", "Beta", "scratch"))


def test_an_overlap_is_not_given_away_by_the_first_persons_text(db):
    project = compared_project(db, PAIRS[:1] * 2, {"Alpha": 1})
    projects.set_overlap(db, project, 1.0)
    first, _ = post_edit(db, project, "Ben"), post_edit(db, project, "Ben")
    project = with_shares(db, project, {"scratch": 1})

    def sees(name, role="translator"):
        history = versions.history(db, project, first.segment, name, role)
        rows = [row for row in listed(db, project, name, role) if row != ("", None)]
        return len(rows), len(listed(db, project, name, role, q="Boot")), len(history)

    assert (sees("Ana"), sees("Ben"), sees("Rui", "reviewer")) == ((0, 0, 0), (2, 2, 1), (2, 2, 1))
    work = claim_next(db, project, "Ana")
    assert check_text(db, project, work.segment, "Das rote Schiff.", "Ana") == []
    assert check_text(db, project, work.segment, "Das rote Schiff.", "Ben") != []
    submit(db, work, post_edit="Das rote Schiff.")
    assert sees("Ana") == (2, 2, 2)


@pytest.mark.parametrize(("condition", "warned"), [("Beta", False), ("scratch", True)])
def test_checks_allow_the_tags_of_the_mt_that_was_given(db, condition, warned):
    project, text = compared_project(db, PAIRS[:1], {condition: 1}), "Das rote ⟦1/⟧Boot."
    work = claim_next(db, project, "Ana")
    with db.write() as tx:
        tx.get(Segment, work.segment).mts[1].text = text
    found = [check_text(db, project, work.segment, text, "Ana")]
    submit(db, work, post_edit=text)
    found += [
        check_text(db, project, work.segment, text, "Rui"),
        reports.check_project(db, project).warnings,
        list_segments(db, project, "Rui", "reviewer", Search()).segments[0].warnings,
    ]
    assert [[w.check for w in each] for each in found] == [["tags"] * warned] * 4


def overlap_and_repeat(db, shares):
    """Ben has done a sentence that waits for a second person, and its repeat is free."""
    project = compared_project(db, PAIRS[:1] * 2, shares)
    projects.set_strategy(db, project, "document-order")
    projects.set_overlap(db, project, 1.0)
    post_edit(db, project, "Ben", post_edit="Das rote Schiff.")
    return projects.get_project(db, project.slug)


@pytest.mark.parametrize("shares", [{}, {"Beta": 1}])
def test_a_repeat_of_a_waiting_overlap_starts_afresh_and_nobody_does_a_source_twice(db, shares):
    project = overlap_and_repeat(db, shares)
    work = claim_next(db, project, "Ana")
    assert (work.number, work.suggestion, renew(db, work.claim).suggestion) == (2, None, None)
    assert condition_of(db, work) == next(iter(shares), None)
    submit(db, work)
    assert stored_labels(db, project)[-1].started_from == "mt"
    assert listed(db, project)[0][1] == "Das rote Schiff."
    assert [claim_next(db, project, name) for name in ("Ana", "Ben")] == ["finished"] * 2


def test_the_first_person_keeps_their_own_suggestion(db):
    assert claim_next(db, overlap_and_repeat(db, {}), "Ben").suggestion == "Das rote Schiff."


@pytest.mark.parametrize("role", ["translator", "manager"])
def test_an_open_overlap_stays_hidden_though_its_holder_has_done_a_repeat(db, role):
    project = overlap_and_repeat(db, {})
    repeat, overlap = claim_next(db, project, "Ana"), claim_next(db, project, "Ana")
    submit(db, repeat, post_edit="Das rote Ding.")
    projects.set_overlap(db, project, 0)
    assert listed(db, project, role=role) == [("", None), (PAIRS[0][1], "Das rote Ding.")]
    told = [
        list_segments(db, project, "Ana", role, Search()),
        check_text(db, project, repeat.segment, "Anders.", "Ana", role),
        replacing.preview(db, project, "Ana", role, replacing.ReplaceRequest(find="rote")),
        *(replacing.preview_repeats(db, each.claim) for each in (repeat, overlap)),
        editor_state(db, project, "Ana", role),
    ]
    assert "Schiff" not in repr(told)


def test_a_source_that_was_given_up_and_then_shown_comes_back_as_a_plain_repeat(db):
    project = compared_project(db, PAIRS[:1] * 2, {"scratch": 1})
    release(db, claim_next(db, project, "Ana").claim)
    post_edit(db, project, "Ben", post_edit="Das rote Schiff.")
    work = claim_next(db, project, "Ana")
    assert (work.suggestion, condition_of(db, work)) == ("Das rote Schiff.", None)


def test_a_sent_back_text_is_hidden_from_those_who_may_draw_its_repeat(db):
    project = compared_project(db, PAIRS[:1] * 2, {"scratch": 1})
    post_edit(db, project, post_edit="Das rote Schiff.")
    review = choosing.claim(db, project, "Rui", "reviewer")
    submit(db, review, post_edit=review.post_edit, send_back=True, comment="Again.")
    assert listed(db, project, "Ben", q="Schiff") == []
    assert listed(db, project, "Ben") == [("", None)] * 2
    for reader in (("Ana", "translator"), ("Rui", "reviewer")):
        assert len(listed(db, project, *reader, q="Schiff")) == 1
    assert len(listed(db, with_shares(db, project, {}), "Ben", q="Schiff")) == 1
    work = claim_next(db, with_shares(db, project, {"scratch": 1}), "Ben")
    assert (work.suggestion, condition_of(db, work)) == (None, "scratch")
