"""Numbers are compared by value."""

import pytest
from babel.numbers import format_compact_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from gpal.checks import warnings_of
from gpal.checks.terms import Glossary
from gpal.checks.translation import Translation


def messages(source, target, pair):
    translation = Translation(source, target, "", *pair.split())
    return [each.message for each in warnings_of(translation, ["numbers"], Glossary())]


@pytest.mark.parametrize(
    ("source", "good", "bad", "pair"),
    [
        ("7 billion stars", "7 Mrd. Sterne", "7 Bio. Sterne", "en de"),
        ("7 billion stars", "sieben Milliarden Sterne", "7 Sterne", "en de"),
        ("7 trillion", "7 billones", "7 trillones", "en es"),
        ("3 billion", "3 mil millones", "3 billones", "en es"),
        ("3 billion", "3 mil milhões", "3 biliões", "en pt-PT"),
        ("3 billion", "3 bilhões", "3 milhões", "en pt-BR"),
        ("3 Billionen", "3 trillion", "3 billion", "de en"),
        ("40 Mio. Euro", "€40m", "€40", "de en"),
        ("A $40M loan", "Ein 40-Millionen-Kredit", "Ein Kredit über 40 $", "en de"),
        ("40 million euros", "40 M€", "40 €", "en fr"),
        ("40 billion euros", "40 Mds€", "40 M€", "en fr"),
        ("SEK 40 million", "40 MSEK", "40 SEK", "en sv"),
        ("40 million", "40 Mill.", "40 Tsd.", "en de"),
        ("40 million", "40 de milioane", "40 de miliarde", "en ro"),
        ("to 40 billion", "к 40 миллиардам", "к 40 миллионам", "en ru"),
        ("of 40 million", "40 miljoonan", "40 euron", "en fi"),
        ("40 million", "40 मिलियन", "40 करोड़", "en hi"),
        ("40 million", "milioni 40", "milioni 41", "en sw"),
        ("40 million baht", "40 ล้านบาท", "40 บาท", "en th"),
        ("⟦1⟧40⟦/1⟧ million", "⟦1⟧40⟦/1⟧ Millionen", "⟦1⟧40⟦/1⟧ Stück", "en de"),
        ("2.5 million", "2 milyon 500 bin", "3 milyon 500 bin", "en tr"),
        ("250,000", "2 लाख 50 हज़ार", "2 लाख 5 हज़ार", "en hi"),
        ("30 to 40 million", "3000万〜4000万", "300万〜4000万", "en ja"),
        ("5 million 30-year-olds", "5 Millionen Menschen mit 30", "5 Menschen mit 30", "en de"),
        ("60 miles", "60 mil", "600 mil", "en cs"),
        ("60 miles", "60 milles", "60 mille", "en fr"),
        ("1,000 times", "mil veces", "cien veces", "en es"),
        ("72,400 yen", "7万2400円", "7万2000円", "en ja"),
        ("72,400 yen", "七万二千四百円", "七万四千円", "en ja"),
        ("72,400 yen", "７２，４００円", "７２，０００円", "en ja"),
        ("1,150 yen", "千百五十円", "千五十円", "en ja"),
        ("325 million", "3億2千5百万", "3億2千5百", "en ja"),
        ("80 seats", "80席", "80万席", "en ja"),
        ("4億5000万円", "450 million yen", "45 million yen", "ja en"),
        ("3 trillion", "3万亿", "3亿", "en zh"),
        ("10,500", "一万零五百", "一万五千", "en zh"),
        ("35 km", "35千米", "350千米", "en zh"),
        ("450 million", "4억 5,000만", "45억", "en ko"),
        ("30 pieces", "30 조각", "300 조각", "en ko"),
        ("In 2019, millions left", "Als 2019 Millionen gingen", "Als 2018 viele gingen", "en de"),
        ("On 2 February", "El 2 de febrero", "El 3 de febrero", "en es"),
        ("1,000,000 views", "eine Million Aufrufe", "9 Millionen Aufrufe", "en de"),
        ("8 million views", "8 millones", "1 millón", "en es"),
        ("Article 31", "제31조", "제13조", "en ko"),
        ("4 cups in June", "6月にカップよっつ", "6月に5カップ", "en ja"),
        ("Am 25.03.2031", "On 25 March 2031", "On 25 April 2031", "de en"),
        ("Add .75 ml", "0,75 ml zugeben", "75 ml zugeben", "en de"),
        ("0,5 mm", "(.5 mm)", "(5 mm)", "de en"),
        ("See No.75", "Siehe Nr. 75", "Siehe Nr. 0,75", "en de"),
        ("At 9:41:07 PM", "Um 21:41:07", "Um 21:41:08", "en de"),
        ("At 9:41:07 PM", "21時41分7秒", "22時41分7秒", "en ja"),
        ("At 9:41 AM", "Um 09:41", "Um 21:41", "en de"),
        ("At 12:45 a.m.", "Um 0:45", "Um 1:45", "en de"),
        ("From 9:00 to 11:00 pm", "Von 21 bis 23 Uhr", "Von 21 bis 22 Uhr", "en de"),
        ("At 21:45", "午後9時45分", "午前9時45分", "en ja"),
    ],
)
def test_a_value_is_kept_or_changed(source, good, bad, pair):
    assert messages(source, good, pair) == []
    assert messages(source, bad, pair)


def test_a_warning_names_the_whole_numbers():
    assert messages("For 7 billion", "Für 7 Billionen Leute", "en de") == [
        "The number 7 billion has become 7 Billionen."
    ]


def test_a_magnitude_is_not_missed_in_an_unknown_language():
    assert messages("70 billion", "70 Milliarden", "") == []


LANGUAGES = "ar bg cs da de el es fi fr he hi hu id it ja ko nb nl pl pt ro ru sv th tr uk vi zh"


@pytest.mark.parametrize("language", [*LANGUAGES.split(), "zh-Hant", "pt-PT", "es-MX"])
@pytest.mark.parametrize("length", ["long", "short"])
def test_an_amount_as_cldr_writes_it_passes_and_another_magnitude_does_not(language, length):
    def written(value, locale, length):
        locale = locale.replace("-", "_")
        return format_compact_decimal(value, format_type=length, locale=locale, fraction_digits=3)

    for value in (47_000, 3_200_000, 250_000_000, 61_000_000_000):
        source, pair = written(value, "en", "long"), f"en {language}"
        assert messages(source, written(value, language, length), pair) == []
        assert messages(source, written(value * 1000, language, "long"), pair)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(21, 10**14))
def test_any_whole_number_is_read_in_groups_of_ten_thousand(value):
    groups = [
        (value // 10**power % 10**4, unit) for power, unit in ((12, "兆"), (8, "億"), (4, "万"))
    ]
    written = "".join(f"{count}{unit}" for count, unit in [*groups, (value % 10**4, "")] if count)
    assert messages(f"{value:,}", written, "en ja") == []
    assert messages(f"{value + 1:,}", written, "en ja")


PIECES = [
    *"0159.,:- 万億千十零三만$ม\U00011f51",
    " million",
    " Mrd.",
    " pm",
    " am",
    "0s",
    "⟦1/⟧",
    "May",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(TEXTS, st.sampled_from(["en en", "ja ja", "de de", ""]))
def test_any_text_has_its_own_numbers(text, pair):
    assert messages(text, text, pair) == []
