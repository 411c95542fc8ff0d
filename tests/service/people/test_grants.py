"""One link for several projects."""

import pytest

from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.service import people, projects
from gpal.service.editing import choosing, claims
from gpal.service.people import grants, merging
from gpal.service.projects import lifecycle
from tests.projects import make_project, post_edit


@pytest.fixture
def jobs(db):
    return [projects.create(db, name, None, None) for name in "ABC"]


def opens(db, *invitations):
    """The role in each project, by its name."""
    visitor = people.identify(db, [each.token for each in invitations])
    links = {each.name: visitor.link_in(each.id) for each in projects.list_projects(db)}
    return {name: link.role for name, link in links.items() if link}


def row(db, invitation, project):
    return people.identify(db, [invitation.token]).link_in(project.id).id


def test_a_name_alone_opens_nothing(db, jobs):
    a, b, c = jobs
    first, second = people.invite(db, "Ana", a), people.invite(db, "ANA", b)
    assert (opens(db, first), opens(db, second)) == ({"A": "translator"}, {"B": "translator"})
    assert [[x.project.name for x in each] for each in grants.namesakes(db, c, "ana")] == [
        ["B"],
        ["A"],
    ]
    third = people.invite(db, "Ana", c, "reviewer", same_as=a)
    assert opens(db, first) == opens(db, third) == {"A": "translator", "C": "reviewer"}
    assert opens(db, second) == {"B": "translator"}


def test_a_link_is_revoked_in_one_project_or_in_all(db, jobs):
    a, b, c = jobs
    link = people.invite(db, "Ana", a)
    for project in (b, b, c):
        grants.add_project(db, row(db, link, a), project, "Ana", "reviewer")
    assert len(people.list_links(db, b)) == 1
    people.revoke(db, row(db, link, a))
    assert opens(db, link) == {"B": "reviewer", "C": "reviewer"}
    people.invite(db, "Ana", a)
    assert "A" not in opens(db, link)
    last = row(db, link, b)
    second = people.invite(db, "Ana", c, same_as=b)
    people.revoke(db, last, everywhere=True)
    assert opens(db, link) == opens(db, second) == {}
    with pytest.raises(NotFoundError, match="revoked"):
        grants.add_project(db, last, a, "Ana", "translator")
    with pytest.raises(NotFoundError, match="Nobody called “Ana” has a link to “B”"):
        people.invite(db, "Ana", a, same_as=b)


def test_a_link_outlives_its_first_project_and_does_not_open_its_successor(db, jobs):
    a, b, c = jobs
    link = people.invite(db, "Ana", a)
    lifecycle.set_archived(db, a, True)
    grants.add_project(db, row(db, link, a), b, "Ana", "translator")
    lifecycle.set_archived(db, c, True)
    with pytest.raises(ConflictError, match="archived"):
        grants.add_project(db, row(db, link, a), c, "Ana", "translator")
    lifecycle.delete(db, a, "A")
    people.invite(db, "Ana", projects.create(db, "A", None, None))
    assert opens(db, link) == {"B": "translator"}


def test_a_merge_widens_no_link(db, jobs):
    a, b, _ = jobs
    ana, silva = people.invite(db, "Ana", a), people.invite(db, "Silva", a)
    grants.add_project(db, row(db, silva, a), b, "Silva", "translator")
    merging.merge(db, a, "Silva", "Ana")
    assert (list(opens(db, ana)), list(opens(db, silva))) == (["A"], ["A", "B"])


@pytest.mark.parametrize("start", range(3))
def test_revoking_everywhere_follows_merges_through_other_projects(db, jobs, start):
    a, b, c = jobs
    links = [
        people.invite(db, name, job)
        for name, job in zip(("Ana", "Silva", "A. S."), jobs, strict=True)
    ]
    grants.add_project(db, row(db, links[0], a), b, "Ana", "translator")
    grants.add_project(db, row(db, links[1], b), c, "Silva", "reviewer")
    merging.merge(db, b, "Silva", "Ana")
    merging.merge(db, c, "Silva", "A. S.")
    namesake, ben = people.invite(db, "Ana", c), people.invite(db, "Ben", b)
    people.revoke(db, row(db, links[start], jobs[start]), everywhere=True)
    assert [opens(db, link) for link in links] == [{}] * 3
    assert (list(opens(db, namesake)), list(opens(db, ben))) == (["C"], ["B"])


