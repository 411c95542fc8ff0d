import datetime as dt
import io
import zipfile

import openpyxl
import pytest
from openpyxl.xml import constants

from gpal.errors import InputError
from gpal.formats import list_sheets, read_file, write_table
from tests.formats.samples import pairs, seconds_of, workbook


def test_the_sheet_with_the_table_is_found_and_others_like_it_are_named():
    job = [["Job 12"], [], [None, "Source", "MT"], [None, "007", 12], [], [None, "NA", "None"]]
    parsed = read_file("a.xlsx", workbook(Notes=[["Due Friday"]], Job=job, More=job))
    assert [(each.source, each.mt, each.place) for each in parsed.records] == [
        ("007", "12", "row 4"),
        ("NA", "None", "row 6"),
    ]
    assert "“More”" in parsed.warnings[0]


def test_time_cells():
    cells = [dt.time(0, 1, 5, 500_000), dt.timedelta(hours=25, seconds=1), 16.747]
    data = workbook(Job=[["source", "mt", "time"], *[["a", "b", cell] for cell in cells]])
    assert seconds_of(read_file("a.xlsx", data)) == [65.5, 90_001, 16.747]


def test_formulas_with_no_result_are_pointed_out():
    parsed = read_file("a.xlsx", workbook(Job=[["source", "mt"], ["a", "b"], ["c", "=A3"]]))
    assert (parsed.records[1].mts, "Formulas" in parsed.warnings[0]) == ((), True)


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx"])
def test_old_excel_files_are_refused_with_advice(name):
    with pytest.raises(InputError, match=r"save it as \.xlsx"):
        read_file(name, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512))


def test_a_workbook_under_another_name():
    assert pairs("a.csv", workbook(Job=[["source", "mt"], ["a", "b"]])) == [("a", "b")]


def test_written_text_stays_text():
    data = write_table(".xlsx", ["=a", "b", "c", "d"], [["=1+1", "#N/A", "bell\x07", 1.5]])
    sheet = openpyxl.load_workbook(io.BytesIO(data)).active
    assert [cell.data_type for row in sheet for cell in row] == [*"sssssss", "n"]


def test_a_cell_too_long_for_excel_is_not_cut():
    with pytest.raises(InputError, match="32,767"):
        write_table(".xlsx", ["a"], [["x" * 40_000]])


def built(rows, change):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Job=rows)))
    change(book.active)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def formatted(rows, **codes):
    def change(sheet):
        for address, code in codes.items():
            sheet[address].number_format = code

    return built(rows, change)


