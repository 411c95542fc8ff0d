"""Office XML as text. Patterns read it several times faster than a parser's callbacks would.

They are sound because `in_usual_form` has checked the part, and left one way to write each thing.
"""

import json
import re
from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from typing import NamedTuple, NoReturn
from xml.parsers import expat
from xml.sax.saxutils import escape

from gpal.errors import InputError
from gpal.formats import limits

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'
_PROLOG = re.compile(r"\s*(?:<\?xml\s[^>]*>)?\s*")
#: The usual prefixes, by how their namespaces end in transitional and in strict files.
_PREFIXES = {
    "w": ("/wordprocessingml/2006/main", "/wordprocessingml/main"),
    "a": ("/drawingml/2006/main", "/drawingml/main"),
    "p": ("/presentationml/2006/main", "/presentationml/main"),
    "c": ("/drawingml/2006/chart", "/drawingml/chart"),
    "r": ("/officeDocument/2006/relationships", "/officeDocument/relationships"),
    "m": ("/officeDocument/2006/math", "/officeDocument/math"),
}
_NAMESPACE = re.compile(r"""xmlns(?::([\w.-]+))?\s*=\s*["']([^"'<]*)""")
_START = re.compile(r"<([^\s/>]+)[^>]*>")
_REFERENCE = re.compile(r"&(#?)(x?)(\w+);")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_IN_ATTRIBUTE = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


class Element(NamedTuple):
    name: str
    #: Its start tag, what it holds and its end tag. An empty tag is all in the first.
    opening: str
    inner: str
    closing: str

    @property
    def xml(self) -> str:
        return self.opening + self.inner + self.closing

    def holding(self, inner: str) -> str:
        """Return the element with other content."""
        opening = self.opening if self.closing else self.opening[:-2] + ">"
        return f"{opening}{inner}</{self.name}>"


def in_usual_form(where: str, data: bytes) -> str:
    """Return well-formed XML as Office writes it, or raise.

    That is with the usual prefixes, double quotes, `>` escaped, and no comments or CDATA.
    """

    def refuse(*_: object) -> NoReturn:
        raise expat.ExpatError

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    try:
        xml = data.decode(json.detect_encoding(data))
        xml = _PROLOG.sub("", xml, count=1)
        parser.Parse(xml, True)
    except (expat.ExpatError, ValueError):
        raise InputError(
            f"{where}: the XML is damaged. Open the file in Word or PowerPoint, and save it again."
        ) from None
    renamed = {
        prefix: usual
        for prefix, namespace in set(_NAMESPACE.findall(xml))
        for usual, endings in _PREFIXES.items()
        if namespace.endswith(endings) and prefix != usual
    }
    if renamed or xml.count("<") != xml.count(">") or re.search("<[!?]", xml) or "='" in xml:
        xml = _rewritten(xml, renamed)
    return _DECLARATION + xml


def _rewritten(xml: str, renamed: dict[str, str]) -> str:
    parts: list[str] = []

    def usual(name: str) -> str:
        prefix, _, local = name.rpartition(":")
        return f"{renamed[prefix]}:{local}" if prefix in renamed else name

    def start(name: str, attributes: dict[str, str]) -> None:
        named = {usual(key) if ":" in key else key: value for key, value in attributes.items()}
        for key, value in attributes.items():
            if key.startswith("xmlns") and (prefix := renamed.get(key[6:])):
                named[f"xmlns:{prefix}"] = value
        listed = "".join(f' {key}="{quoted(value)}"' for key, value in named.items())
        parts.append(f"<{usual(name)}{listed}>")

    def end(name: str) -> None:
        if parts[-1].startswith("<") and not parts[-1].startswith("</") and parts[-1][-2] != "/":
            parts[-1] = parts[-1][:-1] + "/>"
        else:
            parts.append(f"</{usual(name)}>")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: parts.append(escape(text))
    parser.Parse(xml, True)
    return "".join(parts)


def element_at(xml: str, start: int) -> tuple[Element, int] | None:
    """Return the first element from an offset on, and the offset after it."""
    if not (tag := _START.search(xml, start)):
        return None
    if tag[0].endswith("/>"):
        return Element(tag[1], tag[0], "", ""), tag.end()
    depth = 1
    for other in _tags_named(tag[1]).finditer(xml, tag.end()):
        depth += -1 if other[1] else not other[0].endswith("/>")
        if not depth:
            return Element(tag[1], tag[0], xml[tag.end() : other.start()], other[0]), other.end()
        limits.DEPTH.check(depth, f"<{tag[1]}>")
    raise AssertionError("the part is well-formed")


def children(xml: str) -> Iterator[Element]:
    end = 0
    while found := element_at(xml, end):
        element, end = found
        yield element


def replaced(xml: str, names: str, new: Callable[[Element], str]) -> str:
    """Return the XML with each outermost element whose name fits a pattern replaced."""
    parts, end, tags = [], 0, _tags_named(names, is_pattern=True)
    while (tag := tags.search(xml, end)) and (found := element_at(xml, tag.start())):
        parts += [xml[end : tag.start()], new(found[0])]
        end = found[1]
    return "".join([*parts, xml[end:]])


def with_child(inner: str, name: str, new: str, followers: Container[str]) -> str:
    """Return an element's content with a child replaced, or added before its `followers`."""
    others = [each for each in children(inner) if each.name != name]
    at = next((at for at, each in enumerate(others) if each.name in followers), len(others))
    return "".join([*(each.xml for each in others[:at]), new, *(each.xml for each in others[at:])])


def attribute(xml: str, name: str) -> str:
    """Return the value of the first attribute of this name, or ""."""
    found = re.search(rf'\s{name}\s*=\s*"([^"]*)"', xml)
    return unescaped(found[1]) if found else ""


def with_attributes(tag: str, values: dict[str, str | None]) -> str:
    """Return a start tag with these attributes set. None removes one."""
    tag = re.sub(rf'\s(?:{"|".join(values)})\s*=\s*"[^"]*"', "", tag)
    added = "".join(f' {name}="{quoted(value)}"' for name, value in values.items() if value)
    end = len(tag) - 1 - tag.endswith("/>")
    return tag[:end].rstrip() + added + tag[end:]


def quoted(text: str) -> str:
    return escape(text, _IN_ATTRIBUTE)


def unescaped(text: str) -> str:
    if "&" not in text:
        return text
    return _REFERENCE.sub(
        lambda it: chr(int(it[3], 16 if it[2] else 10)) if it[1] else _ENTITIES[it[3]], text
    )


@lru_cache(maxsize=256)
def _tags_named(name: str, *, is_pattern: bool = False) -> re.Pattern[str]:
    return re.compile(rf"<(/?)(?:{name if is_pattern else re.escape(name)})(?=[\s/>])[^>]*>")
