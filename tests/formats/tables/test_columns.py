import pytest

from gpal.formats import guess_columns, parse_table, read_file, read_table
from tests.formats.samples import seconds_of


def table(*lines):
    return read_table("a.tsv", "\n".join(lines).replace("|", "\t").encode())


def column(header, *cells):
    return parse_table(table(f"source|mt|{header}", *(f"a|b|{cell}" for cell in cells)))


@pytest.mark.parametrize("code", ["hr", "ms", "min", "id", "no", "nr", "PE hr"])
@pytest.mark.parametrize("text", ["Simpan berkas ini.", "Simpan", "Ya"])
def test_a_language_is_no_unit_and_no_id(code, text):
    guess = guess_columns(table(f"en|de|{code}", f"Save.|Speichern.|{text}"))
    assert not {"seconds", "id"} & guess.keys()


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("en|de|ms", "a|b|1500", {"seconds": "ms"}),
        ("en|de|id", "a|b|menu.save", {"id": "id"}),
        ("id|en|de", "greeting|a|b", {"id": "id"}),
        ("QA|id|x", "ok|greeting|b", {"id": "id"}),
        ("No.|en|de", "7|a|b", {"id": "No."}),
        ("time|hr|en", "4|Spremi datoteku.|a", {"seconds": "time"}),
        ("min|max|en", "4|9|a", {}),
        (
            "Max length (px)|Comment|TM match %",
            "90|x|85",
            {"note": "Comment", "match": "TM match %"},
        ),
    ],
)
def test_the_cells_settle_a_doubtful_header(headers, cells, expected):
    guess = guess_columns(table(headers, cells))
    assert {field: guess[field] for field in guess.keys() - {"source", "mt"}} == expected


def test_mt_among_languages_may_be_maltese():
    parsed = parse_table(table("en|it|mt", "Yes|Sì|Iva"), {"source": "en", "mt": "mt"})
    assert "Maltese" in parsed.warnings[-1]


def test_rivals_and_unread_columns_are_named_whoever_chose_the_others():
    cells = table("EN|mt|time|elapsed|status|blank", "a|b|1|2|new|")
    rivals, unread = parse_table(cells, {"source": "EN", "mt": "mt"}).warnings
    assert rivals.startswith("“time” and “elapsed” could each be the time")
    assert unread == "Columns that were not read: “status”."


def test_a_repeated_json_key_is_a_second_column():
    read = read_table("a.jsonl", b'{"source": "a", "mt": "b", "mt": "c"}')
    assert (read.headers, read.rows) == (["source", "mt", "mt (2)"], [["a", "b", "c"]])


def test_a_json_number_is_never_ambiguous():
    data = b'{"source": "a", "mt": "b", "time_ms": 12.125}'
    assert seconds_of(read_file("a.jsonl", data)) == [0.012125]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["85%", "99,5 %", "101", "CM", "MT", "0%", ""], [85, 99.5, 101, 100, None, None, None]),
        (["0.85", "1"], [85, 100]),
    ],
)
def test_matches(cells, expected):
    parsed = column("Match rate", *cells)
    assert ([each.match for each in parsed.records], parsed.warnings) == (expected, [])


def test_limits_and_notes():
    parsed = column("Character limit|Comments", "40| A button ", "12 chars|", "|")
    found = [(each.max_length, each.note) for each in parsed.records]
    assert (found, parsed.warnings) == ([(40, "A button"), (12, None), (None, None)], [])


@pytest.mark.parametrize(
    ("header", "cell"),
    [("match", c) for c in ("yes", "1", "-5", "900%")]
    + [("max_length", c) for c in ("short", "0", "2.5", "1e99")],
)
def test_a_value_that_makes_no_sense_only_warns(header, cell):
    parsed = column(header, cell)
    assert getattr(parsed.records[0], header) is None
    assert f"line 2: “{cell}” under “{header}”" in parsed.warnings[0]


def test_a_clients_file_and_delivered_are_not_the_exports():
    (record,) = column("file|delivered|flag|seconds", "a.docx|yes|urgent|4").records
    assert (record.document, record.origin) == ("a.docx", None)
    assert not record.labels[0].delivered and not record.labels[0].restored


@pytest.mark.parametrize(
    ("header", "warns"),
    [
        *(("Time (centiseconds)", True), ("Time (s per word)", True), ("Time [Sekunden]", True)),
        *(("Time (ms)", False), ("Time (in seconds)", False), ("Time (h:mm:ss)", False)),
    ],
)
def test_a_time_in_an_unknown_unit_is_not_read_in_silence(header, warns):
    file = read_file("a.csv", f"source,mt,{header}\na,b,12\n".encode())
    assert any("that the whole segment took" in each for each in file.warnings) == warns
