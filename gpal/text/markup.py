"""Finding what is written in a text but is not its language: tags, variables and addresses.

Word counts, memory matches, Replace and the checks all find them here. Where a form could as well
be prose, such as "<Enter>" or "50% of", it is prose. Every pattern takes linear time.
"""

import html
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from html.entities import html5
from typing import Literal, NamedTuple

import regex

from gpal.languages import primary
from gpal.tags import PLACEHOLDER, strip_tags

GAP = "\N{OBJECT REPLACEMENT CHARACTER}"

#: A code is a CAT file's ⟦1⟧. A literal is syntax that stands for itself: %% or '{'. ICU's plural
#: or select is a choice, "{n, plural,", then branches, "one {" and "} other {", and an end, "}}".
Kind = Literal["code", "tag", "entity", "address", "variable", "literal", "choice", "branch", "end"]


class Markup(NamedTuple):
    """A stretch of a text that is not language."""

    start: int
    end: int
    kind: Kind
    written: str

    @property
    def plain(self) -> str:
        """What stands for it among the words: nothing, a space, a character or one word."""
        match self.kind:
            case "code":
                return strip_tags(self.written)
            case "tag" if _WITHIN_WORDS.match(self.written):
                return ""
            case "entity":
                return html.unescape(self.written)
        if self.kind == "address" or self.written[0] == "@":  # @name may be somebody's handle
            return "".join(filter(str.isalnum, self.written))
        return " "


def find_markup(text: str, language: str | None = None) -> list[Markup]:
    """Return all the markup of a text, in order. What is inside another piece is part of that."""
    if not _SIGN.search(text):
        return []
    codes = (Markup(*code.span(), "code", code[0]) for code in PLACEHOLDER.finditer(text))
    every = [*codes, *_tags(text), *_entities(text), *addresses(text), *variables(text, language)]
    found: list[Markup] = []
    for each in sorted(every, key=lambda each: (each.start, -each.end)):
        if not found or each.start >= found[-1].end:
            found.append(each)
    return found


def plain_text(text: str) -> str:
    """Return the words of a text as they are counted and matched. An address is one word."""
    return substituted(text, find_markup(text), lambda each: each.plain)


@lru_cache(maxsize=8)  # several checks ask in turn
def prose(text: str, language: str | None) -> str:
    """Return the text with its entities read, and one `GAP` for each other piece of markup."""
    found = find_markup(text, language)
    return substituted(text, found, lambda each: each.plain if each.kind == "entity" else GAP)


def without_markup(text: str) -> str:
    """Return the text that a time is spent on. Addresses stay, as do codes, which are no tokens."""
    found = [each for each in find_markup(text) if each.kind not in ("address", "code")]
    return " ".join(substituted(text, found, lambda each: each.plain).split()) if found else text


def masked(text: str, language: str | None = None) -> str:
    """Return the text with a `GAP` for each character of its markup, so that places are kept."""
    return substituted(text, find_markup(text, language), _gaps)


def substituted(text: str, found: list[Markup], by: Callable[[Markup], str]) -> str:
    """Return the text with each piece of the markup replaced."""
    parts, at = list[str](), 0
    for each in found:
        parts += text[at : each.start], by(each)
        at = each.end
    return "".join(parts) + text[at:]


def _gaps(markup: Markup) -> str:
    return GAP * len(markup.written)


#: Most texts have none of these, and so no markup.
_SIGN = re.compile(r"[⟦<&%{$@/|\\]|:[A-Za-z]|\.(?<=[Ww]{3}\.)")

# Tags and entities

#: What has the form of a tag. `tags` finds those that are.
TAG = re.compile(
    r"<(?P<end>/?)(?P<name>[A-Za-z0-9][\w:.-]*+)"
    r"""(?P<rest>(?=[\s=])(?:="[^"]*+"|='[^']*+'|[^<>])*+|/?)>"""
)
_NO_TEXT = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1).)*?</\1>"
    r"|<!\[CDATA\[|\]\]>|<!DOCTYPE[^<>]*+>|<\?[a-z=][^<>]*+>",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTES = re.compile(r"""(?s).*=\s*\\?["'].*|(?:\s++[\w:-]++=\S++)+\s*""")
