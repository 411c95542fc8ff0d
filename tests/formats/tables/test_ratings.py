import pytest

from gpal import formats
from gpal.errors import InputError
from gpal.targets import RatingTask, Target


def read(text, *targets, texts=("text",), name="t.csv", **columns):
    task = RatingTask(texts, tuple(map(Target.parse, targets or ["q=0..5"])))
    data = text.encode() if isinstance(text, str) else text
    return formats.parse_ratings(formats.read_table(name, data, expected=texts), task, columns)


def ratings(file):
    return [row.labels[0].ratings if row.labels else None for row in file.records]


def test_values_in_the_file_are_labels():
    file = read(
        "Text;Q;topic\nOne;2,5;SPORT\nTwo;;none\nThree;n/a;\n", "q=0..5", "topic=sport,none"
    )
    assert ratings(file) == [{"q": 2.5, "topic": "sport"}, {"topic": "none"}, None]
    assert file.task.text_columns == ("Text",)
    assert "only some targets" in file.warnings[0]
    assert "line 3" in file.warnings[0]


def test_numbered_classes_are_read_as_pandas_and_workbooks_write_them():
    file = read("id,text,q\n7.0,One,1.0\n8.0,Two,0\n", "q=0,1")
    assert (ratings(file), file.records[0].id) == ([{"q": "1"}, {"q": "0"}], "7")
    book = formats.write_table(".xlsx", ["text", "q"], [["One", 1.0], ["Two", 0]])
    assert ratings(read(book, "q=0,1", name="t.xlsx")) == [{"q": "1"}, {"q": "0"}]


@pytest.mark.parametrize(
    ("cell", "target", "words"),
    [
        ("7", "q=0..5", "t.csv, line 3: “7” under “q” is not a number from 0 to 5."),
        ("good", "q=0..5", "t.csv, line 3: “good” under “q” is not a finite number."),
        ("2", "q=0,1", "t.csv, line 3: “2” under “q” is not one of 0, 1."),
    ],
)
def test_an_impossible_value_names_its_line_and_column(cell, target, words):
    with pytest.raises(InputError) as raised:
        read(f"text,q\nOne,1\nTwo,{cell}\n", target)
    assert str(raised.value) == words


def test_other_columns_are_guessed_but_none_that_may_give_a_rating_away():
    table = "text,q,Annotator,System,doc,comment,time,weight\nOne,1,Ana,A,d1,awful,1999,70\n"
    (row,) = (file := read(table)).records
    assert (row.translator, row.condition, row.document, row.note) == ("Ana", "A", "d1", None)
    assert (row.labels[0].seconds, row.labels[0].weight) == (0, None)
    assert file.warnings == ["Columns that were not read: “comment”, “time”, “weight”."]
    (row,) = read(table, note="comment", condition="").records
    assert (row.note, row.condition) == ("awful", None)


def test_a_row_needs_both_texts():
    file = read("a,b\nOne,Eins\nTwo,\n", texts=("a", "b"))
    assert ([row.mt for row in file.records], file.skipped) == (["Eins"], 1)
    assert "line 3" in file.warnings[0]


@pytest.mark.parametrize(
    "table",
    [
        "My survey\n\ntext,q\nOne,\nTwo,\n",
        "My survey\ntext\nOne\nTwo\n",
        "text,How good is it on the whole?\nOne,\nTwo,\n",
        "text,a,b\nOne,key,time\nTwo,,\n",
    ],
)
def test_the_header_is_the_row_that_names_the_texts(table):
    assert [row.source for row in read(table).records] == ["One", "Two"]


def test_a_missing_column_and_a_long_text_are_refused():
    with pytest.raises(InputError, match=r"no column “text”\. Its columns are “a”, “b”"):
        read("a,b\nOne,Two\n")
    with pytest.raises(InputError, match="line 2: over the limit"):
        read(f"text\n{'a' * 20_001}\n")
