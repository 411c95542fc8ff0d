"""A file that is assigned goes to its translator alone, and never stays with one who has left."""

from contextlib import nullcontext

import pytest

from gpal.errors import ChangedError, ConflictError, InputError, NotFoundError
from gpal.formats import ParsedFile
from gpal.service import importing, people, projects
from gpal.service.document import listing
from gpal.service.editing import choosing, claims
from gpal.service.people import merging
from gpal.service.people.assigning import assign, candidates
from gpal.service.projects import lifecycle
from tests.projects import make_project, make_rating_project, make_record, post_edit, submit

OWN = [f"Own sentence {n}." for n in range(6)]


def own_file(sources=OWN):
    return ParsedFile("own.tsv", [make_record(each, each, "Satz.") for each in sources])


@pytest.fixture
def project(db):
    project = make_project(db, 8)
    importing.import_file(db, project.slug, own_file())
    for name in ("Ana", "Bo"):
        people.invite(db, name, project)
    assign(db, project, "own.tsv", "ana")
    return project


def work(db, project, name):
    """Return the sources that the person is given until there are none, and why there are none."""
    sources = []
    while not isinstance(given := claims.claim_next(db, project, name), str):
        submit(db, given)
        sources.append(given.source)
    return sources, given


def owners(db, project):
    return [file.assigned_to for file in importing.list_imports(db, project)]


@pytest.mark.parametrize("strategy", ["uncertainty", "random", "document-order"])
def test_it_goes_to_its_translator_first_and_in_order(db, project, strategy):
    projects.set_strategy(db, project, strategy)
    assert post_edit(db, project, "Ana").source == OWN[0]
    others, why = work(db, project, "Bo")
    assert (len(others), set(others) & set(OWN), why) == (8, set(), "reserved")
    assert work(db, project, "Ana") == (OWN[1:], "finished")


def test_its_translator_sees_what_they_wrote_before_the_open_sentence(db, project):
    written = []
    for n in range(len(OWN)):
        given = post_edit(db, project, "Ana", post_edit=f"Satz {n}.")
        assert [near.post_edit for near in given.translations_before] == written[-2:]
        written.append(f"Satz {n}.")


def test_its_translator_then_joins_the_others(db, project):
    sources, _ = work(db, project, "Ana")
    assert (sources[:6], len(sources)) == (OWN, 14)


@pytest.mark.parametrize(
    ("name", "role", "opens"),
    [
        ("Ana", "translator", ["edit"] * 6),
        ("Bo", "translator", ["edit", *[None] * 5]),
        ("Max", "manager", ["edit"] * 6),
    ],
)
def test_the_document_view_offers_only_what_can_be_claimed(db, project, name, role, opens):
    claims.skip(db, claims.claim_next(db, project, "Ana").claim)
    rows = listing.list_segments(db, project, name, role, listing.Search(offset=8)).segments
    assert [row.opens for row in rows] == opens
    for row in rows:
        with nullcontext() if row.opens else pytest.raises(ConflictError, match="assigned"):
            choosing.claim(db, project, name, role, segment=row.segment)


def test_others_get_only_what_its_translator_skips(db, project):
    first = claims.claim_next(db, project, "Ana")
    claims.release(db, first.claim)
    with pytest.raises(ConflictError, match="assigned to Ana"):
        choosing.claim(db, project, "Bo", segment=first.segment)
    claims.release(db, choosing.claim(db, project, "Mo", "manager", segment=first.segment).claim)
    claims.skip(db, claims.claim_next(db, project, "Ana").claim)
    assert post_edit(db, project, "Ana").source == OWN[1]
    assert set(work(db, project, "Bo")[0]) & set(OWN) == {OWN[0]}


def test_an_open_claim_stays_and_an_old_skip_does_not_come_back(db, project):
    skipped, held = (claims.claim_next(db, project, "Ana") for _ in range(2))
    claims.skip(db, skipped.claim)
    assign(db, project, "own.tsv", "Bo")
    submit(db, held)
    assert choosing.claim(db, project, "Ana", skipped=True) == "finished"
    assert work(db, project, "Bo")[0][:5] == [OWN[0], *OWN[2:]]


def test_it_is_freed_with_its_translators_last_link(db, project):
    people.invite(db, "Ana", project)
    for link, left in zip(people.links_of(db, project, "Ana"), ("Ana", None), strict=True):
        people.revoke(db, link.id)
        assert owners(db, project) == [None, left]
    assert candidates(db, project) == ["Bo"]
    assert len(work(db, project, "Bo")[0]) == 14


def test_it_follows_a_merge_and_a_new_version(db, project):
    merging.merge(db, project, "Ana", "Bo")
    importing.import_file(db, project.slug, own_file(["New.", *OWN]))
    assert owners(db, project) == [None, "Bo"]
    assert post_edit(db, project, "Bo").source == "New."
    lifecycle.delete(db, project, project.name)
    assert projects.list_projects(db) == []


def test_refusals_change_nothing(db, project):
    people.invite(db, "Rita", project, "reviewer")
    for name in ("Rita", "Nobody"):
        with pytest.raises(InputError, match="no translator's link"):
            assign(db, project, "own.tsv", name)
    with pytest.raises(NotFoundError, match=r"It has: job\.tsv, own\.tsv"):
        assign(db, project, "other.tsv", "Bo")
    with pytest.raises(ChangedError):
        assign(db, project, "own.tsv", "Bo", seen="")
    with pytest.raises(InputError, match="post-editing"):
        assign(db, make_rating_project(db, 3), "texts.tsv", None)
    assert owners(db, project) == [None, "Ana"]
    assert assign(db, project, "own.tsv", None, seen="Ana") == "own.tsv is open to everyone."
