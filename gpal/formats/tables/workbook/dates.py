"""A count of days as a format code's date and time tokens show it."""

import datetime as dt
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from locale import windows_locale

from babel import Locale, UnknownLocaleError

from gpal.formats.tables.table import NumberStyle

_PART = re.compile(r"y+|m+|d+|h+|s+|\[(h+|m+|s+)\]", re.IGNORECASE)
_LOCALE = re.compile(r"\[\$[^-]*-([\w-]+).*\]")  # [$-407], [$-de-DE] or [$-de-DE,1]
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_LAST_DAY = 2_957_003  # in the year 9999, by either way of counting


def clock_or_date(tokens: list[str]) -> NumberStyle | None:
    """Return whether the tokens show a date, only a time, or neither."""
    if not (parts := set(_parts(tokens).values())):
        return None
    return "date" if parts & {"y", "month", "d"} else "clock"


def shown_date(
    tokens: list[str], days: float, literal: Callable[[str], str], *, from_1904: bool
) -> str | None:
    """Return the date or time, or None where a spreadsheet shows only ####."""
    if not 0 <= days < _LAST_DAY:
        return None
    parts = _parts(tokens)
    decimals = [at for at, token in enumerate(tokens) if token == "0"]
    seconds, fraction = divmod(
        int(days * 86_400 * 10 ** len(decimals[:3]) + 0.5), 10 ** len(decimals[:3])
    )
    # Spreadsheets count a 29 February 1900, which never was.
    epoch = dt.datetime(1904, 1, 1) if from_1904 else dt.datetime(1899, 12, 30 + (days < 60))
    moment = epoch + dt.timedelta(seconds=seconds)
    is_12_hour = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    digits = iter(f"{fraction:0{len(decimals[:3])}}")
    shown = []
    locale = _locale(next((found[1] for found in map(_LOCALE.fullmatch, tokens) if found), "en"))
    # Slavic languages and others decline a month's name beside a day's number.
    beside_day = any(part == "d" and len(tokens[at]) <= 2 for at, part in parts.items())
    for at, token in enumerate(tokens):
        if at in parts and token[0] == "[":
            shown.append(f"{seconds // _SECONDS_IN[parts[at]]:0{len(token) - 2}}")
        elif parts.get(at) in ("month", "d") and len(token) > 2:
            shown.append(_name(parts[at], len(token), moment, locale, beside_day))
        elif at in parts:
            shown.append(_shown_part(parts[at], len(token), moment, is_12_hour))
        elif token.lower() in ("am/pm", "a/p"):
            shown.append((token.upper() if len(token) > 3 else token).split("/")[moment.hour >= 12])
        else:
            shown.append(next(digits, "0") if token == "0" else literal(token))
    return "".join(shown)


def _parts(tokens: list[str]) -> dict[int, str]:
    """Return what each token of a date stands for, by its position: y, month, d, h, m or s."""
    found = [(at, t.lower().strip("[")[0]) for at, t in enumerate(tokens) if _PART.fullmatch(t)]
    letters = ["", *(letter for _, letter in found), ""]
    parts = {}
    for nth, (at, letter) in enumerate(found):
        by_a_time = letters[nth] == "h" or letters[nth + 2] == "s"
        is_minute = tokens[at][0] == "[" or (by_a_time and len(tokens[at]) <= 2)
        parts[at] = "month" if letter == "m" and not is_minute else letter
    return parts


def _shown_part(part: str, length: int, moment: dt.datetime, is_12_hour: bool) -> str:
    if part == "y":
        return str(moment.year) if length > 2 else f"{moment.year % 100:02}"
    hour = (moment.hour - 1) % 12 + 1 if is_12_hour else moment.hour
    numbers = {"month": moment.month, "d": moment.day, "h": hour, "m": moment.minute}
    return f"{numbers.get(part, moment.second):0{min(length, 2)}}"


def _name(part: str, length: int, moment: dt.datetime, locale: Locale, beside_day: bool) -> str:
    """Return the name of the month or the weekday."""
    width = "abbreviated" if length == 3 else "wide"
    if part == "d":
        return str(locale.days["format"][width][moment.weekday()])
    name = str(locale.months["format" if beside_day else "stand-alone"][width][moment.month])
    return name[0] if length == 5 else name


@lru_cache(maxsize=64)
def _locale(code: str) -> Locale:
    """Return the locale of a language tag or a hexadecimal Windows id, or English."""
    if re.fullmatch("[0-9A-Fa-f]{3,8}", code):
        code = windows_locale.get(int(code, 16) & 0xFFFF, "en")
    with suppress(ValueError, UnknownLocaleError):
        return Locale.parse(code.replace("-", "_"))
    return Locale("en")
