"""Named variables, printf's per cent sign, and ICU's apostrophes and branches."""

import pytest

from gpal.checks import warnings_of
from gpal.checks.terms import Glossary
from gpal.checks.translation import Translation

GIFTS = "{n, plural, one {# gift for {who}} other {# gifts for {who}}}"


def messages(source, target, language):
    translation = Translation(source, target, source_lang="en", target_lang=language)
    return [each.message for each in warnings_of(translation, ["variables"], Glossary())]


def plural(**branches):
    return "{n, plural, " + " ".join(f"{key} {{{text}}}" for key, text in branches.items()) + "}"


@pytest.mark.parametrize(
    ("source", "target", "language"),
    [
        ("%sender% sent %item%", "%item% kam von %sender%", "de"),
        ("The book of %user%", "%user%s Buch", "de"),
        ("The :field is empty", ":Field ist leer", "de"),
        ("The :field is empty", "この:fieldは空です", "ja"),
        ("Note: see below", "Note :voir plus bas", "fr"),
        ("%#@songs@ by %@", "%#@songs@ von %@", "de"),
        ("%d%% full", "%%%d dolu", "tr"),
        ("%d%% full", "Zu %d Prozent voll", "de"),
        ("%s is 5% off", "%s ist 5 % billiger", "de"),
        ("A gift from {who}", "Un cadeau d'{who}", "fr"),
        (GIFTS, plural(one="# don d''{who}", other="# dons d’{who}, c'est tout"), "fr"),
        (GIFTS, plural(one="Ein Geschenk für {who}", other="{n} Geschenke für {who}"), "de"),
        (GIFTS, "Für {who}: " + plural(one="# Geschenk", other="# Geschenke"), "de"),
        (GIFTS, plural(**{"=0": "Nichts"}, one="# für {who}", other="# für {who}"), "de"),
        (plural(one="It", other="# of {who}"), plural(one="Es", other="# von {who}"), "de"),
        (plural(other="# '{word}'"), plural(other="# '{語}'"), "ja"),
        (plural(other="# '}' or '{'"), plural(other="'{'か'}' #"), "ja"),
    ],
)
def test_a_good_message_has_no_warning(source, target, language):
    assert messages(source, target, language) == []


@pytest.mark.parametrize(
    ("source", "target", "language", "words"),
    [
        ("Bye, %guest%!", "Tschüs!", "de", "“%guest%” is missing"),
        ("In %seconds% s", "In %sekunden% s", "de", "“%seconds%” has become “%sekunden%”"),
        ("The :field is empty", "Das :Feld ist leer", "de", "“:field” has become “:Feld”"),
        ("The :min value", "Der :minimum Wert", "de", "“:min” has become"),
        ("Sent @total mails", "Mails gesendet", "de", "“@total” is missing"),
        ("Hi $guest", "Hallo $gast", "de", "“$guest” has become"),
        ('<a href="%s">Go</a>', '<a href="">Los</a>', "de", "“%s” is missing"),
        ("%#@songs@ left", "%#@Lieder@ übrig", "de", "“%#@songs@” has become"),
        ("%,d seats", "Plätze", "de", "“%,d” is missing"),
        ("%.1f%% full", "%.1f % voll", "de", "must be doubled"),
        (GIFTS, plural(one="# d'{who}", other="# d'{who}"), "fr", "apostrophe before “{who}”"),
        (GIFTS, plural(one="# {who}", other="# {who} un po'"), "it", "apostrophe before “}”"),
        ("It''s for {0}", "C''est d'{0}", "fr", "apostrophe before “{0}”"),
        (GIFTS, plural(one="# Geschenk", other="# für {who}"), "de", "from the branch “one”"),
        (GIFTS, plural(one="# für {who}", other="Für {who}"), "de", "“#” is missing from"),
        (GIFTS, plural(one="# {who}", few="#", many="# {who}", other="# {who}"), "pl", "“few”"),
        (GIFTS, plural(one="{who}", few="#{who}", many="#{who}", other="#{who}"), "ru", "“one”"),
        ("{who}: " + plural(one="a", other="b"), plural(one="{who}", other="b"), "de", "“other”"),
    ],
)
def test_a_fault_has_one_warning(source, target, language, words):
    (message,) = messages(source, target, language)
    assert words in message
