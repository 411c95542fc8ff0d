"""An HTML file: its encoding and its language."""

import re
from collections.abc import Iterator, Mapping, Sequence

from gpal.formats import limits
from gpal.formats.cat.markup import Patch
from gpal.formats.documents.model import Paragraph, Run
from gpal.formats.documents.text.document import TextDocument, known_encoding
from gpal.formats.documents.text.html_text import HtmlText
from gpal.formats.documents.text.templates import Template
from gpal.formats.tables.table import LanguagePair
from gpal.languages import agree, is_right_to_left, primary, standard

_DECLARATION = re.compile(
    rb"""(?is)<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w.:-]+)"""
)
_HEAD = 8192  # bytes
_HEAD_TAG = re.compile(r"(?i)<head(?:\s[^<>]*)?>")


class HtmlDocument(TextDocument):
    def __init__(
        self, name: str, data: bytes, languages: LanguagePair, encoding: str | None = None
    ) -> None:
        super().__init__(name, data, languages, encoding)
        limits.TAGS.check(self.text.count("<"), name)
        self._html = HtmlText(self.text)
        self._tags = [token for token in self._html.tokens if token.kind == "start"]
        self._root = next((tag for tag in self._tags if tag.name == "html"), None)
        stated = standard(self._root.attributes.get("lang") if self._root else None)
        self._stated = stated if len(primary(stated or "")) in (2, 3) else None
        # A template's `lang` is often wrong, so it never overrules the project's.
        self.stated_languages = None if languages[0] else self._stated, None

    @staticmethod
    def declared_encoding(data: bytes) -> str | None:
        name = next((each[1] for each in _DECLARATION.finditer(data, 0, _HEAD) if each[1]), b"")
        codec = known_encoding(name)
        return "cp1252" if codec in ("iso8859-1", "ascii") else codec  # as browsers read them

    def paragraphs(self) -> Iterator[Paragraph]:
        return self._html.paragraphs()

    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        text = self._html.translated(translated, list(self._language_patches()))
        # With no declaration, a browser would have to guess what new letters are written in.
        is_unknown = not self.mark and not self.declared_encoding(self.original)
        is_needed = is_unknown and self.text.isascii() and not text.isascii()
        if is_needed and (head := _HEAD_TAG.search(Template(text).masked)):
            text = f'{text[: head.end()]}<meta charset="utf-8"/>{text[head.end() :]}'
        return (self.mark + text).encode(self.codec, "xmlcharrefreplace")

    def _language_patches(self) -> Iterator[Patch]:
        if not (target := self.languages[1]):
            return
        direction = "rtl" if is_right_to_left(target) else "ltr"
        source = self.languages[0] or self._stated
        if not self._root and (top := [tag for tag in self._tags if tag.name in ("head", "body")]):
            rtl = ' dir="rtl"' * (direction == "rtl")
            yield top[0].start, top[0].start, f'<html lang="{target}"{rtl}>'
        for tag in self._tags:
            given, is_root = tag.attributes, tag is self._root
            own = standard(given.get("lang") or given.get("xml:lang"))
            is_in_source = tag.is_translated and own and source and agree(own, source)
            if not (is_root or is_in_source or tag.name == "body"):
                continue
            for name in ("lang", "xml:lang"):
                if name in given or (is_root and name == "lang"):
                    yield from self._html.set_attribute(tag, name, target)
            if "dir" in given or (is_root and direction == "rtl"):
                yield from self._html.set_attribute(tag, "dir", direction)
