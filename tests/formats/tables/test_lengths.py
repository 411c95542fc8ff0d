import pytest

from gpal import formats
from gpal.errors import InputError
from gpal.formats.tables import parsing
from gpal.service.files.request import FileRequest

LONG = "word " * 4001
HEADERS = "source", "mt", "remarks"


def table(extension, odd, at=400):
    rows = [[f'A "{n}", it is', f"Ein {n}", ""] for n in range(500)]
    rows[at] = odd
    return formats.write_table(extension, HEADERS, rows)


@pytest.mark.parametrize(
    ("at", "text"),
    [(3, LONG), (400, LONG), (400, 'a 5" nail\n' * 2001)],
    ids=["early", "late", "lines"],
)
@pytest.mark.parametrize("extension", [".csv", ".xlsx", ".jsonl"])
def test_an_overlong_segment_is_refused_before_the_table_is_read(extension, at, text, monkeypatch):
    monkeypatch.delattr(parsing._Parser, "survey")
    number = at + (1 if extension == ".jsonl" else 2)
    with pytest.raises(InputError, match=f"(line|row) {number}: over the limit of 20,000"):
        formats.read_file("a" + extension, table(extension, ["a", text, ""], at))


@pytest.mark.parametrize("extension", [".csv", ".xlsx", ".jsonl"])
def test_only_the_chosen_columns_of_usable_rows_count(extension):
    name = "a" + extension
    assert formats.read_file(name, table(extension, ["", LONG, ""])).skipped == 1
    data = table(extension, ["a", LONG, "b"])
    (file,) = FileRequest(files=[(name, data)], columns={"mt": "remarks"}).read()
    assert [record.mt for record in file.records if record.mts] == ["b"]


def test_a_line_within_a_cell_is_no_row():
    data = table(".csv", ["a", "b", f"See:\n{LONG},b,c\nThanks"])
    assert len(formats.read_file("a.csv", data).records) == 500


def test_the_lines_between_two_stray_quotation_marks_are_no_cell():
    lines = [f"Sentence {n}\tSatz {n}" for n in range(2000)]
    lines[300], lines[1900] = '"Go, he said\tGeh', 'Stop"\tHalt'
    data = "\n".join(["source\tmt", *lines]).encode()
    assert len(formats.read_file("a.tsv", data).records) == 2000


def test_an_overlong_line_of_aligned_text_is_named_by_its_own_file():
    with pytest.raises(InputError, match=r"mt\.txt, line 2: over the limit of 20,000"):
        formats.aligned_table("source.txt", b"a\nb\n", "mt.txt", f"A\n{LONG}\n".encode())
