import pytest

from gpal.errors import InputError
from gpal.formats import ParsedFile, read_file, write_table
from gpal.formats.tables.columns import engine_header


def read(*rows: str) -> ParsedFile:
    return read_file("job.tsv", "\n".join(rows).replace("|", "\t").encode())


def times(file):
    return [(label.seconds, label.condition) for r in file.records for label in r.labels]


def mts(file):
    return [[(mt.engine, mt.text) for mt in record.mts] for record in file.records]


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".xlsx", ".jsonl"])
@pytest.mark.parametrize("header", ["condition", "Engine", "system", "MT engine"])
def test_a_row_names_its_engine_or_scratch(extension, header):
    rows = [
        ["a", "One.", "", 9, "From  Scratch"],
        ["a", "One.", "Eins.", 4, "Deep L"],
        ["b", "Two.", "Zwei.", 5, " deepl"],
        ["c", "Three.", "", None, "scratch"],
    ]
    data = write_table(extension, ["id", "source", "mt", "seconds", header], rows)
    file = read_file(f"job{extension}", data)
    assert mts(file) == [[], [("Deep L", "Eins.")], [("Deep L", "Zwei.")], []]
    assert times(file) == [(9, "scratch"), (4, "Deep L"), (5, "Deep L")]
    assert (file.skipped, file.warnings) == (0, [])


def test_a_scratch_time_beside_an_mt_is_not_a_post_editing_time():
    file = read("source|mt|seconds|condition", "One.|Eins.|9|scratch")
    assert (mts(file), times(file)) == ([[(None, "Eins.")]], [(9, "scratch")])


def test_a_human_translation_is_scratch_only_with_no_mt():
    file = read("source|mt|seconds|system", "One.||9|HT", "Two.|Zwei.|3|HT", "Six.|Sechs.|3|n/a")
    assert times(file) == [(9, "scratch"), (3, "HT"), (3, None)]


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("Two.||3|skratch", "is not a label: line 3"),
        (f"Two.|Zwei.|3|{'x' * 61}", "over 60 characters was not used: line 3"),
        ("\n".join(f"Two.|Zwei.|3|lot {n}" for n in range(20)), "does not name engines"),
    ],
    ids=["misspelt", "name", "many"],
)
def test_nonsense_only_warns(row, warning):
    file = read("source|mt|seconds|condition", "One.|Eins.|2|google", row)
    assert times(file)[0][0] == 2
    assert all(condition != "scratch" for _, condition in times(file))
    assert [each for each in file.warnings if warning in each]


@pytest.mark.parametrize("row", ["Two.||soon|scratch", f"{'x' * 20_001}||3|scratch"], ids=len)
def test_a_row_from_scratch_is_checked_like_any_other(row):
    with pytest.raises(InputError, match="line 3"):
        read("source|mt|seconds|condition", "One.|Eins.|2|google", row)


@pytest.mark.parametrize(
    "headers",
    ["mt_deepl|mt_google", "MT (deepl)|MT（google）", "MT deepl|Machine translation [google]"],
)
def test_a_column_for_each_engine(headers):
    file = read("A title", f"source|{headers}", "One.|Eins.|Ein.", "Two.||Zwo.", "Six.||")
    assert mts(file) == [[("deepl", "Eins."), ("google", "Ein.")], [("google", "Zwo.")], []]
    assert file.warnings == []


def test_a_time_is_for_the_engine_that_its_row_names():
    file = read(
        "source|mt_deepl|mt_google|engine|seconds",
        *("One.|Eins.|Ein.|Google|4", "Two.|Zwei.|Zwo.|bing|5", "Six.|Sechs.|Sex.|scratch|6"),
    )
    assert times(file) == [(4, "google"), (6, "scratch")]
    assert file.records[0].labels[0].mt.text == "Ein."
    assert file.warnings == ["A row with no MT by the engine that it names is not a label: line 3."]


@pytest.mark.parametrize(
    ("header", "cell"),
    [("mt_score", "good"), ("mt_bleu", "0.4"), ("MT (fr)", "Un."), ("mt_comment", "Too free.")],
)
def test_a_column_about_the_mt_is_no_engine(header, cell):
    file = read(f"source|mt|{header}", f"One.|Eins.|{cell}")
    assert mts(file) == [[(None, "Eins.")]]
    assert file.warnings == [f"Columns that were not read: “{header}”."]


@pytest.mark.parametrize("engine", ["DeepL Pro", "tokens", "de", "2", "GPT (4)", "(x)", "_x"])
def test_every_engine_has_a_header(engine):
    file = read(f"source|mt|{engine_header(engine)}", "One.|Eins.|Ein.")
    assert mts(file) == [[(None, "Eins."), (engine, "Ein.")]]


def test_an_id_clashes_only_by_its_source():
    rows = "id|source|mt|engine", "a|One.|Eins.|x", "a|One.|Ein.|y"
    assert read(*rows).warnings == []
    assert read(*rows, "a|One.|Uno.|x").warnings == []
    assert "(line 2 and line 4)" in read(*rows, "a|Two.|Zwei.|z").warnings[0]
