"""HTML as tokens with their offsets, each marked as to be translated or not."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Literal

#: A remark is a comment, and "other" a declaration or a processing instruction.
TokenKind = Literal["text", "start", "end", "remark", "other"]

#: The elements that a sentence runs through. Any other ends a paragraph.
INLINE = frozenset(
    """a abbr acronym b bdi bdo big br cite code data del dfn em font i img input ins kbd mark math
    nobr picture q rb rp rt ruby s samp small source span strike strong sub sup svg time tspan tt u
    var wbr""".split()  # noqa: SIM905
)
VOID = frozenset(
    "area base br col embed hr img input link meta param source track wbr".split()  # noqa: SIM905
)
_CODE = frozenset(("code", "kbd", "math", "samp", "script", "style", "var"))
#: Material's icons are written as their names.
_EXEMPT_CLASS = re.compile(r"(?<!\S)(?:notranslate(?!\S)|material-(?:icons|symbols))")
_UNENDED = re.compile(r"<[a-zA-Z/!?][^<]*<")
_ENDS_P = re.compile(
    r"address|article|aside|blockquote|d[dlt]|details|div|fieldset|figure|footer|form|h[1-6r]"
    r"|header|li|main|nav|[ou]l|p|pre|section|t[dhr]|table"
)
#: By a start tag, the open elements whose end tags it stands for.
_IMPLIED_ENDS = {
    "li": ("li",),
    **dict.fromkeys(("dd", "dt"), ("dd", "dt")),
    **dict.fromkeys(("td", "th"), ("td", "th")),
    "tr": ("td", "th", "tr"),
    "option": ("option",),
    "body": ("head",),
}


@dataclass(slots=True)
class Token:
    kind: TokenKind
    start: int
    #: The line and the column, from 1.
    place: tuple[int, int]
    is_translated: bool
    #: Its white space is shown as it is written.
    is_preformatted: bool
    #: It is inside a drawing or a formula, whose own elements end no paragraph.
    is_foreign: bool
    name: str = ""
    attributes: dict[str, str | None] = field(default_factory=dict)
    end: int = 0


@dataclass(slots=True)
class _Element:
    name: str
    is_translated: bool
    is_preformatted: bool
    is_foreign: bool


def tokens_of(text: str) -> list[Token]:
    """Return tokens that cover the text."""
    parser = _Tokenizer(text)
    parser.feed(text)
    # A browser shows nothing after a tag that never ends. Some Pythons would look for the end of
    # each later one, in quadratic time.
    if not parser.cdata_elem and _UNENDED.match(parser.rawdata):
        parser.handle_comment(parser.rawdata)
    else:
        parser.close()
    for token, end in zip(parser.tokens, [t.start for t in parser.tokens[1:]], strict=False):
        token.end = end
    return parser.tokens


class _Tokenizer(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tokens: list[Token] = []
        self._length = len(text)
        self._line_starts = [0, *(each.end() for each in re.finditer("\n", text))]
        self._open = [_Element("", True, False, False)]
        self._counts: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start(tag, dict(reversed(attrs)), is_empty=tag in VOID)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start(tag, dict(reversed(attrs)), is_empty=True)

    def handle_endtag(self, tag: str) -> None:
        element = self._close(tag) if self._counts[tag] else self._open[-1]
        self._add("end", element, tag)

    def handle_data(self, data: str) -> None:
        if not self.tokens or self.tokens[-1].kind != "text":
            self._add("text", self._open[-1])

    def handle_comment(self, data: str) -> None:
        self._add("remark", self._open[-1])

    def handle_decl(self, decl: str) -> None:
        self._add("other", self._open[-1], "!")

    def handle_pi(self, data: str) -> None:
        self._add("other", self._open[-1])

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Read `<![if IE]>` as the comment that browsers take it for. Some Pythons raise at it."""
        return self.parse_bogus_comment(i)

    def _start(self, name: str, attributes: dict[str, str | None], *, is_empty: bool) -> None:
        if self._counts["p"] and _ENDS_P.fullmatch(name):
            self._close("p")
        while self._open[-1].name in _IMPLIED_ENDS.get(name, ()):
            self._close(self._open[-1].name)
        around = self._open[-1]
        stated = (attributes.get("translate", "inherit") or "yes").lower()
        is_exempt = name in _CODE or _EXEMPT_CLASS.search(attributes.get("class") or "")
        element = _Element(
            name,
            stated == "yes" or (around.is_translated and stated != "no" and not is_exempt),
            around.is_preformatted or name in ("pre", "textarea"),
            name not in ("text", "title", "desc")
            and (around.is_foreign or name in ("svg", "math")),
        )
        self._add("start", element, name).attributes = attributes
        if not is_empty:
            self._open.append(element)
            self._counts[name] += 1

    def _close(self, name: str) -> _Element:
        while True:
            element = self._open.pop()
            self._counts[element.name] -= 1
            if element.name == name:
                return element

    def _add(self, kind: TokenKind, inside: _Element, name: str = "") -> Token:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        flags = inside.is_translated, inside.is_preformatted, inside.is_foreign
        self.tokens.append(Token(kind, start, (line, column + 1), *flags, name, end=self._length))
        return self.tokens[-1]
