import pytest

from gpal.errors import InputError
from gpal.formats import is_document
from tests.formats.documents.text.samples import sources, translated, written

WRAPPED = (
    "A heading\n\nThe river runs past the old mill and under the\n"
    "bridge, where it slows. Boats wait there for\n"
    "Mr. Lee.\n- First item\n- Second item\n"
)


@pytest.mark.parametrize(
    "table",
    [
        "source\nHello there.\n",
        "Job 7\n\nsource, mt\nHi, Hola\n",
        "Hello.\tHola.\nBye.\tAdiós.\n",
        "a;b\nHello.;Hola.\nBye.;Adiós.\n",
        "English,German\nHi, Hallo\n",
        "Hi | Hola\nBye | Adiós\n",
    ],
)
def test_a_txt_with_a_header_or_cells_is_a_table(table):
    assert not is_document("a.txt", table.encode())
    assert not is_document("a.txt", table.encode("utf-16"))


@pytest.mark.parametrize(
    "prose",
    [
        "Text, notes and more\nYes, we can.\nNo, never.",
        "\tOne.\n\tTwo.",
        "Hello.",
        "Terms\n1.\tScope\n1.1\tWe deliver.\n(a)\tby sea;\n•\tor by air.",
        WRAPPED,
        '"Go," I said.\n"No," he said.',
        "It is 1,000.\nOr 2,500.",
    ],
)
def test_any_other_txt_is_prose(prose):
    assert is_document("a.txt", prose.encode())


def test_lines_stay_paragraphs_unless_the_text_is_wrapped():
    assert sources("a.txt", "One. Two\r\nThree\tFour") == ["One.", "Two", "Three", "Four"]
    first = "The river runs past the old mill and under the bridge, where it slows."
    assert sources("a.txt", WRAPPED)[:4] == [
        *("A heading", first, "Boats wait there for Mr. Lee.", "First item")
    ]
    assert translated("a.txt", WRAPPED) == WRAPPED
    assert translated("a.txt", WRAPPED, str.upper) == WRAPPED.upper()


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "en",
            ["It is approx. 5 kg incl. the box.", "It is approx. €5 incl. VAT.", "Pay max. 20."],
        ),
        ("en", ["It sold.", "iPhones do.", "NASA said so in 1999.", "20 were left."]),
        ("de", ["Es kostet 5 € inkl. MwSt. und mehr.", "Das ist viel."]),
        ("ru", ["Это прибл. пять дней.", "Да."]),
        ("ka", ["გამარჯობა მეგობარო.", "როგორ ხარ."]),
    ],
)
def test_an_abbreviation_ends_no_sentence_that_plainly_goes_on(language, expected):
    text = " ".join(expected)
    assert sources("a.txt", text, source_lang=language) == expected
    assert translated("a.txt", text, str.upper, source_lang=language) == text.upper()


def test_a_text_with_no_capitals_is_still_split():
    assert max(map(len, sources("a.txt", "we went home. " * 2000, source_lang="en"))) < 320


def test_the_encoding_and_the_line_ends_stay_if_they_can():
    text = "\ufeff  Café.\r\n\r\nTea."
    done = written("a.txt", text.encode("utf-16-be"), {"Tea.": "Té.\nSí."})
    assert done.data == text.replace("Tea.", "Té.\r\nSí.").encode("utf-16-be")
    old = "Le café est très chaud, déjà prêt.\nTea.".encode("cp1252")
    assert written("a.txt", old, {"Tea.": "Thé."}).data.endswith(b"Th\xe9.")
    done = written("a.txt", old, {"Tea.": "茶"})
    assert done.data.decode("utf-8-sig").endswith("prêt.\n茶") and "UTF-8" in done.warnings[0]


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match=r"a\.txt, line 2: this is not text"):
        sources("a.txt", b"Some text\nand\0more", encoding="utf-8")
