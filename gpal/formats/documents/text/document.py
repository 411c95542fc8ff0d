"""What all documents in text files share: they are decoded whole, and changed in place."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.cat.markup import Patch
from gpal.formats.decoding import as_utf8, codec_for, decode, exact_codec
from gpal.formats.documents.model import Document
from gpal.formats.tables.table import LanguagePair

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")

_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n)?")
_ADVICE = "Mend the line, or name the right encoding."


class TextDocument(Document):
    def __init__(
        self, name: str, data: bytes, languages: LanguagePair, encoding: str | None = None
    ) -> None:
        super().__init__(name, data, languages, encoding)
        limits.TEXT_SIZE.check(len(data) / limits.MEGABYTE, name)
        stated = json.detect_encoding(data)  # by a byte order mark, or by UTF-16's zeros
        own = self.declared_encoding(data) if stated == "utf-8" else stated
        if not (found := encoding or own):
            decoded = decode(name, data)
            found, self.warnings = decoded.encoding, decoded.warnings
        utf8 = as_utf8(name, data, found, _ADVICE)
        self.text = utf8.decode().removeprefix(BOM)
        if (at := self.text.find("\0")) >= 0:
            raise self.damaged(at, "this is not text. Save the file as UTF-8, or name its encoding")
        self.codec = exact_codec(data, found)
        has_mark = self.codec.startswith("utf") and data.startswith(BOM.encode(self.codec))
        self.mark = BOM * has_mark
        if encoding and not self._is_read_alike_unnamed(data, own):
            self.codec, self.mark = "utf-8", BOM * bool(own)  # a mark outranks a declaration
            self.original = (self.mark + self.text).encode()
            self.warnings.append(f"{name} will be delivered in UTF-8, and not in {encoding}.")
        line_end = LINE_END.search(self.text)
        self.line_end = line_end[0] if line_end else "\n"

    @staticmethod
    def declared_encoding(data: bytes) -> str | None:
        """Return the encoding that the file names."""
        return None

    def lines(self) -> Iterator[re.Match[str]]:
        """Yield each line with its end. The first group is the line without it."""
        return _LINE.finditer(self.text)

    def damaged(self, at: int, problem: str) -> InputError:
        line = 1 + sum(1 for _ in LINE_END.finditer(self.text, 0, at))
        return InputError(f"{self.name}, line {line}: {problem}.")

    def encoded(self, patches: Iterable[Patch]) -> bytes:
        """Return the changed file: in its own encoding if that can hold it, and else in UTF-8."""
        text = self.mark + spliced(self.text, patches)
        codec, warnings = codec_for(self.name, self.codec, [text])
        self.warnings += warnings
        return text.encode(codec)

    def _is_read_alike_unnamed(self, data: bytes, own: str | None) -> bool:
        """Whether the export, which is given no encoding, would find the one that was named."""
        try:
            return exact_codec(data, own or decode(self.name, data).encoding) == self.codec
        except InputError:
            return False


def spliced(text: str, patches: Iterable[Patch], start: int = 0, end: int | None = None) -> str:
    """Return the text, or a stretch of it, with changes that do not overlap."""
    parts = list[str]()
    for first, last, new in sorted(patches, key=lambda patch: patch[:2]):
        parts += text[start:first], new
        start = last
    return "".join(parts) + text[start:end]


def known_encoding(name: bytes) -> str | None:
    """Return the codec that a file names in ASCII. One that ASCII cannot be in is none."""
    try:
        codec = codecs.lookup(name.decode()).name
        return codec if b"<a>".decode(codec) == "<a>" else None
    except (LookupError, ValueError):
        return None
