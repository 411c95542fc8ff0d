import csv
import io
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.styles import Font
from sqlalchemy import delete, update

from gpal.errors import InputError
from gpal.service import exporting, projects
from gpal.service.editing import claims
from gpal.service.importing.job import ImportRequest, import_request
from gpal.service.jobs import Upload
from gpal.store.schema import File, Piece
from tests.projects import submit


def imported(db, name, data, **how):
    request = ImportRequest(files=[Upload(name, data)], project="Job", **how)
    return projects.get_project(db, import_request(db, request).project)


def translate(db, project, texts):
    """Finish the segments whose source, or number, is in `texts`."""
    while not isinstance(work := claims.claim_next(db, project, "Ana"), str):
        if (text := texts.get(str(work.number), texts.get(work.source))) is None:
            claims.skip(db, work.claim)
        else:
            submit(db, work, post_edit=text)


def delivered(db, name, data, texts, **how):
    project = imported(db, name, data, **how)
    extension = "." + name.rpartition(".")[2]
    assert exporting.export(db, project, extension, original=True).data == data
    translate(db, project, texts)
    return exporting.export(db, project, extension, original=True)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "a.csv",
            'Prices\r\n\r\nid;source;target;qty\r\n1;"Cut\nhere";old;007\r\n2;Go;raw;1,5\r\n3;Yes',
            'Prices\r\n\r\nid;source;target;qty\r\n1;"Cut\nhere";"a;""b""";007\r\n2;Go;raw;1,5\r\n'
            "3;Yes;Sí",
        ),
        (
            "a.csv",
            "\ufeffSource,qty\nYes,1\n\nGo,2\n",
            "\ufeffSource,qty,Target\nYes,1,Sí\n\nGo,2,\n",
        ),
        ("a.csv", "source,Owner\nYes,Ana\nGo,Ana\n", "source,Owner,target\nYes,Ana,Sí\nGo,Ana,\n"),
        ("a.csv", '"source","mt"\n"Yes",""\n', '"source","mt"\n"Yes","Sí"\n'),
        ("a.csv", 'source, mt\n"A, b", x\nYes, y\n', 'source, mt\n"A, b", x\nYes, Sí\n'),
        ("a.csv", "source,MT,Translation\nYes,Ja,\n", "source,MT,Translation\nYes,Ja,Sí\n"),
        ("a.csv", "source,mt,post_edit\nYes,Ja,\n", "source,mt,post_edit\nYes,Ja,Sí\n"),
        ("a.csv", "source,mt_a,mt_b\nYes,Ja,Si\n", "source,mt_a,mt_b,target\nYes,Ja,Si,Sí\n"),
        ("a.csv", "English,French,Spanish\nYes,Oui,\n", "English,French,Spanish\nYes,Oui,Sí\n"),
        ("a.tsv", 'source\tmt\r"Go on\tx\rYes\ty\r', 'source\tmt\r"Go on\tx\rYes\tSí\r'),
    ],
)
def test_only_the_target_column_of_a_text_table_changes(db, name, before, after):
    texts = {"Cut\nhere": 'a;"b"', "Yes": "Sí"}
    result = delivered(db, name, before.encode(), texts, source_lang="en", target_lang="es")
    assert result.data.decode() == after


@pytest.mark.parametrize("codec", ["utf-16-be", "utf-16-le", "cp1252"])
def test_the_encoding_stays(db, codec):
    text = "\ufeff" * (codec != "cp1252") + "source\tmt\r\nCafé\t{}\r\n"
    named = {"encoding": codec} if codec == "cp1252" else {}
    result = delivered(db, "a.txt", text.format("").encode(codec), {"Café": "Olé"}, **named)
    assert result.data == text.format("Olé").encode(codec)


def test_an_encoding_that_cannot_hold_a_translation_becomes_utf8_with_a_warning(db):
    result = delivered(db, "a.csv", b"source,mt\nCaf\xe9,\n", {"Café": "Кафе"}, encoding="cp1252")
    assert result.data == "source,mt\nCafé,Кафе\n".encode("utf-8-sig")
    assert any("has no “К”, so it was written in UTF-8" in each for each in result.warnings)


def test_a_formula_is_guarded_and_an_unquoted_file_keeps_its_rows(db):
    result = delivered(db, "a.csv", b"source,mt\nSum,\n", {"Sum": "=SUM(A1)"})
    assert result.data == b"source,mt\nSum,'=SUM(A1)\n"
    assert any("formula: line 2" in each for each in result.warnings)
    result = delivered(db, "b.tsv", b'source\tmt\n"Go\tx\n', {'"Go': "a\tb\nc"})
    assert result.data == b'source\tmt\n"Go\ta b c\n'


