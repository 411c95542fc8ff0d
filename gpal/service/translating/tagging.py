"""A source as the XML that engines take, and their answer as an MT with the source's tags."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from html import escape
from xml.etree.ElementTree import Element, ParseError, fromstring

from gpal.engines.base import UnusableAnswerError
from gpal.formats.cat.writing import legal
from gpal.normal_forms import canonical
from gpal.tags import PLACEHOLDER, PROTECTED, tag_problems
from gpal.text.markup import Markup, find_markup

_LOOSE_SIGN = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9A-Fa-f]+);)|<(?![A-Za-z/])")
#: Markup that is broken by any change of order: HTML's tags, and the syntax of ICU's choices.
_ORDERED = "tag", "choice", "branch", "end"


class TaggedSource:
    """A source in which a pair of codes is `<g1>…</g1>`, and what must not change is `<x2/>`.

    That is a lone code, a variable, an HTML tag, or protected text with its codes. An engine
    cannot spoil what it does not see.
    """

    def __init__(self, source: str, tags: Mapping[str, str] | None, language: str | None) -> None:
        self._source, self._tags = canonical(source), tags or {}
        #: What each element's start and end stand for, by its name.
        self._written: dict[str, tuple[str, str]] = {}
        self._ordered: list[str] = []
        is_nested = not tag_problems(self._source, "", self._source)
        self._is_checked = is_nested
        parts, opened, at = list[str](), list[str](), 0
        for each in self._markup(language):
            parts.append(escape(legal(self._source[at : each.start])[0], quote=False))
            at, number = each.end, len(self._written) + 1
            is_pair = is_nested and each.kind == "code" and not each.written.endswith("/⟧")
            if is_pair and each.written.startswith("⟦/") and opened:
                parts.append(f"</{opened.pop()}>")
            elif is_pair and not each.written.startswith("⟦/"):
                opened.append(f"g{number}")
                self._written[f"g{number}"] = each.written, each.written.replace("⟦", "⟦/")
                parts.append(f"<g{number}>")
            else:
                self._written[f"x{number}"] = each.written, ""
                self._ordered += [f"x{number}"] * (each.kind in _ORDERED)
                parts.append(f"<x{number}/>")
        self.xml = "".join(parts) + escape(legal(self._source[at:])[0], quote=False)

    def restored(self, answer: str) -> str:
        """Return an engine's XML as an MT, unless it is empty or its tags are not the source's."""
        try:
            root = fromstring(f"<s>{_LOOSE_SIGN.sub(lambda sign: escape(sign[0]), answer)}</s>")
        except (ParseError, ValueError):
            raise UnusableAnswerError("the answer's tags were broken") from None
        names = [element.tag for element in root.iter()][1:]
        is_whole = Counter(names) == Counter(self._written.keys())
        if not is_whole or [name for name in names if name in self._ordered] != self._ordered:
            raise UnusableAnswerError("the answer's tags were broken")
        text = self._text(root).strip()
        if self._is_checked and tag_problems(self._source, "", text, self._tags):
            raise UnusableAnswerError("the answer's tags were broken")
        if not "".join(root.itertext()).strip() and re.sub("<[^>]*>", "", self.xml).strip():
            raise UnusableAnswerError("the answer was empty")
        return text

    def _markup(self, language: str | None) -> Iterator[Markup]:
        source, found = self._source, []
        for group in self._tags.get(PROTECTED, "").split():
            opening, closing = PLACEHOLDER.findall(group)
            start, end = source.find(opening), source.find(closing) + len(closing)
            if 0 <= start < end and not tag_problems(source[start:end], "", source[start:end]):
                found.append(Markup(start, end, "literal", source[start:end]))
        found += (each for each in find_markup(source, language) if each.kind != "address")
        at = 0
        for each in sorted(found, key=lambda each: (each.start, -each.end)):
            if each.start >= at:
                at = each.end
                yield each

    def _text(self, element: Element) -> str:
        start, end = self._written.get(element.tag, ("", ""))
        inside = (self._text(child) + (child.tail or "") for child in element)
        return "".join([start, element.text or "", *inside, end])
