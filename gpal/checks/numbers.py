"""A translation has the values of its source's numbers, however its language writes them."""

import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal

from gpal.checks.numerals import Numeral, knows_magnitudes, named_values, numbers_in
from gpal.checks.translation import Findings, Translation
from gpal.text.markup import prose

#: Whole numbers up to 20 are often spelled out, so their absence alone is no fault.
_SPELLED_OUT = frozenset(frozenset([Decimal(number)]) for number in range(21))


def check_numbers(translation: Translation) -> Findings:
    if not re.search(r"\d", translation.source):
        return
    languages = translation.source_lang, translation.target_lang
    source, target = map(prose, (translation.source, translation.target), languages)
    wanted, in_source = _read(source, *languages)
    found, in_target = _read(target, *reversed(languages))
    missing, added = _unmatched(wanted, in_target), _unmatched(found, in_source)
    if not wanted or not (missing or added):
        return
    # A month may become a number, unless both texts name it.
    source_names, target_names = map(named_values, (source, target), languages)
    missing = _unmatched(missing, in_target | (target_names - source_names))
    added = _unmatched(added, in_source | (source_names - target_names))
    if added and not missing:  # one of two equal numbers may have changed
        lost = Counter(wanted) - Counter(found)
        missing = [number for number in lost if number in found]
    if len(missing) == len(added) == 1 and missing[0].written != added[0].written:
        old, new = missing[0].written, added[0].written
        yield f"{old} {new}", f"The number {old} has become {new}."
        return
    copied = {number.written for number in added}
    for number in missing:
        if (written := number.written) in copied:
            yield written, f"The number {written} has another value in the target language."
        elif added or not number.figure & _SPELLED_OUT:
            yield written, f"The number {written} is missing or changed."


def _read(text: str, language: str | None, other: str | None) -> tuple[list[Numeral], set[Decimal]]:
    """Return the numbers in digits, which the other text must have, and all values that it may."""
    numbers = numbers_in(text, language)
    if not knows_magnitudes(other):  # then its "million" is an unknown word after the same figure
        numbers = [replace(each, readings=each.readings | each.figure) for each in numbers]
    values = {value for each in numbers for reading in each.readings for value in reading}
    return [each for each in numbers if each.is_in_digits], values


def _unmatched(numbers: list[Numeral], values: set[Decimal]) -> list[Numeral]:
    return [each for each in dict.fromkeys(numbers) if not any(r <= values for r in each.readings)]
