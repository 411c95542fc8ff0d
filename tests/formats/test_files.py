import csv
import io
import random
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gpal.errors import InputError
from gpal.formats import (
    FIELDS,
    TABLE_EXTENSIONS,
    aligned_table,
    guess_columns,
    limits,
    parse_table,
    read_file,
    read_table,
    write_table,
)

HEADERS = ["id", "source", "mt", "seconds"]
ROWS = [[n, f'"Día {n}", dijo; y salió.', f"- Day {n}, he said.", n + 0.5] for n in range(1, 7)]

PIECES = [*"\"'\t\n\r,;=+-@ a(é\x07\u2028\ufeff", "_x000D_", "_x005F_", "- ", "NA"]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(
    st.characters(codec="utf-8", exclude_characters="\0"), max_size=10
)


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=5))
@example([("a\tb\n2\tc", "d"), ("a,b\n2,c", "'=1")])
def test_write_then_read_is_lossless(extension, cells):
    rows = [[str(number), *pair] for number, pair in enumerate(cells)]
    table = read_table(f"a{extension}", write_table(extension, HEADERS[:3], rows))
    assert (table.headers, table.rows) == (HEADERS[:3], rows)


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
def test_cells_of_every_type(extension):
    data = write_table(extension, [*HEADERS, "flag"], [[-7, "a\0\ud800", None, 0.125, True]])
    true = "TRUE" if extension == ".xlsx" else "true"
    assert read_table(f"a{extension}", data).rows == [["-7", "a\ufffd", "", "0.125", true]]


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
def test_an_export_is_recognised(extension):
    others = (
        "file segment picked_by timing flag excluded delivered visits raw_seconds active_seconds "
        "away_seconds idle_seconds keystrokes edit_distance edit_rate finished_at"
    )
    headers = [*others.split(), *FIELDS]
    row = [
        "(S a)" if header.endswith("_tree") else {"match": 85}.get(header, 1) for header in headers
    ]
    table = read_table(f"a{extension}", write_table(extension, headers, [row]))
    assert guess_columns(table) == {field: field for field in FIELDS}
    assert parse_table(table).warnings == []


def test_csv_guards_formulas_but_not_dialogue():
    risky = ["=1+1", "@SUM(A1)", "+A1", " =1", "- SUM(A1)", "- cmd|x!A0", "'=1"]
    plain = ["- Hello! Are you there?", "-5", "'Tis so", "a=b"]
    data = write_table(".csv", ["text"], [[text] for text in risky + plain])
    assert data.startswith(b"\xef\xbb\xbf")
    cells = [row[0] for row in csv.reader(io.StringIO(data.decode()))][1:]
    assert cells == ["'" + text for text in risky] + plain


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_quoted_signs_in_other_peoples_csv_are_kept(mark):
    data = f"{mark}source,mt\n'=' is missing,Falta '='\n".encode()
    assert read_file("a.csv", data).records[0].source == "'=' is missing"


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        noise = rng.choice([b"", b'"', b"\t", b",", b"\n", b"\r", b"\0", b"9", rng.randbytes(2)])
        data[at : at + rng.choice([0, 0, 1, 1, 9, 999])] = noise
    return bytes(data)


def mutate_inside(data, rng):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        victim = rng.choice(["xl/worksheets/sheet1.xml", rng.choice(old.namelist())])
        for name in old.namelist():
            new.writestr(name, mutate(old.read(name), rng) if name == victim else old.read(name))
    return out.getvalue()


