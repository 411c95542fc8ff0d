"""The code of a template in a page of HTML: PHP, ASP, JSP, ERB, Jinja, Handlebars."""

from bisect import bisect_left

import regex

_CODE = regex.compile(
    r"""
    <\?(?:(?i:php)|=)(?:  # ?> does not end it within a string or a block comment
        '(?:[^'\\]|\\.)*+'? | "(?:[^"\\]|\\.)*+"? | /\*.*?(?:\*/|\Z)
        | <<<[ ]*['"]?(\w++).*?(?:\n[ \t]*\1\b|\Z) | (?://|\#)(?:(?!\?>)[^\n])*+ | (?!\?>).
    )*+(?:\?>|\Z)
    | <\?(?!xml)(?:(?!<\?).)*?\?>
    | <%(?:(?!<%).)*?%>
    | \{%(?:(?!\{%).)*?%\}
    | \{\{\{?+(?:(?!\{\{|</).)*?\}\}\}?
    """,
    regex.VERBOSE | regex.DOTALL,
)
_AFTER_TAG_NAME = regex.compile(r"(?<=</?[a-zA-Z][\w:-]*)")
_VALUE = regex.compile(r"<[?%]=|<\?php\s+echo\b|\{\{(?![#/^]|[-~\s]*(?:else|end|if|range)\b)")


class Template:
    """A page, and where its code is. A server runs the code first, so it can stand anywhere."""

    def __init__(self, text: str) -> None:
        self._extents: list[tuple[int, int]] = []
        #: The text with as many letters in place of each piece, for an HTML parser to read.
        self.masked: str = _CODE.sub(self._mask, text)

    def code_in(self, start: int, end: int) -> list[tuple[int, int]]:
        """Return the start and the end of each piece of code that begins within a stretch."""
        first, last = (bisect_left(self._extents, (at,)) for at in (start, end))
        return self._extents[first:last]

    def _mask(self, code: regex.Match[str]) -> str:
        self._extents.append(code.span())
        gap = " " if _AFTER_TAG_NAME.match(code.string, code.start()) else ""
        return gap.ljust(len(code[0]), "x")


def is_value(code: str) -> bool:
    """Whether it only writes a value, so that a translation may move it. An `if` may not."""
    return bool(_VALUE.match(code))