def test_revoking_everywhere_spares_a_namesake_whose_project_was_added_by_mistake(db, jobs):
    a, b, _ = jobs
    ana, namesake = people.invite(db, "Ana", a), people.invite(db, "Ana", b)
    grants.add_project(db, row(db, ana, a), b, "Ana", "translator")
    people.revoke(db, row(db, ana, b))
    people.revoke(db, row(db, ana, a), everywhere=True)
    assert (opens(db, ana), opens(db, namesake)) == ({}, {"B": "translator"})


@pytest.mark.parametrize("strategy", ["document-order", "uncertainty"])
@pytest.mark.parametrize("role", ["translator", "manager"])
def test_a_revoked_person_holds_nothing_back(db, strategy, role):
    project = make_project(db, 6)
    projects.set_strategy(db, project, strategy)
    link = people.invite(db, "Ana", project, role)
    held = [claims.claim_next(db, project, "Ana") for _ in range(3)]
    claims.skip(db, held[0].claim)
    people.revoke(db, row(db, link, project))
    numbers = [post_edit(db, project, "Ben").number for _ in range(6)]
    assert (numbers if strategy == "document-order" else sorted(numbers)) == [1, 2, 3, 4, 5, 6]


def test_revoking_everywhere_frees_overlaps_reviews_and_archived_projects(db):
    a, b = make_project(db, 1), make_project(db, 1)
    projects.set_overlap(db, a, 1.0)
    for project in (a, b):
        post_edit(db, project, "Ben")
    link = people.invite(db, "Ana", a)
    grants.add_project(db, row(db, link, a), b, "Ana", "reviewer")
    held = [choosing.claim(db, a, "Ana"), choosing.claim(db, b, "Ana", "reviewer")]
    lifecycle.set_archived(db, b, True)
    people.revoke(db, row(db, link, a), everywhere=True)
    lifecycle.set_archived(db, b, False)
    taken = [choosing.claim(db, a, "Caz"), choosing.claim(db, b, "Caz", "reviewer")]
    assert [each.segment for each in taken] == [each.segment for each in held]


def test_a_claim_lasts_while_its_holder_has_a_link_for_that_work(db):
    project = make_project(db, 2)
    first, second = people.invite(db, "Ana", project), people.invite(db, "ANA", project)
    people.invite(db, "Ana", project, "reviewer")
    held, _ = (claims.claim_next(db, project, name) for name in ("Ana", "Ben"))
    people.revoke(db, row(db, first, project))
    assert claims.claim_next(db, project, "Caz") == "reserved"
    people.revoke(db, row(db, second, project))
    assert claims.claim_next(db, project, "Caz").segment == held.segment
    assert claims.claim_next(db, project, "Caz") == "reserved"


def test_a_replacement_opens_what_the_lost_link_did(db, jobs):
    a, b, c = jobs
    lost = people.invite(db, "Ana", a)
    for project in (b, c):
        grants.add_project(db, row(db, lost, a), project, "Ana", "reviewer")
    people.revoke(db, row(db, lost, c))
    new = people.replace_link(db, row(db, lost, b))
    assert (opens(db, lost), opens(db, new)) == ({}, {"A": "translator", "B": "reviewer"})


def test_no_link_becomes_a_managers(db, jobs):
    a, b, _ = jobs
    link = people.invite(db, "Ana", a)
    with pytest.raises(InputError):
        grants.add_project(db, row(db, link, a), b, "Ana", "manager")
    with pytest.raises(InputError):
        people.invite(db, "Ana", b, "manager", same_as=a)
    assert opens(db, link) == {"A": "translator"}


def test_the_next_person_at_a_browser_gets_none_of_the_last_ones_projects(db, jobs):
    a, b, _ = jobs
    old, ben = people.invite(db, "Ana", a, "reviewer"), people.invite(db, "Ben", a)
    ana = people.invite(db, "Ana", a)
    grants.add_project(db, row(db, ana, a), b, "Ana", "translator")
    browser = people.identify(db, [ana.token])
    assert people.tokens_after_sign_in(db, browser, ben.token) == [ben.token]
    assert people.tokens_after_sign_in(db, browser, old.token) == [ana.token, old.token]
    assert opens(db, ana, old) == {"A": "reviewer", "B": "translator"}