def test_a_new_version_is_the_one_filled_in_and_repeats_keep_their_own_texts(db):
    project = imported(db, "a.csv", b"source,mt\nOK,\nStop,\nOK,\n")
    translate(db, project, {"1": "first", "2": "Halt", "3": "second"})
    book = workbook([["source", "mt", "qty"], ["New", None, 1], ["OK"], ["OK"]])
    imported(db, "b.xlsx", book, version_of="a.csv")
    rows = sheet_of(exporting.export(db, project, ".xlsx", original=True).data).values
    assert [row[:2] for row in rows][1:] == [("New", None), ("OK", "first"), ("OK", "second")]
    packed = exporting.export(db, project, ".zip", original=True).data
    assert ZipFile(io.BytesIO(packed)).namelist() == ["a.xlsx"]
    with pytest.raises(InputError, match=r"own format \(a.xlsx\)"):
        exporting.export(db, project, ".csv", original=True)


def test_a_table_of_an_earlier_release_is_kept_once_it_is_imported_again(db):
    data = b"source,mt\nYes,\n"
    translate(db, project := imported(db, "a.csv", data), {"Yes": "Ja"})
    with db.write() as tx:
        tx.execute(delete(Piece))
        tx.execute(update(File).values(layout=None))
    with pytest.raises(InputError, match=r"a.csv cannot be given back.*Import the client's"):
        exporting.export(db, project, ".csv", original=True)
    imported(db, "a.csv", data)
    assert exporting.export(db, project, ".csv", original=True).data == b"source,mt\nYes,Ja\n"
    assert "seconds" in next(
        csv.reader(io.StringIO(exporting.export(db, project, ".csv").data.decode()))
    )


def workbook(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.create_sheet("Terms").append(["=1+1"])
    book.save(out := io.BytesIO())
    return out.getvalue()


def sheet_of(data):
    return openpyxl.load_workbook(io.BytesIO(data)).worksheets[0]


def parts(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    with ZipFile(out := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def test_a_workbook_gains_text_cells_and_keeps_all_else(db):
    def style(sheet):
        sheet["B3"].font = Font(bold=True)
        sheet.merge_cells("A6:C6")

    rows = [["Prices"], ["source", "target", "qty"], ["Yes", "x", "=2*3"], ["Sum", None, 4], ["Go"]]
    data = workbook([*rows, ["Heading"]], style)
    result = delivered(db, "a.xlsx", data, {"Yes": " <Sí> ", "Sum": "=1+1", "Heading": "Título"})
    sheet = sheet_of(result.data)
    assert list(sheet.values)[2:5] == [
        ("Yes", " <Sí> ", "=2*3"),
        ("Sum", "=1+1", 4),
        ("Go", None, None),
    ]
    assert (sheet["B3"].font.bold, sheet["B4"].data_type) == (True, "s")
    before, after = parts(data), parts(result.data)
    assert [name for name in before if before[name] != after[name]] == ["xl/worksheets/sheet1.xml"]
    assert any("hidden by merged cells: B6" in each for each in result.warnings)


def test_a_replaced_formula_leaves_a_sound_workbook(db):
    members = parts(workbook([["source", "mt", "n"], ["Yes", "=A2", "=LEN(B2)"], ["Go", "=A3"]]))
    sheet = members["xl/worksheets/sheet1.xml"]
    sheet = sheet.replace(b"<f>A2</f>", b'<f t="shared" ref="B2:B3" si="0">A2</f>')
    members["xl/worksheets/sheet1.xml"] = sheet.replace(b"<f>A3</f>", b'<f t="shared" si="0"/>')
    members["xl/workbook.xml"] = members["xl/workbook.xml"].replace(b' fullCalcOnLoad="1"', b"")
    members["xl/calcChain.xml"] = b'<calcChain><c r="B2" i="1"/></calcChain>'
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(
        b"</Types>", b'<Override PartName="/xl/calcChain.xml" ContentType="a/b"/></Types>'
    )
    result = delivered(db, "a.xlsx", zipped(members), {"Yes": "Ja"})
    assert list(sheet_of(result.data).values)[1:] == [
        ("Yes", "Ja", "=LEN(B2)"),
        ("Go", "=A3", None),
    ]
    after = parts(result.data)
    assert not any(b"calcChain" in data for data in after.values())
    assert b'fullCalcOnLoad="1"' in after["xl/workbook.xml"]


@pytest.mark.parametrize("file", [None, "a.xlsx", "a (2).xlsx"])
def test_the_sheets_of_one_workbook_go_back_together_and_its_formulas_are_recalculated(db, file):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.calculation.fullCalcOnLoad = "=COUNTA(Menu!B:B)", False
    for title, last in (("Menu", "Go"), ("Help", "Ask")):
        sheet = book.create_sheet(title)
        for row in (["source", "target"], ["Yes"], [last]):
            sheet.append(row)
    book.save(out)
    for title in ("Menu", "Help", "Help"):
        project = imported(db, "a.xlsx", out.getvalue(), sheet=title)
    translate(db, project, {"Yes": "Sí", "Go": "Ve", "Ask": "Pide"})
    result = exporting.export(db, project, ".xlsx", original=True, file=file)
    filled = openpyxl.load_workbook(io.BytesIO(result.data))
    assert [filled[title]["B3"].value for title in ("Menu", "Help")] == ["Ve", "Pide"]
    assert (result.segments, result.unfinished) == (4, 0)
    assert b'fullCalcOnLoad="1"' in ZipFile(io.BytesIO(result.data)).read("xl/workbook.xml")
