"""An XML file, read unit by unit and changed in place.

A CAT tool must get its own file back, so nothing is ever serialised: changes are spliced into the
original bytes. Expat gives the offsets for that, which the tree libraries do not.
"""

import codecs
import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from copy import copy
from io import BytesIO
from itertools import chain
from typing import Self
from xml.sax.saxutils import escape, quoteattr

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.cat.stream import CHUNK, REMARK, Node, UnitParser
from gpal.formats.decoding import as_utf8, check_size

#: Characters that XML 1.0 cannot hold, even escaped.
ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_ENCODING = re.compile(rb"""\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]{1,40})["']""")
_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?(\w[\w.-]*)", re.DOTALL)
_START_TAG = re.compile(rb"""(<[^\s/>]+(?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*/?>""")
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
# All that may stand before a start tag. It is possessive, so that it needs no memory to backtrack.
_NO_START_TAG = rb"[^<]*+(?:<(?:/|!\[CDATA\[.*?(?:\]\]>|\Z)|!--.*?(?:-->|\Z)|[!?])[^<]*+)*+"
_HEAD = 65_536

#: Put this text in place of the bytes from one offset to another.
Patch = tuple[int, int, str]


class XmlFile:
    def __init__(self, name: str, data: bytes) -> None:
        check_size(name, data)
        self.name = name
        self._encoding = _encoding(data)
        self._utf8 = as_utf8(name, data, self._encoding, "Export the file again.")
        _check_elements(name, self._utf8)
        parser = UnitParser(name, ())
        #: The root element, without its content.
        self.root = next(parser.root for _ in parser.chunks(self._utf8) if parser.root)
        line_end = re.search(rb"\r\n?|\n", self._utf8)
        self._line_end = line_end[0].decode() if line_end else "\n"

    def units(self, *names: str) -> Iterator[Node]:
        """Yield the outermost elements with these names. Each call reads the file again."""
        return chain.from_iterable(UnitParser(self.name, frozenset(names)).chunks(self._utf8))

    def check_root(self, names: Container[str], kinds: str) -> None:
        if self.root.name not in names:
            raise InputError(
                f"{self.where(self.root)}: the file is XML, but not {kinds}. "
                f"Its root element is <{self.root.name[:60]}>."
            )

    def mentions(self, text: str) -> bool:
        """Whether the text is anywhere in the file, which is far quicker than a reading."""
        return text.encode() in self._utf8

    def where(self, node: Node) -> str:
        return f"{self.name}, line {node.line}"

    def outer(self, node: Node) -> str:
        """Return the element as it is written."""
        return self._utf8[node.start : self._end(node)].decode()

    def opening(self, node: Node) -> str:
        """Return a start tag for the element, even if it is written as an empty one."""
        return self._start_tag(node)[1].decode() + ">"

    def escape(self, text: str, like: Node) -> str:
        """Return text for an element, in a CDATA section if that is how the element begins."""
        in_cdata = self._utf8.startswith(b"<![CDATA[", self._start_tag(like).end())
        if text and in_cdata and "]]>" not in text and "\r" not in text and self._encodes(text):
            return f"<![CDATA[{text}]]>".replace("\n", self._line_end)
        return escape(text, {"\r": "&#13;"}).replace("\n", self._line_end)

    def set_content(self, node: Node, xml: str) -> Patch:
        tag = self._start_tag(node)
        if tag[0].endswith(b"/>"):
            return tag.end(1), tag.end(), f">{xml}</{node.tag}>"
        return tag.end(), node.stop, xml

    def insert_after(self, node: Node, xml: str) -> Patch:
        return self._end(node), self._end(node), xml

    def set_attributes(self, node: Node, values: Mapping[str, str | None]) -> Iterator[Patch]:
        """Yield patches that set the attributes. None removes one."""
        end = self._start_tag(node).end(1)
        found = {
            each[1].decode(): each for each in _ATTRIBUTE.finditer(self._utf8, node.start, end)
        }
        for attribute, value in values.items():
            if old := found.get(attribute):
                if value is None:
                    yield old.start(), old.end(), ""
                else:
                    yield old.start(2) + 1, old.end(2) - 1, escape(value)
            elif value is not None:
                yield end, end, f" {attribute}={quoteattr(value)}"

    def patched(self, patches: Iterable[Patch]) -> bytes:
        """Return the file, in its own encoding, with changes that come in the file's order."""
        written = BytesIO()
        texts = codecs.iterdecode(self._spliced(patches), "UTF-8")
        written.writelines(codecs.iterencode(texts, self._encoding, "xmlcharrefreplace"))
        return written.getvalue()

    def with_patches(self, patches: Iterable[Patch]) -> Self:
        """Return the changed file, to be read again."""
        changed = copy(self)
        changed._utf8 = b"".join(self._spliced(patches))
        return changed

    def _spliced(self, patches: Iterable[Patch]) -> Iterator[bytes]:
        position = 0
        for start, end, text in chain(patches, [(len(self._utf8), 0, "")]):
            for first in range(position, start, CHUNK):
                yield self._utf8[first : min(first + CHUNK, start)]
            yield text.encode()
            position = end

    def _end(self, node: Node) -> int:
        if node.tag == REMARK:
            mark = b"-->" if self._utf8.startswith(b"<!--", node.start) else b"?>"
            return self._utf8.index(mark, node.start + len(mark) + 1) + len(mark)
        tag = self._start_tag(node)
        return tag.end() if tag[0].endswith(b"/>") else self._utf8.index(b">", node.stop) + 1

    def _start_tag(self, node: Node) -> re.Match[bytes]:
        tag = _START_TAG.match(self._utf8, node.start)
        assert tag, "the parser saw a start tag here"
        return tag

    def _encodes(self, text: str) -> bool:
        return text.encode(self._encoding, "replace").decode(self._encoding) == text


def root_name(data: bytes) -> str | None:
    """Return the root element's name, from the first bytes, if they look like XML."""
    head = data[:_HEAD].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")
    if not head.startswith("<"):
        return None
    return next((each[1] for each in _ROOT.finditer(head) if each[1]), None)


def _encoding(data: bytes) -> str:
    """Return a codec that keeps any byte order mark. The bytes outrank the declaration."""
    # XML, like JSON, starts with a mark or with ASCII, so its first four bytes tell its UTF.
    encoding = json.detect_encoding(data).upper().removesuffix("-SIG")
    if encoding in ("UTF-16", "UTF-32"):
        return encoding + ("LE" if data.startswith(codecs.BOM_UTF16_LE) else "BE")
    declared = _ENCODING.match(data) if encoding == "UTF-8" else None
    # .NET declares UTF-16 in files that it then saves as UTF-8.
    if declared and not declared[1].upper().startswith((b"UTF", b"UCS", b"UNICODE")):
        return declared[1].decode()
    return encoding


def _check_elements(name: str, utf8: bytes) -> None:
    """Refuse a file of too many elements without parsing it, which would take far longer."""
    if utf8.count(b"<") - utf8.count(b"</") > limits.ELEMENTS.most:
        too_many = limits.ELEMENTS.most + 1
        if re.match(b"(?s)(?:%b<){%d}+" % (_NO_START_TAG, too_many), utf8):
            limits.ELEMENTS.check(too_many, name)
