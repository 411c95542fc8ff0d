"""A project's warnings, dismissals, switches and glossary."""

import pytest

from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.glossary import GlossaryEntry
from gpal.service.checks import reports, segment, switches
from gpal.service.editing import choosing
from gpal.service.projects import lifecycle
from gpal.service.references import glossary
from tests.projects import make_project, submit

PAIRS = [("Pay 250", "Zahle 205"), *[("The lid", "Der Deckel")] * 3, ("Open 30", "Öffne 31")]


@pytest.fixture
def project(db):
    """Ana has accepted the MT of all but the last segment."""
    project = make_project(db, PAIRS, source_lang="en", target_lang="de")
    for number in range(1, 5):
        write(db, project, number)
    return project


def write(db, project, number, text=None, name="Ana", role="translator"):
    claim = choosing.claim(db, project, name, role, None, segment=number)
    submit(db, claim, post_edit=text or claim.mt)


def listed(db, project, **options):
    return [(w.number, w.check) for w in reports.check_project(db, project, **options).warnings]


def test_the_delivered_texts_are_checked_as_the_editor_checks_them(db, project):
    assert listed(db, project) == [(1, "numbers")]
    typed = segment.check_text(db, project, 3, "Die Kappe")
    write(db, project, 3, "Die Kappe")
    write(db, project, 1, "Zahle 250", "Rita", "reviewer")
    (warning,) = reports.check_project(db, project).warnings
    assert [(w.key, w.message) for w in typed] == [(warning.key, warning.message)]
    assert (warning.number, "“Der Deckel”" in warning.message) == (3, True)
    for number in (2, 4):
        write(db, project, number, "Die Kappe")
    assert listed(db, project) == []


def test_a_dismissal_holds_for_one_segment_and_can_be_repeated_and_undone(db, project):
    glossary.add_term(db, project, GlossaryEntry("lid", "Kappe"))
    key = segment.check_text(db, project, 2, "Der Deckel")[0].key
    for _ in range(2):
        segment.set_dismissed(db, project, 2, key, True, "Ana")
    assert listed(db, project, check="glossary") == [(3, "glossary"), (4, "glossary")]
    assert listed(db, project, dismissed=True) == [(2, "glossary")]
    assert segment.check_text(db, project, 2, "Ein Deckel")[0].dismissed
    segment.set_dismissed(db, project, 2, key, False)
    report = reports.check_project(db, project, offset=1, limit=2)
    assert (report.checked, report.total, report.counts) == (4, 4, {"numbers": 1, "glossary": 3})
    assert [warning.number for warning in report.warnings] == [2, 3]


def test_a_dismissal_needs_a_key_and_a_segment_of_ones_own(db, project):
    key = reports.check_project(db, project).warnings[0].key
    with pytest.raises(InputError):
        segment.set_dismissed(db, project, 1, "numbers:all", True)
    with pytest.raises(ConflictError):
        segment.set_dismissed(db, project, 5, key, True, "Ana")
    with pytest.raises(NotFoundError):
        segment.set_dismissed(db, make_project(db, 1), 1, key, True)


def test_a_check_that_is_switched_off_says_nothing(db, project):
    assert listed(db, project)
    states = switches.switch(db, project, {"numbers": False, "tags": True})
    assert [name for name, on in states.items() if not on] == ["numbers"]
    assert listed(db, project) == segment.check_text(db, project, 1, "Zahle 205") == []
    with pytest.raises(InputError, match="no check “spelling”"):
        switches.switch(db, project, {"spelling": True})


def test_a_glossary_is_added_to_replaced_and_cleared(db, project):
    def load(rows, **options):
        file = "terms.csv", f"en,de,forbidden\n{rows}".encode()
        change = glossary.import_glossary(db, project, [file], **options)
        return change.added, change.changed, change.removed, change.total

    assert load("lid,Deckel,\npot,Topf,") == (2, 0, 0, 2)
    before = glossary.list_terms(db, project)
    assert load("lid,Deckel,") == (0, 0, 0, 2)
    assert glossary.list_terms(db, project) == before
    assert listed(db, project, check="glossary") == []
    assert load("lid,Deckel,yes") == (0, 1, 0, 2)
    assert len(listed(db, project, check="glossary")) == 3
    with pytest.raises(InputError):
        load(f"{'long ' * 50},lang,", replace=True)
    assert load("lid,Kappe,\npay,zahlen,", replace=True) == (2, 0, 2, 2)
    (marked,) = segment.terms_in(db, project, 2)
    assert (marked.start, marked.end, marked.translations[0].target) == (4, 7, "Kappe")
    ids = [term.id for term in glossary.list_terms(db, project, "KAPPE")]
    assert glossary.remove_terms(db, make_project(db, 1), ids).removed == 0
    assert glossary.remove_terms(db, project, ids).total == 1
    assert glossary.remove_terms(db, project, None).total == 0


def test_an_archived_project_is_checked_but_not_changed(db, project):
    lifecycle.set_archived(db, project, True)
    (warning,) = reports.check_project(db, project).warnings
    for change in (
        lambda: segment.set_dismissed(db, project, 1, warning.key, True),
        lambda: switches.switch(db, project, {"numbers": False}),
        lambda: glossary.add_term(db, project, GlossaryEntry("lid", "Deckel")),
        lambda: glossary.remove_terms(db, project, None),
    ):
        with pytest.raises(ConflictError, match="archived"):
            change()


def test_a_file_without_notes_erases_none(db, project):
    noted = "a.csv", b"en,de,note\nlid,Deckel,Of a pot"
    bare = "b.csv", b"en,de\nlid,Deckel"

    def note_after(*files, **options):
        glossary.import_glossary(db, project, files, **options)
        (term,) = glossary.list_terms(db, project)
        return term.note

    assert note_after(noted, bare) == note_after(bare) == "Of a pot"
    assert note_after(bare, replace=True) == ""
    assert note_after(noted) == "Of a pot"
    glossary.add_term(db, project, GlossaryEntry("lid", "Deckel", False, ""))
    assert note_after(bare) == ""
