"""A number as its format code shows it (ECMA-376, part 1, §18.8.31), in an English locale.

No library for Python does this and is well kept: ssf no longer starts, and IronCalc 0.9 and
Formualizer 0.13 show fractions and some currencies wrongly.
"""

import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from itertools import takewhile

from gpal.formats.tables.table import Number, NumberStyle
from gpal.formats.tables.workbook.dates import clock_or_date, shown_date

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[([<>=]{1,2})\s*(-?\d+\.?\d*)\]")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"=": operator.eq, "<>": operator.ne},
}
#: What each digit placeholder shows when it has no digit. Spaces that only align are left out.
_EMPTY = {"0": "0", "#": "", "?": ""}
_LONGEST_CODE = 255

# Those that follow the reader's own settings are shown as ISO 8601, which nobody misreads.
_SHORT_DATE = "yyyy-mm-dd"
_BUILT_IN = {
    **dict.fromkeys((14, *range(27, 32), 34, 35, 36, *range(50, 59)), _SHORT_DATE),
    **{22: f"{_SHORT_DATE} h:mm", 32: "h:mm", 33: "h:mm:ss", 47: "mm:ss.0"},
    44: '"$"#,##0.00;"$"(#,##0.00);"$"-',
}


def built_in(number: int) -> str:
    """Return the code of a format that workbooks give only by its number."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    return str(_BUILT_IN.get(number) or BUILTIN_FORMATS.get(number, "General"))


def general(value: float) -> str:
    """Return the number in the 15 digits that a spreadsheet keeps, as a wide column shows it."""
    text = f"{value + 0.0:.15G}"
    return f"{Decimal(text):f}" if 1e-9 <= abs(value) < 1e-4 else text


class NumberFormat:
    """A format code: up to four sections, for positive numbers, negative ones, zero and text."""

    def __init__(self, code: str, *, from_1904: bool = False) -> None:
        self._from_1904 = from_1904
        sections: list[list[str]] = [[]]
        for token in _TOKEN.findall(code[:_LONGEST_CODE]):
            if token == ";":
                sections.append([])
            else:
                sections[-1].append(token)
        self._text = sections.pop() if "@" in sections[-1] else []
        self._sections = sections[:3] or [["General"]]
        self._conditions = [
            next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in self._sections
        ]

    def text(self, text: str) -> str:
        return "".join(text if t == "@" else _literal(t) for t in self._text) or text

    def number(self, value: float) -> Number:
        tokens, signed = self._section(value)
        style: NumberStyle | None = clock_or_date(tokens)
        if style:
            shown = shown_date(tokens, value, _literal, from_1904=self._from_1904)
            return Number(general(value) if shown is None else shown.strip(), value, style)
        with localcontext(rounding=ROUND_HALF_UP):
            text = _shown_number(tokens, Decimal(f"{abs(value):.15g}")).strip()
        sign = "-" if signed and value < 0 and re.search("[1-9]", text) else ""
        return Number(sign + text, value, "percent" if "%" in tokens else "number")

    def _section(self, value: float) -> tuple[list[str], bool]:
        """Return the section for a value, and whether a minus sign has to be added to it."""
        sections = self._sections
        if not any(self._conditions):
            number = 1 if value < 0 else 2 if value == 0 else 0
            return (sections[number], False) if 0 < number < len(sections) else (sections[0], True)
        for number, (section, test) in enumerate(zip(sections, self._conditions, strict=True)):
            if not test and number == 1 and len(sections) == 3:
                if value < 0:
                    return section, False
            elif not test:
                return section, True
            elif _COMPARISONS.get(test[1], operator.eq)(value, float(test[2])):
                return section, not (test[1] in ("<", "<=") and float(test[2]) <= 0)
        return ["General"], True


def _literal(token: str) -> str:
    if token[0] == '"':
        return token.strip('"')
    if token.startswith("[$"):  # a currency and a locale: [$€-407]
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":  # a colour or a condition; padding
        return ""
    return token.removeprefix("\\") or token


def _shown_number(tokens: list[str], value: Decimal) -> str:
    value = value.scaleb(2 * tokens.count("%"))
    lower = [token.lower() for token in tokens]
    if "general" in lower or not _EMPTY.keys() & tokens:
        return "".join(
            general(float(value)) if t.lower() == "general" else _literal(t) for t in tokens
        )
    for at, token in enumerate(lower):
        if token in ("e+", "e-"):
            return _scientific(tokens[:at], tokens[at], tokens[at + 1 :], value)
        if token == "/" and at and tokens[at - 1] in _EMPTY and _denominator(tokens[at + 1 :]):
            return _fraction(tokens[:at], tokens[at + 1 :], value)
    return _decimal(tokens, value)


def _decimal(tokens: list[str], value: Decimal) -> str:
    # A comma between digits groups thousands, and one after them divides by a thousand.
    kept: list[str] = []
    grouped = False
    for at, token in enumerate(tokens):
        if token != "," or not kept or kept[-1] not in _EMPTY:
            kept.append(token)
        elif at + 1 < len(tokens) and tokens[at + 1] in _EMPTY:
            grouped = True
        else:
            value = value.scaleb(-3)
    point = kept.index(".") if "." in kept else len(kept)
    places = sum(token in _EMPTY for token in kept[point:])
    whole, _, decimals = f"{value:.{places}f}".partition(".")
    digits = iter(decimals.rstrip("0"))
    after = (next(digits, _EMPTY[t]) if t in _EMPTY else _literal(t) for t in kept[point:])
    return _whole(kept[:point], whole.lstrip("0"), grouped=grouped) + "".join(after)


def _whole(tokens: list[str], digits: str, *, grouped: bool = False) -> str:
    """Return the tokens with the digits filled in from the right. The first takes any left over."""
    slots = [at for at, token in enumerate(tokens) if token in _EMPTY]
    shown = list(map(_literal, tokens))
    if not slots:
        return "".join(shown) + digits
    count = 0
    for at in reversed(slots):
        own, digits = (digits, "") if at == slots[0] else (digits[-1:], digits[:-1])
        shown[at] = ""
        for digit in reversed(own or _EMPTY[tokens[at]]):
            shown[at] = digit + ("," if grouped and count and count % 3 == 0 else "") + shown[at]
            count += 1
    return "".join(shown)


def _scientific(before: list[str], marker: str, after: list[str], value: Decimal) -> str:
    point = before.index(".") if "." in before else len(before)
    step = max(1, sum(token in _EMPTY for token in before[:point]))
    places = sum(token in _EMPTY for token in before[point:])
    exponent = value.adjusted() // step * step if value else 0
    if Decimal(f"{value.scaleb(-exponent):.{places}f}") >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else marker[1].strip("-")
    mantissa = _decimal(before, value.scaleb(-exponent))
    return mantissa + marker[0] + sign + _whole(after, str(abs(exponent)))


def _denominator(tokens: list[str]) -> str:
    return "".join(takewhile(lambda token: token in "0123456789#?" and len(token) == 1, tokens))


def _fraction(before: list[str], after: list[str], value: Decimal) -> str:
    while before and before[-1] in _EMPTY:  # the numerator's placeholders
        before = before[:-1]
    pattern = _denominator(after)
    rest = "".join(map(_literal, after[len(pattern) :]))
    if pattern.isdecimal() and (denominator := int(pattern)):
        numerator = int(f"{value * denominator:.0f}")
    else:
        nearest = Fraction(value).limit_denominator(10 ** len(pattern) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    if not _EMPTY.keys() & before:
        return f"{_whole(before, '')}{numerator}/{denominator}{rest}"
    whole, numerator = divmod(numerator, denominator)
    if not numerator:
        return _whole(before, str(whole)).rstrip() + rest
    return f"{_whole(before, str(whole or ''))}{numerator}/{denominator}{rest}"
