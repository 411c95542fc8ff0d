"""Each check, on texts that are right and on texts that are not."""

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from gpal.checks import CHECKS, is_key, warnings_of
from gpal.checks.slips import Wordings
from gpal.checks.terms import Glossary
from gpal.checks.translation import Translation

FILES = "{n, plural, one {# file} other {# files}}"
WHO = "{who, select, she {Her {n, plural, one {cat} other {cats}}} other {Their pets}}"


def found(source, target, pair="en de", **more):
    languages = dict(zip(("source_lang", "target_lang"), pair.split(), strict=False))
    return warnings_of(Translation(source, target, **languages, **more), CHECKS, Glossary())


@pytest.mark.parametrize(
    ("source", "target", "pair"),
    [
        ("%s has %d", "%2$d hat %1$s", "en de"),
        ("%(who)s: %.2f%% of %1", "%.2f%% von %1: %(who)s", "en de"),
        ("100% sure, 50% off", "100%ig sicher, 50% Rabatt", "en de"),
        ("5% off", "%5 indirim", "en tr"),
        ("%5 indirim", "5% off", "tr en"),
        ("{} and {}", "{1} und {0}", "en de"),
        ("Hi {{ user.name }}, ${sum} {0:N2}", "{0:N2} ${sum}, hallo {{user.name}}", "en de"),
        ("Press {the red key}", "Drücke {die rote Taste}", "en de"),
        (FILES, "{n, plural, one {# plik} few {# pliki} many {# plików} other {# pliku}}", "en pl"),
        (FILES, "{n, plural, =1 {un archivo} other {{n} archivos}}", "en es"),
        (FILES, "{n, plural, other {#個}}", "en ja"),
        (FILES, "{n}個", "en ja"),
        (
            WHO,
            "{who, select, she {{n, plural, one {Katze} other {Katzen}}} other {Tiere}}",
            "en de",
        ),
        ("It is 1,234.50", "Es sind 1.234,5", "en de"),
        ("It is 1,234.50", "Es sind 1234,50", ""),
        ("It is 1,234.5", "هو ١٬٢٣٤٫٥", "en ar"),
        ("Room 250", "２５０号室", "en ja"),
        ("Version 2.5 or 1.2.3", "Fassung 2.5 oder 1.2.3", "en de"),
        ("On 03/25/2024", "Am 25.3.2024", "en de"),
        ("On 2024-03-25", "Am 25. März 2024", "en de"),
        ("At 6:30 pm or 11 p.m.", "À 18 h 30 ou 23h00", "en fr"),
        ("At 18:30", "18点30分", "en zh"),
        ("Some 1.4 billion", "Unos 1.400 millones", "en es"),
        ("Some 3 million", "約300万", "en ja"),
        ("In the 1990s", "In den 90ern", "en de"),
        ("Take 3, or forty", "Nimm drei", "en de"),
        ("Take forty", "Nimm 40", "en de"),
        ("See https://a.example/x%20d?n=55.", "（见https://a.example/x%20d?n=55）。", "en zh"),
        ("Write to jo@a.example.", "请写信给jo@a.example。", "en zh"),
        ("Microsoft Office", "Microsoft Office", "en de"),
        ("Save the file", "Save the file", "en-US en-GB"),
        ("You are wrong", "Vous vous trompez", "en fr"),
        ("Bora Bora,  then", "Bora Bora,  dann", "en de"),
        ("A ⟦1/⟧ b ⟦2/⟧", "Ein ⟦1/⟧ ein ⟦2/⟧", "en xx-private"),
    ],
)
def test_a_good_translation_has_no_warning(source, target, pair):
    assert found(source, target, pair) == []


