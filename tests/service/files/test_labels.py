import pytest
from sqlalchemy import update

from gpal.service import exporting, importing
from gpal.service.estimating import datasets
from gpal.service.files.labels import labels_of
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.store.schema import Person
from tests.projects import exported

HEADER = "id,source,mt,seconds,translator,post_edit\n"
LAMP = "1,Turn off the lamp.,Apaga la lámpara."


def request(*rows, **options):
    return FileRequest(files=[Upload("a.csv", (HEADER + "\n".join(rows)).encode())], **options)


def test_two_visits_are_one_label_by_every_way_in(db):
    visits = request(f"{LAMP},9,Ana Paz,Apague.", f"{LAMP},5,Ana  Paz,")
    ((_, label),) = labels_of(*visits.read())
    assert (label.seconds, label.translator, label.post_edit) == (14, "Ana Paz", "Apague.")
    project = importing.import_file(db, "Job", *visits.read()).project
    for dataset in (datasets.from_request(visits), datasets.from_project(db, project)):
        assert dataset.pool.seconds.tolist() == [14]
        assert dataset.warnings == []


def test_other_people_and_nameless_times_are_labels_of_their_own():
    rows = [f"{LAMP},{cells}," for cells in ("1,Ana", "2,Bo", "3,", "4,", ",Ana")]
    assert [label.seconds for _, label in labels_of(*request(*rows).read())] == [1, 2, 3, 4]


def test_a_request_gives_its_languages_and_the_place_of_every_row():
    gapped = request("2,,No source.,,,", f"{LAMP},3,,", source_lang="en")
    assert list(gapped.read()[0].skipped_rows) == [0]
    assert not request(f"{LAMP},3,,").read()[0].skipped_rows
    assert datasets.from_request(gapped).source_lang == "en"


@pytest.mark.parametrize("names", [("Ana", "ana", "Bo"), ("Bo", "Ana", "ana")])
@pytest.mark.parametrize("delivered", ["Ana", "ana"])
def test_an_export_delivers_the_same_text_when_two_spellings_become_one(db, names, delivered):
    rows = [f"{LAMP},4,{name},By {name},{name == delivered},order,4" for name in names]
    data = "\n".join([f"{HEADER.strip()},delivered,picked_by,mt_tokens", *rows]).encode()
    project = importing.import_file(db, "Job", *FileRequest(files=[("a.csv", data)]).read()).project
    found = exported(db, project)
    assert sorted(row["seconds"] for row in found) == [4, 8]
    assert [row["post_edit"] for row in found if row["delivered"]] == [f"By {delivered}"]


def test_the_export_of_a_project_with_two_spellings_agrees_with_the_project(db):
    twins = request(f"{LAMP},9,Ana,Apague.", f"{LAMP},5,Bo,Apaga.")
    project = importing.import_file(db, "Job", *twins.read()).project
    with db.write() as tx:  # as the release could store it
        tx.execute(update(Person).filter_by(name="Bo").values(name="ana"))
    files = [("out.csv", exporting.export(db, project, ".csv").data)]
    again = importing.import_file(db, "Job", *FileRequest(files=files).read())
    assert again.warnings == ["The project already had 1 of the segments in a.csv."]
