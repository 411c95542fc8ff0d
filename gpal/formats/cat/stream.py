"""XML as a stream of small trees that know where each element stands in the file."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NoReturn
from xml.parsers import expat

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.limits import Limit

#: The tag of a comment or a processing instruction.
REMARK = "#remark"
CHUNK = 2**18  # bytes

# A unit is the most that is held at once. One past these limits is skipped.
UNIT_SIZE = Limit(16, "MB in a unit", "Split the text into sentences.")
UNIT_ELEMENTS = Limit(200_000, "XML elements in a unit", "Split the text into sentences.")
# Expat holds every open element, and reads an unfinished tag again with each chunk.
OPEN_ELEMENTS = Limit(100_000, "levels of XML elements", "Export the file again.")
TAG_SIZE = Limit(10, "MB in one XML tag or comment", "Export the file again.")

_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)*\s*(?:<\?xml\s[^>]*>)?")


@dataclass(slots=True, eq=False)
class Node:
    tag: str
    attributes: dict[str, str]
    content: list["Node | str"]
    line: int
    #: The offsets of its start tag and of its end tag.
    start: int
    stop: int = 0
    #: Set on a unit and on the elements around it, which hold attributes but no content.
    parent: "Node | None" = None
    #: The limit that a unit broke. Its content is then dropped.
    broken: Limit | None = None

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip()

    def children(self, *names: str) -> list["Node"]:
        """Return the children with one of these names and this element's namespace prefix."""
        if prefix := self.tag[: self.tag.find(":") + 1]:
            names = tuple(prefix + name for name in names)
        return [each for each in self.content if isinstance(each, Node) and each.tag in names]

    def child(self, name: str) -> "Node | None":
        found = self.children(name)
        return found[0] if found else None

    def under(self, *path: str) -> list["Node"]:
        """The elements at the end of a path of names, whatever their prefixes."""
        nodes = [self]
        for name in path:
            nodes = [
                each
                for node in nodes
                for each in node.content
                if isinstance(each, Node) and each.name == name
            ]
        return nodes

    def ancestors(self) -> Iterator["Node"]:
        """Yield the elements around a unit, the nearest first."""
        node = self
        while node.parent:
            yield (node := node.parent)

    def prefixed(self, attribute: str) -> str:
        """Return an attribute of another namespace, whatever its prefix."""
        found = (value for name, value in self.attributes.items() if name.endswith(f":{attribute}"))
        return next(found, "").strip()

    def text(self) -> str:
        return "".join(each if isinstance(each, str) else each.text() for each in self.content)


class UnitParser:
    """One pass over a file. Prefixes stay unresolved, since real files declare invalid namespaces.

    The units are the outermost elements with one of the `names`, and any that are too deep.
    """

    def __init__(self, name: str, names: Container[str]) -> None:
        self._name, self._names = name, names
        self.root: Node | None = None
        self._around: Node | None = None
        #: The unit that is being read, and the open elements inside it.
        self._open: list[Node] = []
        self._units: list[Node] = []
        self._depth = self._unit_depth = self._unit_elements = 0
        self._expat = parser = expat.ParserCreate("UTF-8", intern=None)
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.CommentHandler = parser.ProcessingInstructionHandler = self._remark
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._entity

    def chunks(self, utf8: bytes) -> Iterator[list[Node]]:
        """Yield the units that end in each chunk of the file."""
        # The declaration has been dealt with, and may wrongly follow a blank line. Spaces in its
        # place keep the offsets and the line numbers.
        prolog = _DECLARATION.match(utf8, 0, CHUNK)
        length = prolog.end() if prolog else 0
        self._feed(re.sub(rb"\S", b" ", utf8[:length]), last=length == len(utf8))
        for start in range(length, len(utf8), CHUNK):
            end = start + CHUNK
            self._feed(utf8[start:end], last=end >= len(utf8))
            position = self._expat.CurrentByteIndex
            TAG_SIZE.check((end - position) / limits.MEGABYTE, self._where())
            OPEN_ELEMENTS.check(self._depth, self._where())
            if self._open and position - self._open[0].start > UNIT_SIZE.most * limits.MEGABYTE:
                self._drop(UNIT_SIZE)
            units, self._units = self._units, []
            yield units

    def _feed(self, chunk: bytes, *, last: bool) -> None:
        try:
            self._expat.Parse(chunk, last)
        except expat.ExpatError as error:
            raise InputError(
                f"{self._name}, line {error.lineno}: the XML is damaged or cut short "
                f"({expat.ErrorString(error.code)}). Export the file again."
            ) from None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._unit_depth and not self._open:
            return  # inside a dropped unit
        node = Node(
            tag, attributes, [], self._expat.CurrentLineNumber, self._expat.CurrentByteIndex
        )
        if self._open:
            self._open[-1].content.append(node)
            self._open.append(node)
            self._unit_elements += 1
            if self._unit_elements > UNIT_ELEMENTS.most:
                self._drop(UNIT_ELEMENTS)
        else:
            node.parent = self._around
            self.root = self.root or node
            if node.name in self._names or self._depth > limits.DEPTH.most:
                self._open.append(node)
                self._unit_depth, self._unit_elements = self._depth, 0
            else:
                self._around = node
        if self._depth > limits.DEPTH.most and self._open:
            self._drop(limits.DEPTH)

    def _end(self, _: str) -> None:
        if self._open:
            node = self._open.pop()
            node.stop = self._expat.CurrentByteIndex
            if not self._open:
                self._units.append(node)
        elif not self._unit_depth and self._around:
            self._around = self._around.parent
        if self._depth == self._unit_depth:
            self._unit_depth = 0
        self._depth -= 1

    def _drop(self, limit: Limit) -> None:
        unit = self._open[0]
        unit.broken, unit.content = limit, []
        self._units.append(unit)
        self._open.clear()

    def _text(self, text: str) -> None:
        if self._open:
            self._open[-1].content.append(text)

    def _remark(self, *_: str) -> None:
        if self._open:
            self._start(REMARK, {})
            self._end(REMARK)

    def _entity(self, entity: str, *_: object) -> NoReturn:
        raise InputError(
            f"{self._where()}: the file uses the entity “{entity}”. For safety, gpal never expands "
            "or fetches entities. Export the file without them."
        )

    def _where(self) -> str:
        return f"{self._name}, line {self._expat.CurrentLineNumber}"
