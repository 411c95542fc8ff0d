import codecs

import pytest

from gpal.errors import InputError
from gpal.formats import decoding
from gpal.formats.decoding import decode

PLAIN = "Close the door,Shut the door\n"


def read(*arguments):
    decoded = decode(*arguments)
    return decoded.open().read(), decoded.warnings


@pytest.mark.parametrize(
    "text",
    ["a +AOkA6Q- b,c", '<meta charset="iso-8859-2">,é', "\x1b[0m,b", PLAIN * 9000 + "é,ł"],
    ids=["like UTF-7", "markup", "escape", "late accents"],
)
def test_utf8_is_read_without_a_warning_whatever_it_holds(text):
    assert read("a.csv", text.encode()) == (text, [])


@pytest.mark.parametrize("text", ["20 °C,b", "£5,b", PLAIN * 9000 + "It’s 5 €,b"], ids=len)
def test_what_excel_saves_in_western_europe(text):
    text = f"source,mt\n{PLAIN}{text}\n"
    decoded = decode("a.csv", text.encode("cp1252"))
    assert decoded.open().read() == text
    assert "guessed" in decoded.warnings[0]


def test_a_named_encoding_is_used():
    assert read("a.csv", "ő,ű".encode("cp852"), "IBM852") == ("ő,ű", [])


@pytest.mark.parametrize("name", ["klingon", "hex", "idna", "undefined", "a\0"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="is not known"):
        decode("a.csv", b"a,b", name)


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"a\nb\ncaf\xe9\n", "utf8"),
        (b"a\nb\n\x81\n", "cp1252"),
        (codecs.BOM_UTF8 + b"a\nb\ncaf\xe9\n", "utf-8-sig"),
        ("é\nü\né".encode()[:-1], None),
        ("a\nb\nc".encode("utf-16")[:-1], None),
    ],
)
def test_bytes_that_do_not_fit_are_refused_by_their_line(data, named):
    with pytest.raises(InputError, match=r"a\.csv, line 3"):
        decode("a.csv", data, named)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("iso-2022-jp", "Close the lid.\tふたを閉めてください。\n"),
        ("iso-2022-kr", "Close the lid.\t뚜껑을 닫으십시오.\n"),
    ],
)
def test_an_encoding_of_seven_bits_is_not_taken_for_ascii(encoding, text):
    found, (warning,) = read("a.tsv", text.encode(encoding))
    assert found == text and encoding in warning.lower()


def test_nul_and_the_end_mark_of_dos_are_dropped():
    assert read("a.csv", b"a\0,b\r\n\x1a", "ascii")[0] == "a,b\r\n"


@pytest.mark.parametrize("size", range(5, 12))
def test_a_letter_may_straddle_two_chunks(monkeypatch, size):
    monkeypatch.setattr(decoding, "_CHUNK", size)
    text = "日本\n語😀\né\n"
    assert read("a.csv", text.encode(), "utf8")[0] == text
    with pytest.raises(InputError, match="line 4"):
        decode("a.csv", text.encode() + b"\xff\n\n", "utf8")
