"""What Replace changes in one text, and what it leaves."""

from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpal.text.searching import Phrase


def replaced(text, find, new, *, case=False, word=False, language=None):
    return Phrase(find, match_case=case, whole_word=word, language=language).replace(text, new)


@pytest.mark.parametrize("word", [False, True])
@pytest.mark.parametrize(
    "markup",
    [
        *['<i class="menu" title="a > menu">', "</menu>", "<!-- menu -->", "&menu;"],
        *["{menu}", "{{ menu.name }}", "%menu%", "%(menu)s", ":menu", "%#@menu@"],
        *["https://a.example/menu?menu=1", "menu@a.example", "{menu, select, menu {} other {}}"],
    ],
)
def test_markup_stays(markup, word):
    assert replaced(f"menu {markup} menu", "menu", "carte", word=word) == f"carte {markup} carte"


@pytest.mark.parametrize(
    ("text", "find", "new", "wanted"),
    [
        ("{n, plural, other {other}}", "other", "autre", "{n, plural, other {autre}}"),
        ("Hi {usr}, <b>go</b>", "{usr}", "{user}", "Hi {user}, <b>go</b>"),
        ('<a href="//a.example">', "a.example", "b.example", '<a href="//b.example">'),
        ("<b>cat</b>s cat&eacute; <p>cat</p>s", "cat", "x", "<b>cat</b>s cat&eacute; <p>x</p>s"),
        ("A &amp; B & C", "&", "and", "A &amp; B and C"),
    ],
)
def test_whole_words_beside_markup_and_whole_pieces_of_it(text, find, new, wanted):
    assert replaced(text, find, new, word=True) == wanted


@pytest.mark.parametrize(
    ("text", "find", "new", "wanted"),
    [
        ("Tapa azul, la tapa, LA TAPA", "tapa", "funda", "Funda azul, la funda, LA FUNDA"),
        ("Tapa azul, la tapa", "Tapa", "Funda", "Funda azul, la funda"),
        ("Tapa azul", "Tapa", "funda", "Funda azul"),
        ("Крышка, крышка", "крышка", "ёмкость", "Ёмкость, ёмкость"),
        ("Der Deckel, der deckel", "deckel", "Verschluss", "Der Verschluss, der Verschluss"),
        ("Blue Lid. Blue lid.", "blue lid", "red cap", "Red Cap. Red cap."),
        ("TV nueva. La TV. TV rota.", "TV", "tele", "Tele nueva. La tele. Tele rota."),
        ("LA TAPA", "TAPA", "funda", "LA FUNDA"),
        ("Tablet, a tablet", "Tablet", "iPad", "iPad, a iPad"),
        ("Web site on the Web", "Web", "web", "Web site on the web"),
        ("a Pdf, a PDF, a pdf", "pdf", "PDF", "a PDF, a PDF, a PDF"),
        ("TAPA", "tapa", "{name} de&nbsp;tapa", "{name} DE&nbsp;TAPA"),
        ("Tapa", "tapa", "", ""),
    ],
)
def test_the_new_text_takes_the_capitals_of_the_old(text, find, new, wanted):
    assert replaced(text, find, new) == wanted


def test_with_case_matched_the_new_text_goes_in_as_typed():
    assert replaced("Tapa, tapa", "Tapa", "funda", case=True) == "funda, tapa"


def test_turkish_keeps_its_two_letters_apart():
    assert replaced("Tel, TEL", "tel", "ip", language="tr") == "İp, İP"
    assert replaced("Ilık, ılık, ilik", "ılık", "sıcak", language="tr") == "Sıcak, sıcak, ilik"


@pytest.mark.parametrize("word", [False, True])
@pytest.mark.parametrize(
    ("text", "find", "new", "wanted"),
    [
        ("هذا قلمٌ جديد", "قلم", "دفتر", "هذا دفترٌ جديد"),
        ("هذا خَطٌّ", "خط", "سطر", "هذا سطرٌ"),
        ("هذا قلمٌ", "قلم", "دفترُ", "هذا دفترُ"),
        ("هذا قلمٌ", "قلم", "", "هذا "),
        ("عِلْمُ عَلَمُ", "عِلْم", "فن", "فنُ عَلَمُ"),
        ("דרךְ מֶלֶךְ", "מלך", "שר", "דרךְ שר"),
        ("ein Ver\u00adschluss", "Verschluss", "Deckel", "ein Deckel"),
        ("می\u200cرود", "میرود", "رفت", "رفت"),
        ("10\u00a0kg, 10  kg", "10 kg", "x", "x, x"),
        ("a\u00a0b c", "\u00a0", "_", "a_b c"),
        ("ＵＳＢとｶﾞｲﾄﾞ", "ガイド", "案内", "ＵＳＢと案内"),
        ("ＵＳＢ線", "USB", "LAN", "LAN線"),
        ("a ﬁle", "file", "page", "a page"),
        (normalize("NFD", "한 하 việt"), "하", "x", normalize("NFD", "한 x việt")),
        ("กิน ก", "ก", "x", "กิน x"),
        ("มีUSB", "USB", "x", "มีx"),
        ("ज़ ज", "ज", "x", "ज़ x"),
    ],
)
def test_other_ways_to_write_the_same_word_are_replaced(text, find, new, wanted, word):
    assert replaced(text, find, new, word=word) == wanted


def test_an_indic_vowel_sign_is_an_ending():
    found = [replaced("किताबें", "किताब", "पुस्तक", word=word) for word in (False, True)]
    assert found == ["पुस्तकें", "किताबें"]


@pytest.mark.parametrize("between", [" <b>", "<br/>", " ⟦1⟧", "⟦1/⟧", "\n", "&nbsp;"])
def test_a_phrase_across_a_tag_is_left_to_be_changed_by_hand(between):
    phrase, text = Phrase("blue lid", match_case=False, whole_word=True), f"a blue{between}lid"
    assert (phrase.replace(text, "x"), phrase.is_interrupted(text)) == (text, True)
    assert not phrase.is_interrupted(f"a{between}blue lid")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("aAbé-水", max_size=12), st.text("aAbé-水", min_size=1, max_size=3))
def test_plain_text_is_replaced_as_python_does(text, find):
    assert replaced(text, find, "x", case=True) == text.replace(find, "x")
