"""Documents in a project, from import to export. The text is model-written."""

from io import BytesIO

import docx
import polib
import pytest

from gpal import formats
from gpal.errors import InputError, UnconfirmedError
from gpal.service import exporting, projects
from gpal.service.editing import claims
from gpal.service.importing.job import ImportRequest, import_request
from gpal.service.jobs import Upload
from tests.formats.documents.office_files import paragraph, parts_of, run, slides, with_body
from tests.projects import exported, submit


def letter(*paragraphs):
    return with_body("".join(map(paragraph, paragraphs)))


def add(db, name, data, **options):
    options = {"source_lang": "en", "target_lang": "de"} | options
    return import_request(db, ImportRequest(project="Job", files=[Upload(name, data)], **options))


def finish(db):
    project = projects.get_project(db, "Job")
    while not isinstance(assignment := claims.claim_next(db, project, "Ana"), str):
        assert assignment.mt == ""
        submit(db, assignment, post_edit=assignment.source.upper())


def export(db, extension=".docx", **options):
    return exporting.export(db, projects.get_project(db, "Job"), extension, **options)


def texts(data):
    return [each.text for each in docx.Document(BytesIO(data)).paragraphs]


@pytest.mark.parametrize(("name", "version_of"), [("a.docx", None), ("v2.docx", "a.docx")])
def test_a_revised_document_keeps_finished_work_and_is_the_one_delivered(db, name, version_of):
    def with_look(look):
        return run("Pay ") + run("now", look) + run(".")

    done = add(db, "a.docx", letter("We sail. It rains.", with_look("<w:b/>")))
    assert (done.imported, done.without_mt) == (3, 3)
    finish(db)
    revised = letter("A new start.", with_look("<w:i/>"), "It snows. We sail.")
    (changes,) = add(db, name, revised, version_of=version_of).changes
    assert (changes.file, changes.new, changes.kept, changes.removed) == ("a.docx", 2, 2, 1)
    result = export(db)
    assert texts(result.data) == ["A new start.", "PAY NOW.", "It snows. WE SAIL."]
    assert docx.Document(BytesIO(result.data)).paragraphs[1].runs[1].italic
    assert (result.segments, result.unfinished) == (4, 2)
    assert add(db, name, revised, version_of=version_of).imported == 0
    assert export(db).data == result.data


def test_another_document_of_the_same_name_replaces_nothing_unasked(db):
    add(db, "a.docx", letter("We sail. It rains. Stay in."))
    with pytest.raises(UnconfirmedError):
        add(db, "a.docx", letter("We sail."))
    assert add(db, "a.docx", letter("Quite another.")).changes[0].file == "a (2).docx"
    assert texts(export(db, file="a.docx").data) == ["We sail. It rains. Stay in."]
    with pytest.raises(InputError, match="of its own type"):
        add(db, "a.pptx", slides(), version_of="a.docx")


def test_several_documents_and_the_other_exports(db):
    add(db, "a.docx", letter(run("Pay ") + run("now", "<w:b/>")))
    add(db, "b.docx", letter("We sail."))
    finish(db)
    with pytest.raises(InputError, match=r"Name the file.*a\.docx, b\.docx"):
        export(db)
    delivered = parts_of(export(db, ".zip").data)
    assert {n: texts(d) for n, d in delivered.items()} == {
        "a.docx": ["PAY NOW"],
        "b.docx": ["WE SAIL."],
    }
    expected = [("Pay ⟦1⟧now⟦/1⟧", "PAY ⟦1⟧NOW⟦/1⟧"), ("We sail.", "WE SAIL.")]
    for extension in (".xlf", ".tmx"):
        records = formats.read_file(f"all{extension}", export(db, extension).data).records
        assert [(each.source, each.mt) for each in records] == expected
    rows = exported(db, projects.get_project(db, "Job"))
    assert [(row["source"], row["post_edit"]) for row in rows] == expected


def test_a_catalogue_that_was_imported_with_its_translations_keeps_them(db):
    catalogue = b'msgid "Open"\nmsgstr "Auf"\n\nmsgid "Shut"\nmsgstr ""\n'
    assert add(db, "a.po", catalogue).imported == 1
    assert add(db, "a.po", catalogue, include_approved=True).imported == 1
    revised = b'msgid "Dry"\nmsgstr ""\n\n' + catalogue
    for name, data, new in (("a.po", catalogue, 0), ("b.po", revised, 1)):
        (changes,) = add(db, name, data, version_of="a.po").changes
        assert (changes.new, changes.kept, changes.removed) == (new, 2, 0)


def _catalogue(*contexts):
    return "".join(f'msgctxt "{each}"\nmsgid "Open"\nmsgstr ""\n\n' for each in contexts).encode()


@pytest.mark.parametrize(
    ("kind", "old", "new", "expected"),
    [
        (".po", _catalogue("a", "b"), _catalogue("new", "b", "a"), ["", "2", "1"]),
        (
            ".txt",
            b"Door\nOpen\nShop\nOpen\n",
            b"Bank\nOpen\nDoor\nOpen\nShop\nOpen\n",
            ["Bank", "Open", "1", "2", "3", "4"],
        ),
    ],
)
def test_a_revision_leaves_each_translation_of_one_source_in_its_own_context(
    db, kind, old, new, expected
):
    add(db, f"a{kind}", old)
    project = projects.get_project(db, "Job")
    while not isinstance(assignment := claims.claim_next(db, project, "Ana"), str):
        submit(db, assignment, post_edit=str(assignment.number))
    add(db, f"v2{kind}", new, version_of=f"a{kind}")
    text = export(db, kind).data.decode()
    assert ([e.msgstr for e in polib.pofile(text)] if kind == ".po" else text.split()) == expected
