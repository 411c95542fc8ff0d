"""An Office file: a ZIP of parts that refer to each other."""

import posixpath
import re
import shutil
import zlib
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from lzma import LZMAError
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.documents.office.elements import attribute, in_usual_form

_SPLIT = "Split it into smaller files."
_UNPACKED_SIZE = replace(limits.UNPACKED_SIZE, advice=_SPLIT)
_XML_SIZE = limits.Limit(200, "MB of XML", _SPLIT)
_ZIP_FAULTS = (BadZipFile, zlib.error, LZMAError, EOFError, OSError, RuntimeError, ValueError)
_COMPRESSED = (".png", ".jpg", ".jpeg", ".gif", ".mp3", ".mp4", ".m4a", ".mov", ".wmv", ".xlsx")


class Relation(NamedTuple):
    #: The last word of its type, such as "footnotes".
    kind: str
    part: str


class OfficePackage:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._size = self._elements = 0
        try:
            self._archive = ZipFile(BytesIO(data))
        except _ZIP_FAULTS:
            raise self.damaged() from None
        # zipfile never unpacks more than a member declares.
        size = sum(member.file_size for member in self._archive.infolist())
        _UNPACKED_SIZE.check(size / limits.MEGABYTE, name)
        #: Parts' names ignore case.
        self._members = {_folded(each.filename): each for each in self._archive.infolist()}
        self._unread = set(self._members)

    def damaged(self) -> InputError:
        return InputError(
            f"{self.name} is damaged or cut short, or is not a Word or PowerPoint file. Open it "
            "there and save it again as DOCX or PPTX, or ask for another copy."
        )

    def xml(self, part: str) -> str:
        """Return a part, in the form that `elements` reads."""
        self._size += self._members[part].file_size
        _XML_SIZE.check(self._size / limits.MEGABYTE, self.name)
        try:
            data = self._archive.read(self._members[part])
        except _ZIP_FAULTS:
            raise self.damaged() from None
        self._unread.discard(part)
        self._elements += data.count(b"<") - data.count(b"</")
        limits.ELEMENTS.check(self._elements, self.name)
        return in_usual_form(f"{self.name}, {part}", data)

    def relations(self, part: str) -> dict[str, Relation]:
        """Return the parts that one refers to, by the ids that it uses. The root is ""."""
        folder, base = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{base}.rels")) not in self._members:
            return {}
        found = {}
        for tag in re.findall(r"<(?:\w+:)?Relationship\s[^>]*>", self.xml(listing)):
            target = _folded(posixpath.normpath(posixpath.join(folder, attribute(tag, "Target"))))
            if target in self._members and attribute(tag, "TargetMode") != "External":
                kind = attribute(tag, "Type").rpartition("/")[2]
                found[attribute(tag, "Id")] = Relation(kind, target)
        return found

    def check_the_rest(self) -> None:
        """Raise if a part that was not read is damaged, which would otherwise stop the export."""
        try:
            for part in self._unread:
                with self._archive.open(self._members[part]) as member:
                    while member.read(limits.MEGABYTE):
                        pass
        except _ZIP_FAULTS:
            raise self.damaged() from None

    def with_parts(self, changed: Mapping[str, str]) -> bytes:
        written = BytesIO()
        with ZipFile(written, "w") as archive:
            for part, old in self._members.items():
                new = ZipInfo(old.filename, old.date_time)
                new.compress_type = ZIP_STORED if part.endswith(_COMPRESSED) else ZIP_DEFLATED
                if part in changed:
                    archive.writestr(new, changed[part], compresslevel=2)
                    continue
                with self._archive.open(old) as source, archive.open(new, "w") as target:
                    shutil.copyfileobj(source, target)
        return written.getvalue()


def _folded(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()
