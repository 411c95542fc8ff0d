"""What the checks need to know of a language. It comes from Unicode's CLDR, through Babel."""

import re
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from gpal.normal_forms import folded

# Categories that only fractions or millions reach are left to a message's `other`.
_EVERYDAY_COUNTS = range(200)


@lru_cache(maxsize=256)
def decimal_mark(language: str | None) -> str | None:
    """Return the point or the comma, or None for an unknown language."""
    locale = _locale(language)
    return get_decimal_symbol(locale) if locale else None


@lru_cache(maxsize=256)
def plural_categories(language: str | None, *, ordinal: bool = False) -> dict[str, set[int]]:
    """Return a language's plural categories, each with the everyday counts that take it."""
    categories: dict[str, set[int]] = {}
    if locale := _locale(language):
        rule = locale.ordinal_form if ordinal else locale.plural_form
        for count in _EVERYDAY_COUNTS:
            categories.setdefault(rule(count), set()).add(count)
    return categories


@lru_cache(maxsize=256)
def magnitudes(language: str | None, length: str) -> dict[str, int]:
    """Return the "long" or "short" words that multiply the number before them, and by what."""
    factors: dict[str, int] = {}
    locale = _locale(language)
    for sizes in locale.compact_decimal_formats.get(length, {}).values() if locale else ():
        for size, form in sizes.items():
            if parts := re.fullmatch(r"(0+)\s?(?:de )?([^\d\s'.॰;]+)['.॰]*", folded(form.pattern)):
                factors[parts[2]] = int(size) // 10 ** (len(parts[1]) - 1)
    return factors


@lru_cache(maxsize=256)
def months(language: str | None) -> dict[str, int]:
    """Return the months' numbers by their names, in full and cut short."""
    locale = _locale(language)
    return {
        written.rstrip("."): month
        for widths in (locale.months.values() if locale else ())
        for width in ("wide", "abbreviated")
        for month, name in widths[width].items()
        for written in (name, name.capitalize())
    }


@lru_cache(maxsize=256)
def afternoon_words(language: str | None) -> set[str]:
    """Return the folded words that put an hour after noon: "午後", "de la tarde"."""
    locale = _locale(language)
    return {
        folded(name)
        for width in ("wide", "abbreviated")
        for period, name in (locale.day_periods["format"][width].items() if locale else ())
        if period.startswith(("pm", "afternoon", "evening", "night")) and folded(name) != "pm"
    }


def _locale(language: str | None) -> Locale | None:
    """Return the nearest locale: a tag's last parts are dropped until CLDR knows it."""
    if not language or language == "und":
        return None
    try:
        return Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        return _locale(language.rpartition("-")[0])
