"""The numbers in a text, with their values: "1,250.5", "2 Mrd.", "1億2000万", "4:05 pm"."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

import regex
from rapidfuzz.distance import Prefix

from gpal.checks.locales import afternoon_words, decimal_mark, magnitudes, months
from gpal.normal_forms import folded
from gpal.text.markup import GAP

#: Values that together make one number, as the fields of a date do. Mostly there is one.
PossibleValues = frozenset[Decimal]

_HAN_DIGITS = str.maketrans("〇零一二两兩三四五六七八九", "0012223456789")
_HAN_UNITS = {
    unit: 10**power
    for power, units in {
        1: "十십",
        2: "百백",
        3: "千천",
        4: "万萬만",
        8: "億亿억",
        12: "兆조",
    }.items()
    for unit in units
}
# These also begin units of measure (千米, 百分点), or mean "mega" and "article".
_DOUBTFUL_UNIT = regex.compile(r"\W*[十십百백千천兆조]|\W+만")
#: Words that may multiply a number, whatever the language, and that CLDR lacks in some.
_COMMON = {
    word: 10**power
    for power, words in {
        3: "k tsd thousand ngàn الف",
        5: "lakh lakhs",
        6: "m mm mn mln mio mill million",
        7: "crore crores",
        9: "b bn bln md mds mia mld mrd billion milliard milliards "
        "millardo millardos tỉ بليون بلايين",
        12: "tn trn trillion تريليون",
    }.items()
    for word in words.split()
}

_GROUP = "[ \u00a0\u202f\u2009'’٬]"
_FIGURE = (
    rf"\d{{1,3}}(?:{_GROUP}\d{{3}}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫．]\d+|，\d{{3}}(?!\d))*"
    r"|(?<![^\s\p{Sc}\p{Sm}\p{Pd}\p{Ps}\ufffc])\.\d+(?![.\d])|[〇零一二两兩三四五六七八九]+"
)
_NUMBER = regex.compile(
    rf"(?P<clock>\d{{1,2}}(?:[:：]|\s?h\s?)[0-5]\d(?:[:：][0-5]\d)?)(?!\d)|{_FIGURE}|[十百千万萬]"
)
_NEXT_FIGURE = regex.compile(rf"(\s?)零?({_FIGURE})")
# "20 de milioane", "a 5-million loan", "300多万", "5 MEUR". A tag may stand between.
_NEXT_WORD = regex.compile(
    rf"[\s\ufffc-]{{0,4}}(?:de (?=mi(?:i|lioane|liarde)\b)|[多余])?"
    rf"([{''.join(_HAN_UNITS)}]|(?:พัน|หมื่น|แสน|ล้าน)"
    r"|[\p{L}\p{M}]+?(?=(?:EUR|USD|GBP|CHF|[SN][EO]K|DKK|kr)?(?![\p{L}\p{M}])))"
)
_DIGITS = regex.compile(r"\d+")
_RARE_DIGIT = regex.compile(r"(?![\x00-\uffff])\d")
#: A word, and the digit before it if there is one.
_WORD = regex.compile(r"(?<=(\d\W{0,4})?)[\p{L}\p{M}]+")
_CURRENCY_BEFORE = regex.compile(r"(?<=\p{Sc}\s?)")
_AM = regex.compile(r"\s?a\.?\s?m\b", regex.IGNORECASE)
_PM = regex.compile(r"\d\s?p\.?\s?m\b", regex.IGNORECASE)
_DECADE = regex.compile(r"\d{3}0'?s\b")
# In "2019 Millionen Menschen", millions of people did something in 2019.
_YEAR = regex.compile(r"(19|20)\d\d")
_MOST_WORDS = 12
#: The most characters between the ends of a range: "2 to 3 million".
_RANGE_GAP = 8


@dataclass(frozen=True)
class Numeral:
    written: str
    #: All that it may stand for: "6 pm" is 6 or 18, and "5 m" is 5 or 5,000,000.
    readings: frozenset[PossibleValues]
    #: The readings of its first figure alone: 2, of "2 million".
    figure: frozenset[PossibleValues]

    @property
    def is_in_digits(self) -> bool:
        return bool(_DIGITS.search(self.written))


def numbers_in(text: str, language: str | None) -> list[Numeral]:
    """Return the numbers in digits or in Chinese numerals, in order."""
    numbers: list[Numeral] = []
    # `regex` knows the digits of a later Unicode than `Decimal` does.
    text = _RARE_DIGIT.sub(lambda digit: digit[0] if digit[0].isdecimal() else GAP, text)
    end = 0
    after_noon = _PM.search(text) or any(map(folded(text).__contains__, afternoon_words(language)))
    while match := _NUMBER.search(text, end):
        is_close = match.start() - end <= _RANGE_GAP
        values = [] if match["clock"] else _values(match[0], language)
        figure = frozenset(_alone(values) or _fields(match[0]))
        readings, end, factor = set(figure), match.end(), 1
        if values:
            amounts = [_amount(match, value, language) for value in values]
            readings = {reading for each, _, _ in amounts for reading in each}
            _, end, factor = amounts[0]
        if _DECADE.match(text, match.start()):
            readings |= _alone([Decimal(match[0][2:4])])
        elif match["clock"] or after_noon or _AM.match(text, end):
            readings |= set(_times(match, after_noon=bool(after_noon)))
        if factor > 1 and is_close and numbers and numbers[-1].readings >= numbers[-1].figure:
            lower = _alone([value * factor for each in numbers[-1].figure for value in each])
            numbers[-1] = replace(numbers[-1], readings=numbers[-1].readings | lower)
        written = text[match.start() : end].replace(GAP, "")[:40]
        numbers.append(Numeral(written, frozenset(readings), figure))
    return numbers


def named_values(text: str, language: str | None) -> set[Decimal]:
    """Return the values of the words that a translation may give in digits: May, thousand."""
    dates, factors = months(language), magnitudes(language, "long")
    values = (
        dates.get(word[0]) or (None if word[1] else factors.get(folded(word[0])))
        for word in _WORD.finditer(text)
    )
    return {Decimal(value) for value in values if value}


def knows_magnitudes(language: str | None) -> bool:
    """Whether a lost "million" can be seen. Languages that count in lakhs borrow the word."""
    return not {10**4, 10**6}.isdisjoint(magnitudes(language, "long").values())


def _amount(
    first: regex.Match[str], value: Decimal, language: str | None
) -> tuple[set[PossibleValues], int, int]:
    """Return the readings of a figure with the words after it, their end, and the last factor.

    A word multiplies all the smaller parts before it: 1億2千5百万 is 1億 + (2千 + 5百) × 万.
    """
    text, end = first.string, first.end()
    parts, factor, may_be_two, after_figure = [value], 1, False, True
    is_money = bool(_CURRENCY_BEFORE.match(text, first.start()))
    unit = _HAN_UNITS.get(first[0], 0)  # "千五百" starts with no figure
    for _ in range(_MOST_WORDS):
        figure = _NEXT_FIGURE.match(text, end) if unit else None
        if figure and (rest := _values(figure[2], language)) and rest[0] < unit:
            parts.append(rest[0])
            end, after_figure = figure.end(), True
            may_be_two |= bool(figure[1]) or first[0][-1].isdecimal() != figure[2][-1].isdecimal()
        word = _NEXT_WORD.match(text, end)
        if not word or not (unit := _factor(folded(word[1]), language, is_money=is_money)):
            break
        smaller = [parts.pop()] if after_figure and (figure or first[0] not in _HAN_UNITS) else []
        while parts and parts[-1] <= unit:
            smaller.append(parts.pop())
        parts.append(sum(smaller or [Decimal(1)], Decimal()) * unit)
        end, factor, after_figure, is_money = word.end(), unit, False, False
    total = sum(parts, Decimal())
    perhaps = _possible_factors(folded(word[1]), language) if word else []
    readings = _alone([total, *(total * each for each in perhaps)])
    if may_be_two:  # "5 million 20-year-olds"
        readings.add(frozenset(parts))
    if _DOUBTFUL_UNIT.fullmatch(text, first.end(), end) or _YEAR.fullmatch(first[0]):
        readings |= _alone([value])
    return readings, end, max([factor, *perhaps[:1]])


def _factor(word: str, language: str | None, *, is_money: bool) -> int:
    """Return what a word surely multiplies by, or 0. "5 m" and Czech "5 mil" may be lengths."""
    short = magnitudes(language, "short")
    if is_money:
        short = {"k": 10**3, "m": 10**6, "bn": 10**9} | short
    is_sure = is_money or (len(word) > 2 and word != "mil")
    return (
        _HAN_UNITS.get(word)
        or magnitudes(language, "long").get(word)
        or short.get(word, 0) * is_sure
    )


def _possible_factors(word: str, language: str | None) -> list[int]:
    """Return what a word may multiply by, as an abbreviation or an inflected form."""
    shared = [
        (Prefix.similarity(word, known), factor)
        for known, factor in magnitudes(language, "long").items()
    ]
    most = max([3, *(length for length, _ in shared)])
    listed = [each[word] for each in (magnitudes(language, "short"), _COMMON) if word in each]
    return listed + [factor for length, factor in shared if length == most]


def _times(match: regex.Match[str], *, after_noon: bool) -> Iterator[PossibleValues]:
    """Yield a figure's readings as a time on either clock, in one piece and field by field."""
    hour, *rest = _DIGITS.findall(match[0]) or [""]
    if len(hour) not in (1, 2) or any(len(field) != 2 for field in rest):
        return
    hours = {int(hour)}
    if _AM.match(match.string, match.end()):
        hours.add(int(hour) % 12)
    elif after_noon and int(hour) < 12:
        hours.add(int(hour) + 12)
    for each in hours:
        yield frozenset([Decimal(f"{each}.{''.join(rest)}")])
        yield frozenset([Decimal(each), *filter(None, map(Decimal, rest))])


def _values(written: str, language: str | None) -> list[Decimal]:
    """Return a figure's values. Only one like "1,250" has two, and then its language decides."""
    if written in _HAN_UNITS:
        return [Decimal(_HAN_UNITS[written])]
    plain = regex.sub(_GROUP, "", unicodedata.normalize("NFKC", written)).translate(_HAN_DIGITS)
    mark = "." if "٫" in plain else decimal_mark(language)
    plain, values = plain.replace("٫", "."), {}
    for point, group in (".,", ",."):
        whole = rf"\d*|(?!0)\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"  # India groups by two
        if regex.fullmatch(rf"(?:{whole})(?:[{point}]\d+)?", plain):
            values[point] = Decimal(plain.replace(group, "").replace(point, "."))
    return [values[mark]] if mark in values else sorted(set(values.values()))


def _alone(values: list[Decimal]) -> set[PossibleValues]:
    return {frozenset([value]) for value in values}


def _fields(written: str) -> set[PossibleValues]:
    """Return the reading of a date, a time or a version, which a translation may write apart."""
    return {frozenset(map(Decimal, _DIGITS.findall(written)))}
