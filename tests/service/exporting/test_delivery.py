from io import BytesIO
from zipfile import ZipFile

import pytest

from gpal import formats
from gpal.errors import InputError
from gpal.service import exporting, importing, projects
from gpal.service.checks import reports, segment, switches
from gpal.service.editing import claims
from gpal.service.exporting import delivery
from tests.formats.cat.samples import target_of, tmx, unit, xliff
from tests.projects import exported, make_project, post_edit, submit, tagged_xliff


def project_of(db, files):
    parsed = [formats.read_file(name, data) for name, data in files.items()]
    return importing.import_file(db, "Job", *parsed).project


def targets(name, data):
    return [target_of(record) for record in formats.read_file(name, data).records]


def test_an_untouched_project_gives_its_file_back(db):
    original = tagged_xliff(3)
    result = exporting.export(db, project_of(db, {"a.sdlxliff": original}), ".XLF")
    assert (result.data, result.segments, result.unfinished) == (original, 3, 3)


@pytest.mark.parametrize(
    ("name", "segments", "labelled"),
    [
        ("phrase.mxliff", 87, 68),
        ("pet-result.per", 50, 50),
        ("tmx-inline.tmx", 7, 0),
        ("trados-mt.sdlxliff", 44, 0),
    ],
)
def test_a_real_file_survives_the_whole_path(db, shared_data, name, segments, labelled):
    original = (shared_data / "formats" / name).read_bytes()
    result = importing.import_file(db, "Job", formats.read_file(name, original))
    assert (result.imported, result.labelled) == (segments, labelled)
    extension = "." + name.rpartition(".")[2]
    assert exporting.export(db, result.project, extension).data == original
    while not isinstance(work := claims.claim_next(db, result.project, "Ana"), str):
        submit(db, work, post_edit=f"<&> {work.mt or work.source}")
    delivered = exporting.export(db, result.project, extension)
    assert targets(name, delivered.data) == [
        row["post_edit"] for row in exported(db, result.project)
    ]
    assert delivered.unfinished == 0


def test_each_of_several_files_gets_its_own_post_edits(db):
    project = project_of(db, {"a.xlf": tagged_xliff(1), "b.xlf": tagged_xliff(1)})
    projects.set_strategy(db, project, "document-order")
    work = post_edit(db, project, post_edit="⟦1⟧Erst⟦/1⟧⟦2/⟧")
    assert work.tags["⟦1⟧"] == "<b>"
    with pytest.raises(InputError, match=r"a\.xlf, b\.xlf"):
        exporting.export(db, project, ".xlf")
    archive = ZipFile(BytesIO(exporting.export(db, project, ".zip").data))
    assert targets("a.xlf", archive.read("a.xlf")) == ["⟦1⟧Erst⟦/1⟧⟦2/⟧"]
    assert archive.read("b.xlf") == tagged_xliff(1)
    assert exporting.export(db, project, ".xlf", file="a.xlf").data == archive.read("a.xlf")
    assert targets("m.tmx", exporting.export(db, project, ".tmx").data) == ["⟦1⟧Erst⟦/1⟧⟦2/⟧"]


def test_another_engines_mt_is_delivered_into_a_file_that_had_none(db):
    project = project_of(db, {"a.xlf": xliff(unit("Open", ""))})
    other = formats.read_file("deepl.csv", b"source,mt\nOpen,Offen\n")
    importing.import_file(db, "Job", other, engine="deepl")
    assert post_edit(db, project, post_edit="Öffnen").mt == "Offen"
    assert targets("a.xlf", exporting.export(db, project, ".xlf").data) == ["Öffnen"]


def test_a_lost_tag_is_reported_on_export(db):
    project = project_of(db, {"a.xlf": tagged_xliff(1)})
    post_edit(db, project, post_edit="⟦1⟧Erst⟦/1⟧")
    assert "⟦2/⟧" in exporting.export(db, project, ".xlf").warnings[0]


@pytest.mark.parametrize(("extension", "new"), [(".xlf", False), (".xlf", True), (".tmx", True)])
def test_an_export_warns_as_the_checks_do(db, extension, new):
    limited = tagged_xliff(2).replace(
        b"<trans-unit ", b'<trans-unit maxwidth="3" size-unit="char" '
    )
    project = project_of(db, {"a.xlf": limited})
    works = [post_edit(db, project, post_edit=text) for text in ("⟦1⟧Erst⟦/1⟧", "⟦1⟧⟦/1⟧⟦2/⟧")]

    def warnings():
        return delivery.deliver(db, project, extension, new=new).warnings

    assert len(warnings()) == 2
    assert warnings() == delivery.all_warnings(db, project)
    for each in reports.check_project(db, project).warnings:
        if each.segment == works[0].segment:
            segment.set_dismissed(db, project, each.segment, each.key, True)
    switches.switch(db, project, {"empty": False})
    assert warnings() == []


def test_a_table_can_leave_as_xliff(db):
    project = make_project(db, [("a", "b")], source_lang="en", target_lang="de")
    post_edit(db, project, post_edit="c")
    assert targets("new.xlf", exporting.export(db, project, ".xlf").data) == ["c"]


def test_an_original_is_never_replaced_and_a_bad_file_stops_them_all(db):
    project = project_of(db, {"a.xlf": tagged_xliff(1)})
    with pytest.raises(InputError, match=r"another file called a\.xlf"):
        project_of(db, {"new.xlf": tagged_xliff(1), "a.xlf": tagged_xliff(2)})
    assert len(exported(db, project)) == 1


def test_a_cat_files_new_version_is_not_told_to_take_the_old_name(db):
    project_of(db, {"a.xlf": tagged_xliff(3)})
    result = importing.import_file(db, "Job", formats.read_file("a2.xlf", tagged_xliff(4)))
    assert result.warnings[-1].endswith("both stay in the job until you remove one.")


def test_an_extension_picks_its_own_dialect(db):
    files = {"old.mxliff": tagged_xliff(1), "job.xlf": tagged_xliff(2)}
    project = project_of(db, files)
    assert exporting.export(db, project, ".mxliff").data == files["old.mxliff"]
    assert exporting.export(db, project, ".xliff").data == files["job.xlf"]


def test_a_new_memory_leaves_out_what_an_original_one_has_unedited(db):
    project = project_of(db, {"a.tmx": tmx({"en": "a", "de": "b"}, {"en": "c", "de": "d"})})
    post_edit(db, project, post_edit="e")
    assert targets("new.tmx", delivery.deliver(db, project, ".tmx", new=True).data) == ["e"]
