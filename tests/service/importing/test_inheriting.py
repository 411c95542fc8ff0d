import pytest

from gpal.errors import InputError, NotFoundError
from gpal.glossary import GlossaryEntry
from gpal.service import projects
from gpal.service.files.request import FileRequest
from gpal.service.importing import inheriting
from gpal.service.jobs import Upload
from gpal.service.pricing.terms import terms_of
from gpal.service.projects import lifecycle
from gpal.service.references import glossary, memories
from gpal.store.references import memory
from gpal.store.schema import Project
from tests.projects import make_project, make_record, post_edit


@pytest.fixture
def old(db):
    pairs = [("Open it.", "Öffne es."), ("Shut it.", "Schließe es.")]
    old = make_project(db, pairs, "Old", source_lang="en", target_lang="de")
    projects.set_strategy(db, old, "document-order")
    post_edit(db, old, post_edit="Mach es auf.")
    glossary.add_term(db, old, GlossaryEntry("valve", "Klappe", True, "Never"))
    file = Upload("client.csv", b"source,target\nDry it.,Trockne es.\n")
    memories.import_memories(db, old, FileRequest(files=[file]))
    with db.write() as tx:
        tx.get(Project, old.id).terms = {"currency": "JPY", "deadline": "2030-01-31"}
    return old


def taken(db, project):
    with db.read() as tx:
        entries = {
            each.name: [tuple(row[1:]) for rows in memory.entries(tx, each.id) for row in rows]
            for each in memory.memories(tx, project.id)
        }
    terms = [(t.source, t.target, t.forbidden, t.note) for t in glossary.list_terms(db, project)]
    pricing = terms_of(projects.get_project(db, project.slug))
    return entries, terms, (pricing.currency, pricing.deadline)


def test_a_new_project_has_copies_that_outlive_the_other(db, old):
    new = make_project(db, 2, like="Old")
    lifecycle.delete(db, old, "Old")
    assert projects.languages_of(new) == ("en", "de")
    assert taken(db, new) == (
        {
            "client.csv": [("Dry it.", "Trockne es.")],
            "Finished in Old": [("Open it.", "Mach es auf.")],
        },
        [("valve", "Klappe", True, "Never")],
        ("JPY", None),
    )


def test_past_work_stays_behind(db, old):
    past = make_record("1", "Another client's.", "Fremd.", seconds=5.0, post_edit="Geheim.")
    make_project(db, [past], "Old", "past.tsv", history=True)
    entries, *_ = taken(db, make_project(db, 2, like="Old"))
    assert entries["Finished in Old"] == [("Open it.", "Mach es auf.")]


def test_work_joins_the_memory_of_an_earlier_project_of_its_name(db, old):
    second = make_project(db, [("Turn it.", "Dreh es.")], like="Old")
    post_edit(db, second)
    lifecycle.delete(db, old, "Old")
    lifecycle.rename(db, second, "Old")
    entries, *_ = taken(db, make_project(db, 2, like="Old"))
    assert entries["Finished in Old"] == [("Open it.", "Mach es auf."), ("Turn it.", "Dreh es.")]


def test_in_other_languages_it_takes_only_the_pricing_terms(db, old):
    assert taken(db, make_project(db, 2, like="Old", target_lang="fr")) == ({}, [], ("JPY", None))


def test_a_refusal_leaves_no_project(db, old, monkeypatch):
    with pytest.raises(NotFoundError):
        make_project(db, 2, like="Gone")
    with pytest.raises(InputError, match="only a new project"):
        make_project(db, 2, "Old", like="Old")
    monkeypatch.setattr(inheriting, "MOST_ENTRIES", 1)
    with pytest.raises(InputError, match="have 2 entries"):
        make_project(db, 2, like="Old")
    assert [each.name for each in projects.list_projects(db)] == ["Old"]