@pytest.mark.parametrize("extension", [*TABLE_EXTENSIONS, "inside.xlsx", "aligned"])
def test_a_mutated_file_gives_sound_records_or_a_clear_error(extension):
    rng = random.Random(0)
    clean = write_table(Path(f"a{extension}").suffix or ".tsv", HEADERS, ROWS)
    records = []
    for _ in range(150 if extension.endswith("xlsx") else 500):
        data = (mutate_inside if extension == "inside.xlsx" else mutate)(clean, rng)
        with suppress(InputError):
            if extension == "aligned":
                records += parse_table(aligned_table("s", data, "t", clean)).records
            else:
                records += read_file(f"a{extension}", data).records
    assert records
    for record in records:
        assert record.id and record.source
        assert b"\0" not in (record.id + record.source + record.mt).encode()
        assert all(0 <= label.seconds < float("inf") for label in record.labels)


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
@pytest.mark.parametrize(
    ("name", "most"), [("ROWS", 6), ("COLUMNS", 4), ("SEGMENT_LENGTH", len(ROWS[0][1]))]
)
def test_limits_hold_exactly(monkeypatch, extension, name, most):
    data = write_table(extension, HEADERS, ROWS)
    monkeypatch.setattr(limits, name, replace(getattr(limits, name), most=most))
    assert len(read_file(f"a{extension}", data).records) == 6
    monkeypatch.setattr(limits, name, replace(getattr(limits, name), most=most - 1))
    with pytest.raises(InputError, match=f"limit of {most - 1} "):
        read_file(f"a{extension}", data)


@pytest.mark.parametrize("name", ["FILE_SIZE", "UNPACKED_SIZE", "CELLS"])
def test_size_limits(monkeypatch, name):
    monkeypatch.setattr(limits, name, replace(getattr(limits, name), most=0))
    with pytest.raises(InputError, match=getattr(limits, name).unit):
        read_file("a.xlsx", write_table(".xlsx", HEADERS, ROWS))


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[2] / "docs/reference/files.md").read_text(encoding="utf-8")
    stated = set(re.findall(r"\d[\d,]*\d", page.partition("## Limits")[2]))
    assert {f"{x.most:,}" for x in vars(limits).values() if isinstance(x, limits.Limit)} <= stated


def test_unknown_extensions():
    with pytest.raises(InputError, match=r"\.csv"):
        read_file("a.indd", b"text")
    with pytest.raises(InputError, match=r"\.csv"):
        write_table(".docx", HEADERS, ROWS)


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
def test_an_export_comes_back_exactly(extension):
    cells = {
        **{"id": "007", "source": " per day\xa0", "mt": "= pro Tag ", "post_edit": "\tje Tag\n"},
        **{"seconds": 0.1 + 0.2, "mt_tokens": 3, "picked_by": "model", "weight": 1.125},
        **{"excluded": False, "delivered": True, "file": "a.csv", "note": "Short", "match": 85.5},
    }
    headers, row = [*cells, "flag", "visits", "feat_a"], [*cells.values(), "long", 2, 1e-7 / 3]
    parsed = read_file(f"a{extension}", write_table(extension, headers, iter([row])))
    (record,) = parsed.records
    (label,) = record.labels
    found = record._asdict() | label._asdict() | record.origin._asdict()
    found |= {"mt": label.mt.text, "mt_tokens": label.mt.tokens}
    assert {field: found[field] for field in cells} == cells
    assert (label.restored, record.features, parsed.warnings) == (True, {"feat_a": 1e-7 / 3}, [])


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
def test_a_large_table_reads_as_a_small_one(monkeypatch, extension):
    rows = [[n % 5 or None, f"a{n % 5}", "b" * (n % 4), f"{n},125"] for n in range(1, 40)]
    data = write_table(extension, HEADERS, [*rows, [9, "last", "row", "0,5"]])
    small = read_file(f"a{extension}", data)
    assert small.records[0].labels[0].seconds == 1.125  # as only the last row shows
    monkeypatch.setattr("gpal.formats.packed._PLAIN_SIZE", 100)
    monkeypatch.setattr("gpal.formats.packed._CHUNK", 4)
    monkeypatch.setattr("gpal.formats.tables.rows._BLOCK", 3)
    large = read_file(f"a{extension}", data)
    assert not isinstance(large.records, list)
    assert replace(large, records=list(large.records)) == small


def test_spaces_round_a_text_survive_unless_they_pad_the_separator():
    table = aligned_table("s", b" a \n", "t", b"b \r\n")
    assert [(r.id, r.source, r.mt) for r in parse_table(table).records] == [("1", " a ", "b ")]
    for data, source in [(b'source, mt\na , "b "', "a "), (b"source | mt\na   | b", "a")]:
        assert read_file("a.csv", data).records[0].source == source
    assert read_file("a.csv", b"source, mt\na, b").records[0].mt == "b"
