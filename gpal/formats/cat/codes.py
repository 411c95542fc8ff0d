"""The content of a source or target element, as text and native inline codes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from xml.sax.saxutils import escape

from gpal.formats import limits
from gpal.formats.cat.markup import REMARK, Document, Node
from gpal.tags import PLACEHOLDER


class Role(StrEnum):
    OPENS = "opens"
    CLOSES = "closes"
    ALONE = "alone"


@dataclass(slots=True, eq=False)
class Code:
    role: Role
    #: Its name in both languages, if it has one.
    id: str
    #: What it stands for in the translated document, if the file says.
    native: str
    #: What to call it otherwise.
    kind: str
    xml: str
    #: What an opening code and its closing code share.
    link: str = ""
    partner: "Code | None" = None
    #: A tag of an XML element around text, which cannot stand without its partner.
    wraps: bool = False
    #: The file is not valid if a translation drops it.
    needed: bool = False


@dataclass(frozen=True, slots=True)
class Syntax:
    """What a file adds to the standard inline elements."""

    #: Native codes that are kept outside the segment, by role and reference.
    natives: Mapping[tuple[Role, str], str] = field(default_factory=dict)
    #: Matches the codes that are written as text; the groups are named after the roles.
    in_text: re.Pattern[str] | None = None


# The names of XLIFF 1.2, XLIFF 2 and TMX do not clash. Any other element wraps text.
_ROLES = {
    **dict.fromkeys(("bpt", "bx", "sc", "sm"), Role.OPENS),
    **dict.fromkeys(("ept", "ex", "ec", "em"), Role.CLOSES),
    **dict.fromkeys(("x", "ph", "it", "ut", "cp"), Role.ALONE),
}
_LINKS = ("startRef", "rid", "i", "id")
_IDS = ("x", "id", "startRef", "mid", "i", "hex")
# By role: the attributes that refer to a native code, and those that show one.
_REFERENCES = {
    Role.OPENS: ("dataRefStart", "dataRef", "id"),
    Role.CLOSES: ("dataRefEnd", "dataRef", "id"),
    Role.ALONE: ("dataRef", "id"),
}
_DISPLAYS = {
    Role.OPENS: ("dispStart", "disp", "equiv-text", "equivStart", "equiv"),
    Role.CLOSES: ("dispEnd", "disp", "equiv-text", "equivEnd", "equiv"),
    Role.ALONE: ("disp", "equiv-text", "equiv"),
}


class Content:
    """Tracked changes are read as if they had been accepted."""

    __slots__ = ("_document", "_syntax", "codes", "pieces", "subflow", "tracked", "unseen")

    def __init__(self, document: Document, node: Node, syntax: Syntax) -> None:
        self._document, self._syntax = document, syntax
        #: Comments and bookmarks, as XML: kept, but not for the translator to place.
        self.unseen = ""
        self.tracked = False
        #: A code holds text of its own, such as a picture's caption.
        self.subflow = False
        self.pieces: list[str | Code] = []
        text: list[str] = []
        for piece in self._walk(node):
            if isinstance(piece, str):
                text.append(piece)
            else:
                self.pieces += [*self._split("".join(text)), piece]
                text.clear()
        self.pieces += self._split("".join(text))
        self.codes = [each for each in self.pieces if isinstance(each, Code)]
        if self.codes:
            limits.CODES.check(len(self.codes), document.where(node))
            _pair(self.codes)

    @property
    def has_text(self) -> bool:
        return any(isinstance(each, str) and each.strip() for each in self.pieces)

    def _walk(self, parent: Node) -> Iterator[str | Code]:
        for node in parent.content:
            if isinstance(node, str):
                yield node
            elif (mtype := node.get("mtype")) == "x-sdl-location" or node.tag == REMARK:
                self.unseen += self._document.outer(node)
            elif mtype in ("x-sdl-deleted", "x-sdl-added", "x-mq-tc"):
                self.tracked = True
                if mtype != "x-sdl-deleted" and not _deleted_in_memoq(node):
                    yield from self._walk(node)
            elif role := _ROLES.get(node.name):
                code = self._code(node, role, self._document.outer(node), node.text())
                code.link = _first(node, _LINKS)
                self.subflow |= any(sub.text().strip() for sub in node.children("sub"))
                yield code
            else:
                opens = self._code(node, Role.OPENS, self._document.opening(node))
                closes = self._code(node, Role.CLOSES, f"</{node.tag}>")
                opens.wraps = closes.wraps = True
                opens.partner, closes.partner = closes, opens
                yield opens
                yield from self._walk(node)
                yield closes

    def _code(self, node: Node, role: Role, xml: str, native: str = "") -> Code:
        native = (
            native
            or self._syntax.natives.get((role, _first(node, _REFERENCES[role])))
            or _first(node, _DISPLAYS[role])
        )
        kind = _first(node, ("ctype", "mtype", "subType", "type")) or node.name
        if kind == "protected" or node.get("translate") == "no":
            kind = "do not translate"
        # An annotation's id may well be that of a code.
        id = ("mrk " if node.name == "mrk" else "") + _first(node, _IDS)
        return Code(role, id, native, kind, xml, needed=node.get("canDelete") == "no")

    def _split(self, text: str) -> Iterator[str | Code]:
        position = 0
        for match in self._syntax.in_text.finditer(text) if self._syntax.in_text else ():
            yield from _protect(text[position : match.start()])
            role = Role(str(match.lastgroup))
            id = match[role.value]
            native = self._syntax.natives.get((role, id), "")
            yield Code(role, id, native, match[0], escape(match[0]), link=id, needed=True)
            position = match.end()
        yield from _protect(text[position:])


def _protect(text: str) -> Iterator[str | Code]:
    """Text that looks like a placeholder becomes a code, and so comes back as it was."""
    position = 0
    for match in PLACEHOLDER.finditer(text):
        yield text[position : match.start()]
        yield Code(Role.ALONE, "", match[0], "text", match[0], needed=True)
        position = match.end()
    if position < len(text):
        yield text[position:]


def _deleted_in_memoq(node: Node) -> bool:
    return any(
        name.endswith(":tctype") and value == "del" for name, value in node.attributes.items()
    )


def _first(node: Node, attributes: tuple[str, ...]) -> str:
    for attribute in attributes:
        if value := node.attributes.get(attribute):
            return value
    return ""


def _pair(codes: list[Code]) -> None:
    waiting: dict[str, list[Code]] = {}
    for code in codes:
        if code.wraps:
            continue
        if code.role is Role.OPENS:
            waiting.setdefault(code.link, []).append(code)
        elif code.role is Role.CLOSES and waiting.get(code.link):
            code.partner = waiting[code.link].pop()
            code.partner.partner = code
