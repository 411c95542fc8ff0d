import pytest

from gpal.errors import InputError
from gpal.formats import Table, aligned_table, guess_columns, parse_table, read_file, read_table
from tests.formats.samples import seconds_of


def table(headers, *rows):
    places = [f"line {number}" for number in range(2, len(rows) + 2)]
    return Table("a.csv", headers.split(","), [list(row) for row in rows], places)


def times(header, *cells):
    parsed = parse_table(table(f"source,mt,{header}", *[("a", "b", cell) for cell in cells]))
    return seconds_of(parsed)


@pytest.mark.parametrize(
    ("headers", "source", "mt"),
    [
        ("SRC,Target", "SRC", "Target"),
        ("Source  Text,machine-translation", "Source  Text", "machine-translation"),
        ("src,source,target,mt,reference", "source", "mt"),
        ("Source (en),target,MT output", "Source (en)", "MT output"),
        ("source,reference", "source", None),
        ("source,target,translation", "source", None),
    ],
)
def test_guessed_columns(headers, source, mt):
    guess = guess_columns(table(headers))
    assert (guess.pop("source"), guess.pop("mt", None), guess) == (source, mt, {})


@pytest.mark.parametrize(
    "headers", ["source,target,translation", "source,mt,mt", "source,mt,time,duration"]
)
def test_ambiguous_headers_say_why(headers):
    with pytest.raises(InputError, match="could each be"):
        read_file("a.csv", f"{headers}\na,b,1\n".encode())


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"source": "a", "mt": "a"}, "both"),
        ({"source": "a", "mt": "c"}, "no column “c”"),
        ({"source": "a", "target": "b"}, "not a field"),
    ],
)
def test_wrong_choices_of_columns(columns, message):
    with pytest.raises(InputError, match=message):
        parse_table(table("a,b", "xy"), columns)


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("seconds", ["16.747", "0", "", "NA", "1e2"], [16.747, 0, None, None, 100]),
        ("Time", ["12,5", "16,747", "1.234,5"], [12.5, 16.747, 1234.5]),
        ("time_ms", ["1001", "12 500"], [1.001, 12.5]),
        ("seconds", ["１２．５"], [12.5]),
        ("editTimeMs", ["500"], [0.5]),
        ("Duration in minutes", ["1.5"], [90]),
        ("Time (h:mm:ss)", ["1:02:03", "0:00:04,5", "01:30.5"], [3723, 4.5, 90.5]),
        ("seconds", ["12 s", "1m 5s", "250ms"], [12, 65, 0.25]),
    ],
)
def test_times(header, cells, expected):
    assert times(header, *cells) == expected


@pytest.mark.parametrize(
    "cell", ["-3", "NaN", "inf", "1e999", "1,234", "1:30", "0:75:00", "soon", "1_0", "1,2,3"]
)
def test_bad_times_name_line_and_value(cell):
    with pytest.raises(InputError, match=f"line 3: “{cell}”"):
        times("seconds", "4", cell)


def test_a_point_may_separate_thousands_of_milliseconds():
    with pytest.raises(InputError, match="ambiguous"):
        times("time (ms)", "12.500")


def test_semicolons_imply_decimal_commas():
    assert seconds_of(read_file("a.csv", b"source;mt;seconds\na;b;16,747\n")) == [16.747]


def test_skipped_rows_keep_their_number_and_ids_never_collide():
    rows = [("", "a", ""), ("", "b", "B"), ("2", "c", "C"), ("", " ", "D"), ("", "e", "E")]
    parsed = parse_table(table("id,source,mt", *rows))
    assert ([each.id for each in parsed.records], parsed.skipped) == (["1", "row-2", "2", "5"], 1)


@pytest.mark.parametrize(("given", "ids"), [("7.0 8.0", "7 8"), ("1.0 1.10", "1.0 1.10")])
def test_whole_ids_lose_their_point(given, ids):
    parsed = parse_table(table("id,source,mt", *[(each, "a", "b") for each in given.split()]))
    assert [each.id for each in parsed.records] == ids.split()


def test_a_row_with_no_mt_is_a_segment():
    parsed = parse_table(table("source,mt", ("a", ""), ("b", " ")))
    assert [(each.source, each.mts) for each in parsed.records] == [("a", ()), ("b", ())]
    with pytest.raises(InputError, match="no row with a source"):
        parse_table(table("source,mt", ("", "b")))


def test_clashing_ids_and_untimed_post_edits_warn():
    parsed = parse_table(table("id,source,mt,pe", "1ab ", "1ab ", "1xcd"))
    assert len(parsed.records) == 3
    clash, untimed = parsed.warnings
    assert clash.endswith("“1” (line 2 and line 4).")
    assert untimed.endswith("line 4.")


@pytest.mark.parametrize("timing", ["synthetic", "Synthetic.", "ｓｙｎｔｈｅｔｉｃ"])
def test_features_tokens_and_synthetic_times(timing):
    headers = "source,mt,seconds,mt_tokens,Feat Length,feat_gap,Timing"
    (record,) = parse_table(table(headers, ("a", "b", "3", "7.0", "-1,5", "", timing))).records
    assert (record.mts[0].tokens, record.features) == (7, {"feat_length": -1.5})
    assert record.labels[0].synthetic


def test_nul_and_lone_surrogates_are_removed():
    assert (
        read_file("a.jsonl", rb'{"source": "a\u0000b", "mt": "c\ud800"}').records[0]
        == (read_file("a.jsonl", '{"source": "ab", "mt": "c\ufffd"}'.encode()).records[0])
    )


def test_json_lines_may_differ_in_their_keys():
    read = read_table("a.jsonl", b'{"source": "a", "mt": null}\n\n{"mt": "b", "id": 7}\n')
    assert read.rows == [["a", "", ""], ["", "b", "7"]]
    assert list(read.places) == ["line 1", "line 3"]


@pytest.mark.parametrize("line", [b'{"source": ', b"[1]", b"[" * 9999], ids=len)
def test_bad_json_names_the_line(line):
    with pytest.raises(InputError, match="line 2"):
        read_table("a.jsonl", b'{"source": "a"}\n' + line)


def test_aligned_files_split_on_line_ends_only():
    source = "a\u2028b\x0cc\x85d\re\n\nf\n".encode()
    parsed = parse_table(aligned_table("s.txt", source, "t.txt", "A\r\n\r\nF".encode("utf-16")))
    assert [(each.id, each.mt) for each in parsed.records] == [("1", "A"), ("3", "F")]
    assert parsed.skipped == 1


def test_aligned_files_of_different_lengths():
    with pytest.raises(InputError, match=r"s\.txt ends at line 3 but t\.txt at line 2"):
        aligned_table("s.txt", b"a\nb\nc\n", "t.txt", b"A\nB\n")


@pytest.mark.parametrize(
    ("header", "times", "warns"),
    [
        ("time", ["16747", "8000", "900"], True),
        ("time", ["14:32:05", "14:33:10"], True),
        ("time (ms)", ["16747", "8000"], False),
        ("time", ["16747", "8", ""], False),
    ],
)
def test_times_that_are_mostly_too_long_for_a_sentence_give_a_warning(header, times, warns):
    lines = [f"source,mt,{header}", *(f"uno,one,{time}" for time in times)]
    warnings = read_file("a.csv", "\n".join(lines).encode()).warnings
    assert ["are over 30 minutes" in warning for warning in warnings] == [True] * warns
