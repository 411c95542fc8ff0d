"""Bytes to text, in the encoding that the user names or that chardet finds."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper

from gpal.errors import InputError
from gpal.formats import limits

_SURROGATE = re.compile("[\ud800-\udfff]")
_CHUNK = limits.MEGABYTE
#: These, and old Mac and DOS code pages, must be named: as candidates, they win ordinary files.
_RARE = ("utf-7", "cp720", "cp1006", "cp1125", "koi8-t", "kz1048", "ptcp154", "hp-roman8")


@dataclass(frozen=True, slots=True)
class Decoded:
    """A text file, held as UTF-8, since a Python string can take four times the memory."""

    data: bytes
    #: The one that the file was in.
    encoding: str
    warnings: list[str]

    def open(self, newline: str = "") -> TextIOWrapper:
        """Return the text. Its lines end with `newline` or, by default, any of CR, LF and both."""
        return TextIOWrapper(BytesIO(self.data), "utf-8-sig", newline=newline)

    def bare_lines(self) -> Iterator[str]:
        """Return the lines as `wc -l` counts them: a stray CR, form feed or U+2028 ends none."""
        return (line.rstrip("\r\n") for line in self.open("\n" if b"\n" in self.data else "\r"))

    def count_lines(self) -> int:
        return self.data.count(b"\n") or self.data.count(b"\r")


def check_size(name: str, data: bytes) -> None:
    limits.FILE_SIZE.check(len(data) / limits.MEGABYTE, name)


def storable(text: str) -> str:
    """Return the text without NUL and lone surrogates, which databases and UTF-8 cannot hold."""
    text = text.replace("\0", "")
    try:
        text.encode()  # several times quicker than a search for surrogates
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def decode(name: str, data: bytes, named: str | None = None) -> Decoded:
    """Return a file's text, without NULs and the Ctrl-Z that DOS tools end a file with."""
    check_size(name, data)
    encoding = named or _detected(data)
    utf8 = as_utf8(name, data, encoding, "Mend the line, or name the right encoding.")
    warnings = []
    if not named and not encoding.lower().startswith(("utf", "ascii")):
        warnings.append(
            f"{name} is not Unicode; its encoding was guessed to be {encoding}. "
            "If any letters look wrong, name another encoding."
        )
    return Decoded(utf8.replace(b"\0", b"").removesuffix(b"\x1a"), encoding, warnings)


def exact_codec(data: bytes, encoding: str) -> str:
    """Return the codec that reads a byte order mark as a character, and so writes it back."""
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if data.startswith((codecs.BOM_UTF16_BE, b"\0")) else "-le")
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


def codec_for(name: str, codec: str, texts: Iterable[str]) -> tuple[str, list[str]]:
    """Return a file's codec if it holds the texts. If not, return UTF-8's, with a warning."""
    try:
        for text in texts:
            text.encode(codec)
    except UnicodeEncodeError as error:
        return "utf-8-sig", [
            f"{name} was in the encoding {codec}, which has no “{error.object[error.start]}”, "
            "so it was written in UTF-8. Tell the client."
        ]
    return codec, []


def _detected(data: bytes) -> str:
    from chardet import EncodingEra, detect

    era = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_REGIONAL
    found = detect(data, encoding_era=era, exclude_encodings=_RARE, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def as_utf8(name: str, data: bytes, encoding: str, advice: str) -> bytes:
    """Return a file in UTF-8, or raise an error that names the first line that does not fit.

    It is converted a chunk at a time. A file that is UTF-8 already is checked, and not copied.
    """
    try:
        b"\xff".decode(encoding, "replace")  # Python has codecs that are not for text, such as hex
    except (LookupError, ValueError):
        raise InputError(
            f"{name}: the encoding “{encoding}” is not known. Use one such as UTF-8 or cp1252."
        ) from None
    is_utf8 = codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig")
    decoder, converted, line = codecs.getincrementaldecoder(encoding)(), BytesIO(), 1
    for start in range(0, len(data), _CHUNK):
        try:
            text = decoder.decode(data[start : start + _CHUNK], start + _CHUNK >= len(data))
            converted.write(b"" if is_utf8 else text.encode())
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(encoding, "replace").count("\n")
            raise InputError(
                f"{name}, line {line}: the file should be {encoding}, but this line is damaged or "
                f"in another encoding. {advice}"
            ) from None
        line += text.count("\n")
    return data if is_utf8 else converted.getvalue()
