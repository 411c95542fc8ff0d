"""The content of a source or target element, as text and native inline codes."""

from collections.abc import Iterator
from itertools import groupby
from xml.sax.saxutils import escape

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.cat.inline.codes import JOIN, LOCK_UNIT, Annotation, Code, CodeRole, CodeSyntax
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.stream import REMARK, Node
from gpal.tags import PLACEHOLDER

# The names of XLIFF 1.2, XLIFF 2 and TMX do not clash. Any other element wraps text.
_ROLES = {
    **dict.fromkeys(("bpt", "bx", "sc", "sm"), CodeRole.OPENS),
    **dict.fromkeys(("ept", "ex", "ec", "em"), CodeRole.CLOSES),
    **dict.fromkeys(("x", "ph", "it", "ut", "cp"), CodeRole.ALONE),
}
_ISOLATED = {
    "open": CodeRole.OPENS,
    "begin": CodeRole.OPENS,
    "close": CodeRole.CLOSES,
    "end": CodeRole.CLOSES,
}
_CHANGES = ("x-sdl-deleted", "x-sdl-added", "x-mq-tc")
_FEEDBACK = ("x-sdl-feedback-deleted", "x-sdl-feedback-added", "ctr:del", "ctr:ins")
_LINKS = ("startRef", "rid", "i", "id")
_IDS = ("x", "id", "startRef", "mid", "i", "hex")
# By role: the attributes that refer to a native code, and those that show one.
_REFERENCES = {
    CodeRole.OPENS: ("dataRefStart", "dataRef", "id"),
    CodeRole.CLOSES: ("dataRefEnd", "dataRef", "id"),
    CodeRole.ALONE: ("dataRef", "id"),
}
_DISPLAYS = {
    CodeRole.OPENS: ("dispStart", "disp", "equiv-text", "equivStart", "equiv"),
    CodeRole.CLOSES: ("dispEnd", "disp", "equiv-text", "equivEnd", "equiv"),
    CodeRole.ALONE: ("disp", "equiv-text", "equiv"),
}


