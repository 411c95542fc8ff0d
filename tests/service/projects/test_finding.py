from unicodedata import normalize

import pytest

from gpal import formats
from gpal.errors import InputError
from gpal.service import importing, people, projects
from gpal.service.editing.desk import editor_state
from gpal.service.projects import lifecycle
from tests.projects import exported, make_project, make_record, post_edit

SPELLINGS = ["Zoë Groß", "ZOË  GROSS", normalize("NFD", "zoë groß"), "Zoë\u00a0Groß\u200b"]


def test_a_name_is_one_person_in_imports_invitations_and_claims(db):
    timed = [
        make_record(str(n), f"uno {n}", f"one {n}", seconds=5, translator=name)
        for n, name in enumerate(SPELLINGS)
    ]
    project = make_project(db, [*timed, ("dos", "two"), ("tres", "three")])
    people.invite(db, SPELLINGS[1], project)
    post_edit(db, project, SPELLINGS[2])
    post_edit(db, project, "Zoe Gross")
    names = [row["translator"] for row in exported(db, project, labelled=True)]
    assert sorted(names) == ["Zoe Gross", *["Zoë Groß"] * 5]
    assert [link.name for link in people.list_links(db, project)] == ["Zoë Groß"]
    assert editor_state(db, project, SPELLINGS[3]).done == 5


def test_an_invisible_name_is_no_name(db):
    with pytest.raises(InputError, match="Give the translator a name"):
        people.invite(db, "\u200b ", make_project(db, 1))


def test_a_project_is_found_in_any_case_or_form_but_its_spaces_count(db):
    project = projects.create(db, "Été 1 2", None, None)
    assert projects.get_project(db, normalize("NFD", "ÉTÉ  1 2")).id == project.id
    with pytest.raises(InputError, match="already a project “Été 1 2”"):
        projects.create(db, "été １ 2", None, None)
    assert projects.create(db, "Été 12", None, None).id != project.id


def test_a_renamed_project_frees_its_name_and_keeps_its_address(db):
    old = projects.create(db, "manual", None, None)
    lifecycle.rename(db, old, "Manual, 2025")
    new = projects.create(db, "manual", None, None)
    assert new.slug == "manual-2"
    found = [projects.get_project(db, name).id for name in ("manual", "manual-2", "Manual, 2025")]
    assert found == [old.id, new.id, old.id]
    lifecycle.rename(db, new, "Spare")
    lifecycle.rename(db, new, "manual")
    with pytest.raises(InputError, match="already a project"):
        lifecycle.rename(db, old, "MANUAL")


def test_an_import_makes_a_new_project_of_a_name_that_is_only_a_slug(db):
    lifecycle.rename(db, projects.create(db, "manual", "en", "fr"), "Manual, 2025")
    file = formats.read_file("a.csv", b"source,mt\nuno,one\n")
    new = importing.import_file(db, "manual", file, new=True).project
    assert (new.slug, new.name, new.target_lang) == ("manual-2", "manual", None)
    with pytest.raises(InputError, match="already a project “manual”"):
        importing.import_file(db, "Manual", file, new=True)
