import pytest

from gpal.errors import ConflictError, NotFoundError
from gpal.service.editing import choosing, claims
from gpal.service.editing.desk import editor_state
from gpal.service.editing.visits import VisitDraft
from gpal.service.trainer.label_cache import LabelCache
from gpal.store import projects, segments
from tests.projects import expire, exported, make_project, post_edit, submit


def ids(db, project):
    with db.read() as tx:
        return [segment.id for segment in segments.in_order(tx, project.id)]


def choose(db, project, segment, name="Ana"):
    return choosing.claim(db, project, name, segment=segment)


def learned(db, project):
    with db.read() as tx:
        (cache := LabelCache()).update(tx, projects.by_slug(tx, project.slug))
    return cache


def test_a_chosen_sentence_is_in_no_random_sample(db):
    project = make_project(db, 20)
    for segment in ids(db, project):
        submit(db, choose(db, project, segment))
    assert {(row["picked_by"], row["weight"]) for row in exported(db, project)} == {("chosen", 0)}
    cache = learned(db, project)
    assert (len(cache.training), cache.evaluation) == (20, [])


def test_only_a_free_sentence_or_ones_own_can_be_chosen(db):
    project, other = make_project(db, 2), make_project(db, 1)
    held = claims.claim_next(db, project, "Ben")
    assert choose(db, project, held.segment, "Ben").claim == held.claim
    with pytest.raises(ConflictError, match="Ben has this sentence open"):
        choose(db, project, held.segment)
    for missing in (*ids(db, other), 0, 2**70):
        with pytest.raises(NotFoundError):
            choose(db, project, missing)
    expire(db, held)
    assert choose(db, project, held.segment).kind == "edit"


def test_choosing_past_the_limit_gives_up_the_oldest_claim(db):
    project = make_project(db, claims.MAX_OPEN_CLAIMS + 1)
    taken = [choose(db, project, segment) for segment in ids(db, project)]
    assert claims.claim_next(db, project, "Ben").segment == taken[0].segment


def test_a_lone_translator_returns_to_a_skip_and_finds_the_draft(db):
    project = make_project(db, 1)
    draft = VisitDraft(post_edit="Half", seconds=7.0)
    claims.skip(db, claims.claim_next(db, project, "Ana").claim, "Unclear", draft)
    assert claims.claim_next(db, project, "Ana") == "skipped"
    assert editor_state(db, project, "Ana").skipped == 1
    others = claims.claim_next(db, project, "Ben")
    assert others.draft is None
    claims.release(db, others.claim)
    again = choosing.claim(db, project, "Ana", skipped=True)
    assert again.draft == draft
    submit(db, again)
    assert claims.claim_next(db, project, "Ana") == "finished"


@pytest.mark.parametrize("changed", [False, True])
def test_a_reviewers_skipped_draft_lasts_until_the_text_changes(db, changed):
    project = make_project(db, 1)
    finished = post_edit(db, project, post_edit="First.")
    draft = VisitDraft(post_edit="First, better.", seconds=7.0)
    claims.skip(db, choosing.claim(db, project, "Rita", "reviewer").claim, "Later", draft)
    if changed:
        submit(db, finished, post_edit="Second.")
    again = choosing.claim(db, project, "Rita", "reviewer", skipped=True)
    assert again.draft == (None if changed else draft)


def test_an_old_draft_does_not_overwrite_the_finished_text(db):
    project = make_project(db, 1)
    claim = post_edit(db, project, post_edit="Finished.", previous=None)
    assert claims.renew(db, claim.claim).post_edit == "Finished."
    with pytest.raises(ConflictError, match="newer version"):
        submit(db, claim, post_edit="Old draft", previous=None)
    assert exported(db, project)[0]["post_edit"] == "Finished."
    submit(db, claim, post_edit="Old draft", previous="Finished.")
    assert exported(db, project)[0]["post_edit"] == "Old draft"


def test_after_a_lapsed_lease_each_person_is_told_the_truth(db):
    project = make_project(db, 1)
    expire(db, late := claims.claim_next(db, project, "Ana"))
    second = claims.claim_next(db, project, "Ben")
    with pytest.raises(ConflictError) as lost:
        claims.renew(db, late.claim)
    assert lost.value.details == {"reason": "taken"}
    assert submit(db, late).delivered
    with pytest.raises(ConflictError) as lost:
        claims.renew(db, second.claim)
    assert lost.value.details == {"reason": "finished"}
    receipts = [submit(db, second, id="once") for _ in range(2)]
    assert receipts[0] == receipts[1]
    assert not receipts[0].delivered and "Ana" in receipts[0].notice


def test_ones_own_second_claim_is_nobody_else(db):
    project = make_project(db, 1)
    expire(db, old := claims.claim_next(db, project, "Ana"))
    claims.claim_next(db, project, "Ana")
    assert claims.renew(db, old.claim) == claims.Renewal()


def test_a_repeat_opens_with_the_finished_text_and_trains_nothing(db):
    pairs = [("Café zu.", "Cafe to."), ("Cafe\u0301 zu. ", "Cafe to. "), ("Café zu.", "Cafe to.")]
    project = make_project(db, pairs)
    first, second, third = ids(db, project)
    early = choose(db, project, third, "Ben")
    submit(db, choose(db, project, first), post_edit="Café closed.")
    repeat = choose(db, project, second)
    assert (early.suggestion, repeat.suggestion) == (None, "Café closed. ")
    assert claims.renew(db, early.claim).suggestion == "Café closed."
    assert submit(db, repeat, 2.0, post_edit=repeat.suggestion).repeats == 0
    submit(db, early)
    assert [label.segment for label in learned(db, project).training] == [first, third]
    assert [row["seconds"] for row in exported(db, project)] == [10, 2, 10]
    assert submit(db, choose(db, project, first), post_edit="Shop closed.").repeats == 1