#: HTML's names that are not also words or keys, and so need no end tag to be taken for tags.
_HTML = re.compile(r"[abipu]|[bh]r|h[1-6]|[ou]l|li|t[dhr]|d[dlt]|div|em|img|span|strong|su[bp]|wbr")
_WITHIN_WORDS = re.compile(r"(?i)</?(?:[bius]|em|strong|span|font|mark|su[bp]|wbr|[0-9]+(?!/))\b")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|(?P<name>[A-Za-z][\w.]*+));")


def tags(text: str) -> list[re.Match[str]]:
    """Return the HTML or XML tags, as matches of `TAG`. "Press <Enter>" has none."""
    found = list(TAG.finditer(text))
    names = {tag["name"].lower() for tag in found if _is_surely_tag(tag)}
    return [tag for tag in found if tag["name"].lower() in names]


def _is_surely_tag(tag: re.Match[str]) -> bool:
    if tag["end"] or tag["rest"].endswith("/") or _ATTRIBUTES.fullmatch(tag["rest"]):
        return True
    return not tag["rest"].strip() and bool(_HTML.fullmatch(tag["name"].lower()))


def _tags(text: str) -> Iterator[Markup]:
    if "<" in text:
        for tag in (*tags(text), *_NO_TEXT.finditer(text)):
            yield Markup(*tag.span(), "tag", tag[0])


def _entities(text: str) -> Iterator[Markup]:
    for each in _ENTITY.finditer(text):
        if not each["name"] or each[0][1:] in html5:
            yield Markup(*each.span(), "entity", each[0])
        elif not text[each.start() - 1 : each.start()].isalnum():  # &brandName; but not R&D;
            yield Markup(*each.span(), "variable", each[0])


# Addresses

# One ends at a space, a code, a quotation mark, a brace that it did not open, or text in a script
# without spaces.
_IN_URL = r"(?!&(?:nbsp|quot|lt|gt);)[[!-~\p{Latin}\p{Cyrillic}\p{Greek}]--[<>\"{}]]"
_IN_NAME = r"[\p{Latin}0-9._+-]"
_ADDRESS = regex.compile(
    r"(?<=\]\()\.{0,2}/[^\s()<>⟦]++(?=[\s)])"  # the path of a link in Markdown
    r"|(?:(?:https?|ftp)://|(?<![a-z])www\."
    rf"|(?<!{_IN_NAME})(?:[a-z0-9-]++\.){{1,5}}(?:com|org|edu|gov)/)"
    rf"(?:{_IN_URL}|\{{[\w.]*+\}}|\{{\{{[\w. ]*+\}}\}})+"
    rf"|(?<!{_IN_NAME}){_IN_NAME}++@[\p{{Latin}}0-9-]++(?:\.[\p{{Latin}}0-9-]++)+",
    regex.VERSION1 | regex.IGNORECASE,
)
_ADDRESS_SIGN = re.compile(r"@|://|\.(?<=[Ww]{3}\.)|\.[a-z]{3}/|\]\(")


def addresses(text: str) -> list[Markup]:
    """Return the web and e-mail addresses, in tags too, without the punctuation after them."""
    found = _ADDRESS.finditer(text) if _ADDRESS_SIGN.search(text) else ()
    trimmed = ((each.start(), each[0].rstrip(".,;:!?')]")) for each in found)
    return [Markup(start, start + len(each), "address", each) for start, each in trimmed]


# Variables