class InlineContent:
    """Tracked changes are read as if they had been accepted.

    With `literal`, annotations, feedback and each copy of locked content are codes like any other.
    Databases of schema 0001 hold texts that were read so, and writing back has to find them.
    """

    def __init__(
        self, document: XmlFile, node: Node | None, syntax: CodeSyntax, *, literal: bool = False
    ) -> None:
        self._document, self._syntax, self.literal = document, syntax, literal
        #: In the order in which they end.
        self.annotations: list[Annotation] = []
        self._text: list[str] = []
        #: The open `sm` markers by id, each with the number of texts before it.
        self._started: dict[str, tuple[Node, int]] = {}
        #: Comments and bookmarks, as XML: kept, but not for the translator to place.
        self.unseen = ""
        self.tracked = False
        #: A code holds text of its own, such as a picture's caption.
        self.subflow = False
        self.pieces: list[str | Code] = []
        for is_text, run in groupby(self._walk(node) if node else (), lambda x: isinstance(x, str)):
            found = list(run)
            self.pieces += self._split("".join(map(str, found))) if is_text else found
        for marker, _ in self._started.values():
            self._annotate(marker, document.outer(marker), "", len(self._text))
        self.codes = [each for each in self.pieces if isinstance(each, Code)]
        if node and self.codes:
            limits.CODES.check(len(self.codes), document.where(node))
            _pair(self.codes)

    @property
    def has_text(self) -> bool:
        return any(isinstance(each, str) and each.strip() for each in self.pieces)

    def forget_joins(self) -> None:
        """Read Phrase's {j}, which shows where two sources were joined, as the space it is."""
        for place, piece in enumerate(self.pieces):
            if isinstance(piece, Code) and piece.xml == JOIN:
                before, after = self.pieces[place - 1 : place], self.pieces[place + 1 : place + 2]
                spaced = any(isinstance(each, str) and each.endswith(" ") for each in before)
                spaced |= any(isinstance(each, str) and each.startswith(" ") for each in after)
                self.pieces[place] = "" if spaced else " "
                self.codes.remove(piece)

    def _walk(self, parent: Node) -> Iterator[str | Code]:
        for node in parent.content:
            if isinstance(node, str):
                self._text.append(node)
                yield node
            elif (mtype := _type(node)) == "x-sdl-location" or node.tag == REMARK:
                self.unseen += self._document.outer(node)
            elif mtype in _CHANGES or (mtype in _FEEDBACK and not self.literal):
                self.tracked = True
                if not mtype.endswith(("deleted", ":del")) and node.prefixed("tctype") != "del":
                    yield from self._walk(node)
            elif self._is_annotation(node):
                yield from self._annotated(node)
            elif role := _ROLES.get(node.name):
                code = self._code(node, role, self._document.outer(node), node.text())
                code.link = _first(node, _LINKS)
                self.subflow |= any(sub.text().strip() for sub in node.children("sub"))
                yield code
            else:
                opens = self._code(node, CodeRole.OPENS, self._document.opening(node))
                closes = self._code(node, CodeRole.CLOSES, f"</{node.tag}>")
                opens.wraps = closes.wraps = True
                opens.partner, closes.partner = closes, opens
                yield opens
                yield from self._walk(node)
                yield closes

    def _is_annotation(self, node: Node) -> bool:
        if self.literal or node.name not in ("mrk", "sm", "em") or _type(node) == "seg":
            return False
        return not _protects(node) and node.get("startRef") not in self._syntax.protected

    def _annotated(self, node: Node) -> Iterator[str | Code]:
        start = len(self._text)
        if node.name == "sm":
            self._started[node.get("id")] = node, start
        elif node.name == "em":
            marker, start = self._started.pop(node.get("startRef"), (node, start))
            opening = "" if marker is node else self._document.outer(marker)
            self._annotate(marker, opening, self._document.outer(node), start)
        else:
            yield from self._walk(node)
            self._annotate(node, self._document.opening(node), f"</{node.tag}>", start)

    def _annotate(self, node: Node, opening: str, closing: str, start: int) -> None:
        limits.CODES.check(len(self.annotations) + 1, self._document.where(node))
        text = "".join(self._text[start:])[: limits.SEGMENT_LENGTH.most].strip()
        self.annotations.append(Annotation(opening, closing, text, _type(node) == "term"))

    def _code(self, node: Node, role: CodeRole, xml: str, native: str = "") -> Code:
        native = (
            native
            or self._syntax.natives.get((role, _first(node, _REFERENCES[role])))
            or _first(node, _DISPLAYS[role])
        )
        kind = _first(node, ("ctype", "mtype", "subType", "type")) or node.name
        if _protects(node):
            kind = "do not translate"
        # An annotation's id may well be that of a code.
        id = ("mrk " if node.name == "mrk" else "") + _first(node, _IDS)
        code = Code(role, id, native, kind, xml, needed=node.get("canDelete") == "no")
        code.element, code.reorder = identity(node), node.get("canReorder")
        code.protects = role is CodeRole.OPENS and _protects(node) and not _has_exception(node)
        if node.name == "it":
            code.isolated = _ISOLATED.get(node.get("pos"))
        # Trados gives the source and the target each a copy, with an id and a unit of its own.
        if (unit := node.get("xid")) in self._syntax.locked or unit.startswith(LOCK_UNIT):
            code.locked = True
            if not self.literal:
                code.id = code.kind = "locked content"
                code.native = native or self._syntax.locked.get(unit, "")
        return code

    def _split(self, text: str) -> Iterator[str | Code]:
        position = 0
        for match in self._syntax.in_text.finditer(text) if self._syntax.in_text else ():
            yield from _protect(text[position : match.start()])
            role = CodeRole(str(match.lastgroup))
            id = match[role.value]
            native = self._syntax.natives.get((role, id), "")
            yield Code(role, id, native, match[0], escape(match[0]), link=id, needed=True)
            position = match.end()
        yield from _protect(text[position:])


def has_text(document: XmlFile, node: Node | None, syntax: CodeSyntax) -> bool:
    """Whether the element holds more than codes and white space, or too many codes to tell."""
    try:
        return InlineContent(document, node, syntax).has_text
    except InputError:
        return True


def _protect(text: str) -> Iterator[str | Code]:
    """Text that looks like a placeholder becomes a code, and so comes back as it was."""
    position = 0
    for match in PLACEHOLDER.finditer(text):
        yield text[position : match.start()]
        yield Code(CodeRole.ALONE, "", match[0], "text", match[0], needed=True)
        position = match.end()
    if position < len(text):
        yield text[position:]


def identity(node: Node) -> tuple[str, str]:
    """Return what tells an inline element from the others in its unit."""
    return node.name + node.get("pos"), _first(node, _IDS)


def _type(node: Node) -> str:
    return node.get("mtype") or (node.get("type") if node.name in ("mrk", "sm") else "")


def _protects(node: Node) -> bool:
    return node.get("mtype") == "protected" or node.get("translate") == "no"


def _has_exception(node: Node) -> bool:
    """Whether some of the text inside is to be translated after all."""
    inside = (each for each in node.content if isinstance(each, Node))
    return any(each.get("translate") == "yes" or _has_exception(each) for each in inside)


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
        if code.role is CodeRole.OPENS:
            waiting.setdefault(code.link, []).append(code)
        elif code.role is CodeRole.CLOSES and waiting.get(code.link):
            code.partner = waiting[code.link].pop()
            code.partner.partner = code