@pytest.mark.parametrize(
    ("source", "target", "check", "words"),
    [
        ("Bye, {user}", "Tschüs, {Nutzer}", "variables", "“{user}” has become “{Nutzer}”"),
        ("%d in %s", "% d in %s!", "variables", "“%d” is missing"),
        ("%s or %s", "Nur %s", "variables", "“%s” is missing"),
        ("%s has %d", "%d hat %s", "variables", "changed places"),
        ("%1$s has %2$d", "%2$s hat %2$d", "variables", "“%1$s” has become “%2$s”"),
        ("Hi {{name}}", "Hallo {name}", "variables", "“{{name}}” has become “{name}”"),
        ("Pay ${sum}", "Zahle {sum} $", "variables", "“${sum}” has become “{sum}”"),
        ("Hello", "Hallo {x}", "variables", "“{x}” is not in the source"),
        (FILES, "{n, plural, one {# Datei} other {# Dateien}", "variables", "malformed"),
        (FILES, "{n, plural, other {# Dateien}}", "variables", "a branch for: one"),
        (FILES, "{n, plural, one {A} other {B}}", "variables", "“#” is missing"),
        (FILES, "{n, plural, one {#} viele {#} other {#}}", "variables", "keyword: viele"),
        (FILES, "{n} Dateien", "variables", "plural on “n” is missing"),
        ("{g, select, a {X} other {Y}}", "{g, select, other {Z}}", "variables", "branch for: a"),
        ("Only 340 left", "Nur 304 übrig", "numbers", "340 has become 304"),
        ("Only 340 left", "Nur wenige übrig", "numbers", "340 is missing"),
        ("Take 1.5 mg", "Nimm 15 mg", "numbers", "1.5 has become 15"),
        ("Take 1,500 mg", "Nimm 1,500 mg", "numbers", "another value"),
        ("Lift 5 kg", "Hebe 5000 kg", "numbers", "5 has become 5000"),
        ("Cut 10 by 10", "Schneide 10 mal 100", "numbers", "10 has become 100"),
        ("Take 3", "Nimm ٤", "numbers", "3 has become ٤"),
        ("See www.a.example/en", "Siehe www.a.example/de", "urls", "www.a.example/en"),
        ("Ask jo@a.example", "Frag jo@ a.example", "urls", "jo@a.example"),
        ("⟦1⟧Go⟦/1⟧", "⟦1⟧Los", "tags", "⟦/1⟧ is missing"),
        ("It costs 45", " ", "empty", "empty"),
        ("Save changes", "Save changes", "untranslated", "same as the source"),
        ("保存して閉じる", "保存して閉じる", "untranslated", "same as the source"),
        ("Go on", "Geh  weiter", "doubled-spaces", "two spaces"),
        ("And so", "Und und so", "doubled-words", "“Und”"),
        ("Name: ", "Name :", "end-spaces", "at the end"),
    ],
)
def test_a_fault_has_one_warning(source, target, check, words):
    (warning,) = found(source, target)
    assert (warning.check, words in warning.message, is_key(warning.key)) == (check, True, True)


@pytest.mark.parametrize("language", ["de", "de-CH", "fr", "es-MX", "hi", "ar-EG", "fa", "pt-BR"])
@pytest.mark.parametrize("value", [1234, 1234.5, 12345678.25, 0.125])
def test_a_number_as_cldr_writes_it_passes_and_ten_times_it_does_not(language, value):
    source, locale = f"a {format_decimal(value, locale='en')}", language.replace("-", "_")
    for factor, checks in ((1, []), (10, ["numbers"])):
        written = format_decimal(value * factor, locale=locale, numbering_system="default")
        assert [w.check for w in found(source, f"b {written}", f"en {language}")] == checks


def test_length_is_counted_in_composed_code_points_without_tags():
    texts = "⟦1⟧Go⟦/1⟧", "⟦1⟧Ole\u0301 😀⟦/1⟧"
    assert found(*texts, max_length=5) == []
    assert [w.message for w in found(*texts, max_length=4)] == [
        "The text has 5 characters; the limit is 4."
    ]


def test_a_space_that_the_mt_dropped_too_is_not_missed():
    assert found("Name: ", "名称：", "en zh", mt="名字：") == []


def test_a_key_outlasts_other_edits_but_not_another_fault():
    first, reworded, other = (found("For 250", t)[0].key for t in ("Für 25", "Um 25", "Für 52"))
    assert first == reworded != other


def test_only_the_less_usual_wordings_have_a_rival():
    wordings = Wordings(["Öffnen", "O\u0308ffnen ", "Auf", ""])
    assert [wordings.rival(text) for text in ("Öffnen", "Auf")] == [None, "Öffnen"]
    assert [Wordings("ab").rival(text) for text in "ab"] == ["b", "a"]


PIECES = [*"{}#%$,.: 019٣７sd@\n", "{n, plural,", "other {", "⟦1⟧", "www.", " pm", "0s", "万", "가"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_any_text_can_be_checked_and_keeps_its_own_numbers_and_addresses(source, target):
    keys = [warning.key for warning in found(source, target)]
    assert len(set(keys)) == len(keys)
    assert not {w.check for w in found(source, source, "en en")} & {"numbers", "urls"}


@pytest.mark.parametrize(
    ("source", "target", "problem"),
    [
        ("Click <b>Save</b>.", "<b>Speichern klicken.", "“</b>” is missing"),
        ("Click <b>Save</b>.", "<b>Speichern< /b> klicken.", "“</b>” is missing"),
        ("Click <0>Save</0>.", "</0>Speichern<0> klicken.", "“</0>” is out of order"),
        ("One<br>two", "Eins zwei", "“<br/>” is missing"),
        ("<i>One</i>", "<i><i>Eins</i>", "“<i>” is there more often than in the source"),
        ('Go <a href="/x">home', "Nach Hause", "“<a>” is missing"),
        ('<a title="Home">Go</a><br>', '<A title="Start">Los</A><br />', None),
        ("<b>One</b> <i>two</i>", "<i>Zwei</i> <b>eins</b>", None),
        ("end</b> and <b>start", "Ende</b> und <b>Anfang", None),
        ("Press <Enter> if a <b or c> d", "Drücke <Eingabe>", None),
    ],
)
def test_tags_that_are_written_out(source, target, problem):
    messages = [each.message for each in found(source, target) if each.check == "tags"]
    assert messages == ([f"The tag {problem}."] if problem else [])