_FORMAT = (
    r"[-+0#,]{0,3}(?:[1-9][0-9]?|\*)?(?:\.(?:[0-9]{1,2}|\*))?"
    r"(?:(?:hh?|ll?|[Lqzjt])?[diouxXeEfFgGcsp]|@|[SCnqv](?![A-Za-z]))"
)
PRINTF = re.compile(rf"%(?:(?P<position>[1-9][0-9]?)\$|(?P<name>\(\w+\)|<\w+>))?({_FORMAT})")
_NAME = r"[A-Za-z_](?:[A-Za-z0-9_]|\.(?=[A-Za-z]))*+"
# A per cent sign after a number is no variable, "100%ig" or "100 %ig", but "%1%2" is two.
_NO_PERCENTAGE = r"(?:(?<![0-9])|(?<=%[1-9])|(?=%[1-9]\$))(?!(?<=[0-9]\s)%[-,]?[a-z]{2}(?<!%l.))"
_OPENS_WORD = r"""(?<![^\s(\[{>⟧"'“„«‘「])"""
_VARIABLES = (
    rf"%(?:[1-9]\$)?#@{_NAME}@",  # Apple's plurals
    rf"%%{_NAME}%%",
    # %name%, but not two of printf's: %dx%d, %lld%%.
    rf"(?<![0-9])%(?!{_FORMAT}%|l*[ds][\w.]{{0,2}}%{_FORMAT}){_NAME}%",
    rf"{_NO_PERCENTAGE}(?:%(?!l*[ds]|l+[uf])[a-z_]{{4,}}|{PRINTF.pattern})",
    r"\{\{\{[^{}]++\}\}\}|\{\{[^{}]++\}\}|[$%]\{[^{}]++\}|\{%[-\s][^{}]*%\}|<%[^<>]*%>",
    # Mailchimp's *|NAME|*, Swift's \(name) and i18next's $t(key).
    rf"\*\|[A-Z][A-Z0-9_:]*+\|\*|\\\({_NAME}\)|\$t\([\w.:-]++\)",
    # {}, {name}, {0:N2}, {0,8} and {day, date, long}, but not {a, b} or {note: see below}.
    r"\{(?!sic!?\})\s*+[\w.$\[\]-]*+\s*+(?:(?:[:!](?!\s++\w)|,(?=-?[0-9]++[:}])"
    r"|,\s*+(?:number|date|time|spellout|ordinal|duration)\b)[^{}]*+)?\}",
    rf"\$\({_NAME}\)|(?<![A-Za-z0-9])\$(?=[a-z_]{{2}}|[A-Z_]{{4}}){_NAME}\$?",
    rf"{_OPENS_WORD}[:@][A-Za-z][A-Za-z0-9_]++",
)
CHOICE = re.compile(
    r"\{\s*+(?P<argument>\w++)\s*+,\s*+(?P<type>plural|selectordinal|select)\s*+,"
    r"(?:\s*+offset:\s*+[0-9]+)?"
)
_PIECE = re.compile(
    rf"(?=[%{{}}<$:@#'*\\])(?:(?P<choice>{CHOICE.pattern})|(?P<variable>{'|'.join(_VARIABLES)})"
    rf"|(?P<literal>%%|(?<!')'[{{}}#]++')|(?P<numbered>{_NO_PERCENTAGE}%L?[1-9](?![0-9]))|[#}}])"
)
_BRANCH = re.compile(r"\}?\s*+=?[\w-]++\s*+\{")
_END = re.compile(r"\}\s*+\}")
_FIRST_NUMBERED = re.compile("%L?1(?![0-9])")


def variables(text: str, language: str | None = None) -> Iterator[Markup]:
    """Yield the variables and ICU's syntax, in order: in tags too, but not in addresses.

    A choice that is malformed has no end.
    """
    text = substituted(text, addresses(text), _gaps)  # "a%20file" looks like printf
    # Turkish and Basque write five per cent as %5. In no known language, variables start at %1.
    numbers = primary(language) not in ("tr", "eu") if language else _FIRST_NUMBERED.search(text)
    at = 0
    counted: list[bool] = []  # for each open choice, whether # is a number in it
    while piece := _PIECE.search(text, at):
        start, at = piece.span()
        if piece["choice"]:
            counted.append(piece["type"] != "select" or any(counted[-1:]))
            yield Markup(start, at, "choice", piece[0])
            if branch := _BRANCH.match(text, at):
                at = branch.end()
                yield Markup(*branch.span(), "branch", branch[0])
        elif piece[0] == "}" and counted:
            if syntax := _END.match(text, start) or _BRANCH.match(text, start):
                at = syntax.end()
                yield Markup(start, at, "end" if syntax.re is _END else "branch", syntax[0])
                if syntax.re is _END:
                    counted.pop()
        elif piece["literal"]:
            yield Markup(start, at, "literal", piece[0])
        elif (
            piece["variable"]
            or (piece["numbered"] and numbers)
            or (piece[0] == "#" and any(counted[-1:]))
        ):
            yield Markup(start, at, "variable", piece[0])
