import pytest

from gpal.errors import InputError
from gpal.formats import guess_columns, read_file, read_table
from gpal.formats.tables.language_names import language_of
from gpal.service.files.request import FileRequest
from tests.formats.samples import pairs


def guess(headers, source=None, target=None):
    row = ",".join("Some words." for _ in headers.split(","))
    table = read_table("a.csv", f"{headers}\n{row}".encode(), languages=(source, target))
    found = guess_columns(table)
    return found.get("source"), found.get("mt")


@pytest.mark.parametrize(
    ("header", "tag"),
    [
        *(("English", "en"), ("DEUTSCH", "de"), ("Français", "fr"), ("Svenska", "sv")),
        *(("日本語", "ja"), ("Englisch", "en"), ("pt_br", "pt-BR"), ("English (UK)", "en-GB")),
        *(
            ("German (Germany)", "de-DE"),
            ("Deutsch (Schweiz)", "de-CH"),
            ("French [fr-CA]", "fr-CA"),
        ),
        *(("Chinese (Simplified)", "zh-Hans"), ("Spanish (Latin America)", "es-419")),
        *(("Price", None), ("SKU", None), ("QA", None), ("", None)),
    ],
)
def test_the_language_of_a_header(header, tag):
    assert language_of(header) == tag


@pytest.mark.parametrize(
    ("headers", "languages", "expected"),
    [
        ("SKU,English,German", (), ("English", "German")),
        ("Deutsch,Français", (), ("Deutsch", "Français")),
        ("en,de", (), ("en", "de")),
        ("OS,English text,German text", (), ("English text", "German text")),
        ("German,English", ("en", "de"), ("English", "German")),
        ("German,English", (None, "de"), ("English", "German")),
        ("German,English", ("en-GB",), ("English", "German")),
        ("English,German,French", ("en", "fr"), ("English", "French")),
        ("English,German,French", (), ("English", None)),
        ("English,German", ("en", "fr"), ("English", None)),
        ("English,German", ("fr", "de"), (None, "German")),
        ("English (US),English (UK)", ("en-GB", "en-US"), ("English (UK)", "English (US)")),
        ("English,English (UK)", ("en", "en-GB"), ("English", "English (UK)")),
        ("en,pt-PT,pt-BR", ("en", "pt-BR"), ("en", "pt-BR")),
        ("en,pt-PT,pt-BR", ("en", "pt"), ("en", None)),
        ("en,hr,no", ("en", "hr"), ("en", "hr")),
        ("source,German", (), ("source", "German")),
        ("English,German,No translation", (), ("English", "German")),
        ("source,OS", (), ("source", None)),
        ("English,German,MT", (), ("English", "MT")),
        ("German (target),English (source)", (), ("English (source)", "German (target)")),
        ("Target DE,Source EN", (), ("Source EN", "Target DE")),
        ("English,German (comments),German", (), ("English", "German")),
    ],
)
def test_columns_headed_by_a_language(headers, languages, expected):
    assert guess(headers, *languages) == expected


@pytest.mark.parametrize("above", ["", "Price list\n", "Client,Acme\nLanguages,German\n"])
@pytest.mark.parametrize("last", ["Zu.", ""])
def test_a_mostly_or_wholly_empty_target_is_still_the_target(above, last):
    data = f"{above}SKU,English,German,Price\nA1,Open it.,,4\nA2,Dry it.,,5\nA3,Shut.,{last},6"
    assert guess_columns(read_table("a.csv", data.encode()))["mt"] == "German"
    assert pairs("a.csv", data) == [("Open it.", ""), ("Dry it.", ""), ("Shut.", last)]


def test_semicolons_are_found_among_decimal_commas():
    data = "English;German;Price\nGo on.;Weiter.;9,50\nStop.;;4,00\nWait.;Warte.;2,25"
    assert pairs("a.csv", data) == [("Go on.", "Weiter."), ("Stop.", ""), ("Wait.", "Warte.")]


def test_languages_in_every_row_are_data():
    data = b"Phrase,From,Into\nGo on.,en,de\nStop.,English,French\nWait.,,"
    assert read_table("a.csv", data).headers == ["Phrase", "From", "Into"]


def test_a_language_and_its_translation_are_no_header():
    data = b"Choose a language.,Sprache waehlen.\nEnglish,Englisch\nGo on.,Weiter."
    assert len(read_table("a.csv", data).rows) == 3


@pytest.mark.parametrize(
    "data",
    [
        *("source\nGo on.", "English\nGo on.", "SKU,English,Price\nA1,Go on.,4.50"),
        *("id,source,comment\n1,Go on.,A button", "source,Output\nGo on.,"),
    ],
)
def test_a_table_with_no_mt_is_a_job(data):
    assert pairs("a.csv", data) == [("Go on.", "")]


def test_a_column_that_may_be_the_mt_is_asked_about():
    def read(**columns):
        files = [("a.csv", b"SKU,source,Output\nA1,Go on.,Weiter.")]
        return FileRequest(files=files, columns=columns).read()[0]

    for columns in ({}, {"id": "SKU"}):
        with pytest.raises(InputError, match="but “Output” may hold the MT"):
            read(**columns)
    assert read(mt="Output").records[0].mt == "Weiter."
    assert read(note="Output").records[0].mts == read(mt="").records[0].mts == ()
    assert "from scratch" in read(mt="").warnings[-1]


def test_a_column_in_another_language_is_not_taken_for_the_mt():
    with pytest.raises(InputError, match="“German” may hold the MT"):
        read_file("a.csv", b"English,German\nGo on.,Weiter.", source_lang="en", target_lang="fr")
