import csv

import pytest

from gpal.errors import InputError
from gpal.formats import parse_table, read_file, read_table
from tests.formats.samples import delimited, pairs, seconds_of

HEADER = ("source", "mt")
ROWS = [("Où est la clé, Zoé ?", "Where is the key, Zoé?"), ('Il a dit "non"; fin.', "He said no.")]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("name", ["a.csv", "a.TSV", "a.txt"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
def test_any_separator_and_line_end(separator, name, ending):
    assert pairs(name, delimited([HEADER, *ROWS], separator, lineterminator=ending)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_encodings(encoding):
    assert pairs("a.csv", delimited([HEADER, *ROWS]).encode(encoding)) == ROWS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Café"),
        ("cp1252", "Die Tür ist größer – „sehr“ schön für 5 €."),
        ("cp1250", "Proszę zamknąć drzwi, gdy będziesz wychodzić. Żółty klucz leży na półce."),
        ("cp1250", "Při odchodu zavřete dveře. Žlutý klíč leží na stole vedle květin."),
        ("cp1251", "Пожалуйста, закройте дверь, когда будете уходить из этого дома."),
        ("cp1253", "Παρακαλώ κλείστε την πόρτα όταν φύγετε από το σπίτι."),
        ("cp1254", "Lütfen çıkarken kapıyı kapatın. Sarı anahtar masanın üstünde değil, dışarıda."),
        ("cp932", "部屋を出るときは、ドアを閉めてください。鍵は机の上にあります。"),
        ("gb18030", "离开房间的时候请把门关上。我们的钥匙在桌子上，不在你的包里。"),
    ],
)
def test_legacy_encodings_are_read_with_a_warning(encoding, text):
    parsed = read_file("a.csv", delimited([HEADER, (text, "Close the door.")]).encode(encoding))
    assert parsed.records[0].source == text
    assert "guessed" in parsed.warnings[0]


def test_mac_roman_gets_a_warning_until_it_is_named():
    text = "Die Tür ist größer, und die Schaltfläche öffnet das Menü."
    data = delimited([HEADER, (text, "Close the door.")]).encode("mac_roman")
    assert "name another encoding" in read_file("a.csv", data).warnings[0]
    assert read_file("a.csv", data, encoding="macroman").records[0].source == text


def test_a_utf8_file_with_a_bad_byte_is_not_garbled_in_silence():
    data = "source,mt\nété,summer\n".encode() + b"caf\xe9,coffee\n"
    assert "guessed" in read_file("a.csv", data).warnings[0]
    with pytest.raises(InputError, match="line 3"):
        read_file("a.csv", data, encoding="utf-8")


@pytest.mark.parametrize("above", ["sep=;\n", "Job 12\n\n", "Job 12;\n;\nClient;Acme\n"])
def test_what_is_above_the_header_and_blank_rows_are_left_out(above):
    parsed = read_file("a.csv", f"{above}source;mt\n\na;b\n;\nc;d\n\n".encode())
    assert [(each.id, each.source) for each in parsed.records] == [("1", "a"), ("2", "c")]
    assert parsed.records[0].place == f"line {above.count(chr(10)) + 3}"
    assert parsed.skipped == 0


@pytest.mark.parametrize(
    "rows",
    [
        [('"Wait', "Espera"), ("Go.", "Ve.")],
        [('"Wait', "Espera"), ("Stay.", "Quédate."), ('and go."', "y ve.")],
        [("Wait", '"Espera'), ("and go.", 'y ve."')],
        [('"Wait', 'Espera"'), ("Go.", "Ve.")],
        [('"Wait," he said.', '"Espera", dijo.')],
        [('"Wait."', '"Espera."'), ("Go.", "Ve.")],
    ],
)
def test_quotation_marks_in_an_unquoted_tsv_are_text(rows):
    assert pairs("a.tsv", "\n".join("\t".join(row) for row in [HEADER, *rows])) == rows


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("text", ['"Wait," he said.', "Two\nlines", "A\ttab", '"Wait."'])
def test_a_quoted_tsv(quoting, text):
    rows = [(text, "Espera"), ("Go.", "Ve.")]
    assert pairs("a.tsv", delimited([HEADER, *rows], "\t", quoting=quoting)) == rows


def test_excel_quotes_commas_in_a_tsv():
    assert pairs("a.tsv", 'source\tmt\n"Yes, go."\tVe.\n') == [("Yes, go.", "Ve.")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('source,mt\n"a, b",c\n"cut, short', "line 3.*not closed"),
        ('source;mt\n"Wait;Espera\nand go.";y ve.\n', "line 2.*one row or several"),
        ("source,mt\na,b\nYes, go,Ve\n", "line 3: 3 cells"),
        pytest.param('"a",b\n' + "," * 30_000 + "c", "2,000 columns", id="wide"),
        ("", "empty"),
        ("\n \n", "empty"),
    ],
)
def test_what_cannot_be_read_says_where(text, message):
    with pytest.raises(InputError, match=message):
        read_file("a.csv", text.encode())


def test_short_rows_are_padded_and_trailing_separators_ignored():
    parsed = read_file("a.csv", b"source,mt,seconds\na,b\nc,d,4,,\n")
    assert seconds_of(parsed) == [None, 4]
    assert "line 2" in parsed.warnings[0]


def test_words_for_nothing_and_numbers_are_text():
    rows = [("NA", "None"), ("007", "1e5"), ("null", "nan"), ("#N/A", "TRUE")]
    assert pairs("a.csv", delimited([HEADER, *rows])) == rows


def test_a_table_with_no_header_can_be_mapped():
    table = read_table("a.tsv", b"Close the door.\tCierra la puerta.\nGo.\tVe.\n")
    assert table.headers == ["Column 1", "Column 2"]
    assert len(parse_table(table, {"source": "Column 1", "mt": "Column 2"}).records) == 2
    with pytest.raises(InputError, match="no “source” column"):
        parse_table(table)


def test_unknown_headers_below_a_title():
    table = read_table("a.csv", b"Job 12\nEnglish;Deutsch\nGo.;Geh.\n")
    assert (table.headers, table.rows) == (["English", "Deutsch"], [["Go.", "Geh."]])


@pytest.mark.parametrize(
    ("name", "count"),
    {"en-es": 858, "fr-en": 2497, "en-de": 2828, "en-es-team": 5235, "en-es-job": 1047}.items(),
)
def test_public_pools_read_as_the_csv_module_reads_them(shared_data, name, count):
    path = shared_data / "post-editing" / f"{name}.tsv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    parsed = read_file(path.name, path.read_bytes())
    assert (len(parsed.records), parsed.skipped, parsed.warnings) == (count, 0, [])
    for record, row in zip(parsed.records, rows, strict=True):
        assert (record.source, record.mt) == (row["source"].strip(), row["mt"].strip())
        times = [label.seconds for label in record.labels]
        assert times == ([float(row["seconds"])] if "seconds" in row else [])
        assert record.features == {k: float(v) for k, v in row.items() if k.startswith("feat_")}