def by_hand(rows, strings="", settings="", after="", doctype=""):
    """A workbook as other libraries write it: shared strings, prefixed names, and no addresses."""
    kind = '<Override PartName="/xl/{}" ContentType="{}"/>'.format
    main = constants.SHEET_MAIN_NS
    names = f'xmlns="{main}" xmlns:x="{main}" xmlns:r="{constants.REL_NS}"'
    parts = {
        "[Content_Types].xml": kind("Book.xml", constants.XLSX)
        + kind("s", constants.SHARED_STRINGS),
        "xl/_rels/Book.xml.rels": '<Relationship Id="a" Type="x/worksheet" Target="a.xml"/>',
        "xl/Book.xml": f'<sheets><x:sheet name="Job" sheetId="1" r:id="a"/></sheets>{settings}',
        "xl/styles.xml": '<fonts><font><family val="99"/><color rgb="red"/></font></fonts>',
        "xl/s": f"<si><t>source</t></si><si><t>mt</t></si>{strings}",
        "xl/a.xml": "<sheetData>"
        '<x:row><x:c t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c></x:row>'
        + "".join(f"<row>{row}</row>" for row in rows)
        + f"</sheetData>{after}",
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, xml in parts.items():
            start = doctype if name == "xl/a.xml" else ""
            archive.writestr(name, f"{start}<root {names}>{xml}</root>")
    return out.getvalue()


def test_texts_read_as_shown_and_numbers_keep_their_value():
    headers = ["id", "source", "mt", "time (ms)", "feat_a", "feat_b", "match"]
    rows = [headers, [42, 0.5, dt.date(2024, 12, 9), 1234.567, 1 / 3, 0.126, 0.85]]
    codes = {"A2": "0000", "B2": "0%", "C2": "d mmmm yyyy", "D2": "#,##0", "E2": "0.0"}
    (record,) = read_file("a.xlsx", formatted(rows, **codes, F2="0%", G2="0%")).records
    assert (record.id, record.source, record.mt) == ("0042", "50%", "9 December 2024")
    assert (record.labels[0].seconds, record.match) == (1.234567, 85)
    assert record.features == {"feat_a": 1 / 3, "feat_b": 0.126}


@pytest.mark.parametrize(
    ("value", "code", "seconds"),
    [(90.25 / 86_400, "mm:ss", 90.25), (1.5, "[h]:mm", 129_600), (1.5, '0.0 "min"', 90)],
)
def test_a_duration_is_its_value_however_it_is_shown(value, code, seconds):
    data = formatted([["source", "mt", "time"], ["a", "b", value]], C2=code)
    assert seconds_of(read_file("a.xlsx", data)) == [seconds]


def test_a_date_is_no_duration():
    with pytest.raises(InputError, match=r"row 2.*is a date"):
        read_file(
            "a.xlsx", workbook(Job=[["source", "mt", "time"], ["a", "b", dt.date(2024, 1, 2)]])
        )


def test_dates_counted_from_1904():
    def change(sheet):
        sheet.parent.epoch = dt.datetime(1904, 1, 1)

    data = built([["source", "mt"], [dt.date(2024, 1, 2), True]], change)
    assert pairs("a.xlsx", data) == [("2024-01-02", "TRUE")]


def test_an_error_cell_is_no_text():
    parsed = read_file("a.xlsx", workbook(Job=[["source", "mt"], ["a", "#REF!"], ["c", "d"]]))
    assert [each.mt for each in parsed.records] == ["", "d"]
    assert "B2 (#REF!)" in parsed.warnings[0]


def test_a_merged_cell_holds_for_its_rows_but_not_across_columns():
    rows = [["doc", "source", "mt"], [], ["x", "a", "A"], [None, "b", "B"], [None, "Part two"]]
    rows += [[None, "c", "C"]]

    def change(sheet):
        for span in ("A1:A2", "B1:B2", "C1:C2", "A3:A5", "B5:C5"):
            sheet.merge_cells(span)

    records = read_file("a.xlsx", built(rows, change)).records
    assert [(each.document, each.source) for each in records] == [
        ("x", "a"),
        ("x", "b"),
        ("x", "Part two"),
        (None, "c"),
    ]


def test_what_is_hidden_is_read_and_reported():
    def change(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True
        other = sheet.parent.create_sheet("Terms")
        other["A1"], other.sheet_state = "valve", "hidden"
        sheet.parent.create_sheet("Empty")

    parsed = read_file("a.xlsx", built([["source", "mt"], ["a", "A"], ["b", "B"]], change))
    rows, columns, sheets = parsed.warnings
    assert len(parsed.records) == 2
    assert "row 3" in rows and "“mt”" in columns
    assert "“Terms” (hidden)" in sheets and "Empty" not in sheets


def test_rich_text_is_joined_without_its_phonetic_guide():
    guide = '<rPh sb="3" eb="4"><t>えき</t></rPh>'
    rich = f"<si><r><t>東京 </t></r>\n<r><rPr><b/></rPr><t>駅</t></r>{guide}</si>"
    row = '<c t="s"><v>2</v></c><c t="str"><f>A1</f><v>_xD83D__xDE00_ a_x000D_</v></c>'
    assert pairs("a.xlsx", by_hand([row], rich)) == [("東京 駅", "😀 a\r")]


def test_a_zero_that_stands_in_for_a_result_is_no_text():
    rows = ["<c><v>1</v></c><c><f>A2</f><v>0</v></c>", "<c><v>2</v></c><c><v>0</v></c>"]
    assert pairs("a.xlsx", by_hand(rows)) == [("1", "0"), ("2", "0")]
    assert pairs("a.xlsx", by_hand(rows, settings='<calcPr fullCalcOnLoad="1"/>')) == [
        ("1", ""),
        ("2", "0"),
    ]


def test_an_escaped_escape_in_a_shared_string_is_text():
    row = '<c t="s"><v>2</v></c><c><v>1</v></c>'
    assert pairs("a.xlsx", by_hand([row], "<si><t>_x005F_x000D_</t></si>")) == [("_x000D_", "1")]


def test_a_filter_that_openpyxl_refuses_is_not_read():
    rule = '<customFilters><customFilter operator="notEqual" val="x"/></customFilters>'
    after = f'<autoFilter ref="A1:B2"><filterColumn colId="0">{rule}</filterColumn></autoFilter>'
    assert pairs("a.xlsx", by_hand(["<c><v>1</v></c>"], after=after)) == [("1", "")]


def test_a_sheet_longer_than_one_piece_of_xml():
    strings = "".join(f"<si><t>Line {n}</t></si>" for n in range(4000))
    rows = [f'<c t="s"><v>{n + 2}</v></c><c><v>{n}</v></c>' for n in range(4000)]
    assert pairs("a.xlsx", by_hand(rows, strings)) == [(f"Line {n}", str(n)) for n in range(4000)]


def test_entities_are_refused():
    data = by_hand(["<c><v>&a;</v></c>"], doctype='<!DOCTYPE root [<!ENTITY a "1">]>')
    with pytest.raises(InputError, match="not an ordinary XLSX"):
        read_file("a.xlsx", data)


@pytest.mark.parametrize("part", ["rows", "strings", "settings"])
def test_what_would_have_to_be_held_whole_is_limited(part):
    huge = f"<t>{'x' * 21 * 2**20}</t>"
    with pytest.raises(InputError, match="limit of 20 MB"):
        read_file("a.xlsx", by_hand(**{"rows": []} | {part: [huge] if part == "rows" else huge}))


COVER = [["Client", "Acme"], ["Source", "English"], ["Target", "German"]]
GERMAN = [["Ref", "English", "German"], *[[f"K{n}", "Go on.", "Weiter."] for n in range(4)]]
FRENCH = [["Ref", "English", "French"], ["K1", "Go on.", "Continuez."]]


@pytest.mark.parametrize("cover", [COVER, COVER[1:], [["Please return by Friday."]] * 9, []])
@pytest.mark.parametrize(("language", "mt"), [(None, "Weiter."), ("fr", "Continuez.")])
def test_a_cover_sheet_is_passed_over(cover, language, mt):
    data = workbook(Cover=cover, de=GERMAN, fr=FRENCH)
    assert read_file("a.xlsx", data, target_lang=language).records[0].mt == mt


def test_a_sheet_can_be_chosen():
    data = workbook(Job=[["source", "mt"], ["a", "b"]], Français=FRENCH, Empty=[])
    assert list_sheets("a.xlsx", data) == ["Job", "Français", "Empty"]
    assert list_sheets("a.csv", b"source,mt") == []
    parsed = read_file("a.xlsx", data, sheet="français")
    assert parsed.records[0].mt == "Continuez."
    assert not any("sheet" in warning for warning in parsed.warnings)
    with pytest.raises(InputError, match=r"no sheet “x”\. Its sheets are “Job”, “Français”"):
        read_file("a.xlsx", data, sheet="x")
    with pytest.raises(InputError, match="sheet “Empty”, is empty"):
        read_file("a.xlsx", data, sheet="Empty")
