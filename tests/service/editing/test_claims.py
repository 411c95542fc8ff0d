from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from gpal.errors import ConflictError, NotFoundError
from gpal.service import Database, projects
from gpal.service.document import listing
from gpal.service.editing import choosing, claims
from gpal.service.editing.claims import MAX_OPEN_CLAIMS, claim_next
from tests.projects import expire, exported, make_project, make_record, post_edit, submit


def test_concurrent_claims_never_overlap(db):
    project = make_project(db, 90)

    def work(name):
        own, taken = Database(db.url), []  # as separate processes would
        while not isinstance(assignment := claim_next(own, project, name), str):
            taken.append(assignment.segment)
            submit(own, assignment)
        return taken

    with ThreadPoolExecutor(6) as pool:
        taken = [segment for each in pool.map(work, "ABCDEF") for segment in each]
    assert len(taken) == len(set(taken)) == 90


def test_the_same_request_gives_the_same_claim(db):
    project = make_project(db)
    first = claim_next(db, project, "Ana", "r1")
    assert claim_next(db, project, "Ana", "r1") == first
    assert claim_next(db, project, "Ana", "r2").segment != first.segment
    assert claim_next(db, project, "Ben", "r1").segment != first.segment


def test_at_the_limit_the_oldest_claim_comes_back(db):
    project = make_project(db)
    held = [claim_next(db, project, "Ana") for _ in range(MAX_OPEN_CLAIMS)]
    assert claim_next(db, project, "Ana") == held[0]
    submit(db, held[0])
    assert claim_next(db, project, "Ana") not in held


def test_reserved_is_not_finished_and_claims_expire(db):
    project = make_project(db, 1)
    absent = claim_next(db, project, "Ana")
    assert claim_next(db, project, "Ben") == "reserved"
    expire(db, absent)
    assert post_edit(db, project, "Ben").segment == absent.segment
    assert claim_next(db, project, "Ben") == "finished"


def test_renewing_keeps_a_claim_until_someone_else_has_it(db):
    project = make_project(db, 1)
    held = claim_next(db, project, "Ana")
    expire(db, held)
    claims.renew(db, held.claim)
    assert claim_next(db, project, "Ben") == "reserved"
    expire(db, held)
    claim_next(db, project, "Ben")
    with pytest.raises(ConflictError):
        claims.renew(db, held.claim)


def test_a_released_segment_is_free_for_anyone(db):
    project = make_project(db, 1)
    held = claim_next(db, project, "Ana")
    claims.release(db, held.claim)
    again = claim_next(db, project, "Ana")
    claims.release(db, held.claim)  # a retry must not free what the new claim holds
    assert again.segment == held.segment
    assert claim_next(db, project, "Ben") == "reserved"


def test_a_skipped_segment_goes_to_others_and_never_back(db):
    project = make_project(db, 2)
    skipped = claim_next(db, project, "Ana")
    claims.skip(db, skipped.claim, "Not my field")
    assert post_edit(db, project, "Ana").segment != skipped.segment
    assert claim_next(db, project, "Ana") == "skipped"
    assert claim_next(db, project, "Ben").segment == skipped.segment


def test_a_late_edit_is_kept_and_frees_the_next_holder(db):
    project = make_project(db, 1)
    late = claim_next(db, project, "Ana")
    expire(db, late)
    second = claim_next(db, project, "Ben")
    submit(db, late, post_edit="Ana's")
    with pytest.raises(ConflictError):
        claims.renew(db, second.claim)
    assert claim_next(db, project, "Cy") == "finished"
    submit(db, second, post_edit="Ben's")
    rows = [(row["post_edit"], row["delivered"]) for row in exported(db, project)]
    assert rows == [("Ana's", True), ("Ben's", False)]


def test_without_a_trainer_work_goes_on_and_says_how_it_was_picked(db):
    project = make_project(db, 200)
    for _ in range(40):
        post_edit(db, project)
    picked = Counter(row["picked_by"] for row in exported(db, project, labelled=True))
    assert picked == {"evaluation": 10, "random": 10, "fallback": 20}


def test_context_stays_within_the_document(db):
    records = [make_record(str(n), f"s{n}", f"t{n}", "a" if n < 4 else "b") for n in range(6)]
    project = make_project(db, records)
    context = {a.source: (a.before, a.after) for a in (post_edit(db, project) for _ in range(6))}
    assert context["s0"] == ([], ["s1", "s2"])
    assert context["s3"] == (["s1", "s2"], [])
    assert context["s4"] == ([], ["s5"])


def translations(assignment):
    sides = assignment.translations_before, assignment.translations_after
    return [[each.post_edit for each in side] for side in sides]


def test_in_reading_order_a_claim_has_the_translations_that_the_document_view_shows(db):
    project = make_project(db, 6)

    def take(name, number, role="translator"):
        first = listing.list_segments(db, project, name, role, listing.Search()).segments[0]
        return choosing.claim(db, project, name, role, segment=first.segment + number - 1)

    submit(db, take("Ben", 1), post_edit="Ben's")
    submit(db, review := take("Rui", 1, "reviewer"), post_edit="Corrected")
    submit(db, take("Ana", 2), post_edit="Ana's")
    assert translations(review) == [[], [None, None]]
    assert translations(take("Ana", 3)) == [[], []], "no help that early sentences lacked"

    projects.set_strategy(db, project, "document-order")
    submit(db, take("Ben", 4), post_edit="Open")
    projects.set_overlap(db, project, 1.0)
    post_edit(db, project, "Ben", post_edit="Waits for a second person")
    listed = listing.list_segments(db, project, "Ana", "translator", listing.Search()).segments
    texts = [each.post_edit for each in listed]
    assert translations(take("Ana", 3)) == [texts[:2], texts[3:5]]
    assert texts[:5] == ["Corrected", "Ana's", None, "Open", None]


def test_an_unknown_claim_is_not_found(db):
    with pytest.raises(NotFoundError):
        claims.renew(db, "nothing")


def test_asking_again_never_gives_a_segment_that_someone_else_holds(db):
    project = make_project(db, 2)
    first = claim_next(db, project, "Ana", "r1")
    expire(db, first)
    assert claim_next(db, project, "Ana", "r1") == first
    expire(db, first)
    assert claim_next(db, project, "Ben").segment == first.segment
    second = claim_next(db, project, "Ana", "r1")
    assert second.segment != first.segment
    assert claim_next(db, project, "Ana", "r1") == second


def test_leases_do_not_run_out_during_an_outage(db):
    project = make_project(db, 1)
    expire(db, claim_next(db, project, "Ana"))
    claims.extend_all(db)
    assert claim_next(db, project, "Ben") == "reserved"
