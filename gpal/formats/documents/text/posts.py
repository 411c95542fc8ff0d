"""A page of HTML in one XLIFF unit, as WordPress sends its posts, split like any document."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.cat import writing
from gpal.formats.cat.markup import Patch, XmlFile
from gpal.formats.cat.reading import segments_of
from gpal.formats.cat.segments import CatSegment, TargetState, note_of
from gpal.formats.cat.stream import Node
from gpal.formats.cat.writing import Deliverable
from gpal.formats.documents.model import Document, Paragraph, Run
from gpal.formats.documents.segments import read_document, write_document
from gpal.formats.documents.text.html_text import HtmlText
from gpal.formats.records import Record, Written
from gpal.formats.tables.table import LanguagePair

#: A sentence's id is its unit's, this, and its own in the page.
_PAGE_ID = re.compile(r"(?s)(.*)@\d+:\d+(?::[a-z-]+)?\.\d+")
_END_TAG = re.compile(r"</[a-zA-Z][a-zA-Z0-9]*>|<br\b")
_BLOCK_END = re.compile(r"(?i)</(?:p|h[1-6]|li|div|td|blockquote)>")
#: HTML of one block is split only if it is longer than this.
_LONG = 500


class _Post(Document):
    def __init__(self, name: str, segment: CatSegment) -> None:
        super().__init__(name, b"", segment.languages)
        self._id, self._html = segment.id, HtmlText(segment.source.text(), is_post=True)

    def paragraphs(self) -> Iterator[Paragraph]:
        for paragraph in self._html.paragraphs():
            paragraph.key = f"{self._id}@{paragraph.key}"
            yield paragraph

    def write(self, translated: Mapping[str, Sequence[Run]]) -> bytes:
        runs = {key.rpartition("@")[2]: each for key, each in translated.items()}
        return self._html.translated(runs).encode()


def post_records(name: str, segment: CatSegment) -> list[Record]:
    """Return the sentences of a unit that is a page, or none if it is to be one segment.

    A page that has a translation stays whole, as its MT, unless it is too long for that.
    """
    if segment.source.name != "source" or any(isinstance(x, Node) for x in segment.source.content):
        return []
    text = segment.source.text()
    is_long = len(text) > _LONG and (
        _END_TAG.search(text) or segment.unit.get("datatype") == "html"
    )
    if not (is_long or len(_BLOCK_END.findall(text)) > 1):
        return []
    target = segment.target.text() if segment.target else ""
    fits = max(len(text), len(target)) <= limits.SEGMENT_LENGTH.most
    if fits and target.strip() not in ("", text.strip()):
        return []
    with suppress(InputError):  # no text, or a sentence past a limit
        return [
            record._replace(
                document=segment.document,
                note=note_of([segment.note or "", record.note or ""]),
                place=f"line {segment.source.line}",
            )
            for record in read_document(_Post(name, segment)).records
        ]
    return []


def page_of(id: str) -> str | None:
    """Return the id of the unit that a sentence is from, if it is from a page."""
    return found[1] if (found := _PAGE_ID.fullmatch(id)) else None


def write_back(
    name: str, original: bytes, job: Iterable[Deliverable], languages: LanguagePair
) -> Written:
    """Return a CAT file with the job's translations: first its pages', and then the others."""
    job, pages = list(job), dict[str, list[Deliverable]]()
    for each in job:
        if (page_id := page_of(each.record.id)) is not None:
            pages.setdefault(page_id, []).append(each)
    pages = {id: dues for id, dues in pages.items() if any(each.is_usable for each in dues)}
    warnings, written = list[str](), set[str]()
    if pages:
        document = XmlFile(name, original)
        units = (each for each in segments_of(document, *languages) if each.id in pages)
        if added := [each.add_target() for each in units if not each.target and each.add_target]:
            document = writing.with_targets(document, added, languages[1])
        patches = list[Patch]()
        for segment in segments_of(document, *languages):
            if dues := pages.get(segment.id):
                page = write_document(_Post(name, segment), dues)
                patches += _patches(document, segment, page.data.decode(), dues)
                warnings += page.warnings
                written.update(each.record.id for each in dues)
        original = document.patched(sorted(patches))
    others = (each for each in job if each.record.id not in written)
    rest = writing.write_back(name, original, others, *languages)
    return Written(rest.data, warnings + rest.warnings)


def _patches(
    document: XmlFile, segment: CatSegment, page: str, dues: Sequence[Deliverable]
) -> Iterator[Patch]:
    """Yield the changes that give a unit its page, and the lowest state of its sentences."""
    assert segment.target, "a missing target has been added"
    yield document.set_content(segment.target, document.escape(page, segment.source))
    state = min(TargetState.NEW if each.text is None else each.state for each in dues)
    changes: dict[Node, dict[str, str | None]] = {}
    for node, values in segment.mark(state, True) if segment.mark else ():
        changes.setdefault(node, {}).update(values)
    for node, values in changes.items():
        yield from document.set_attributes(node, values)
