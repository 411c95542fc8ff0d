"""Any document's sentences to records, and their translations back into it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, takewhile

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.cat.writing import MENDED_NOTE, Deliverable, about, legal
from gpal.formats.documents.model import Document, Paragraph, Run
from gpal.formats.documents.sentences import Outline, with_gap
from gpal.formats.documents.tagging import Tagged
from gpal.formats.packed import packed
from gpal.formats.records import MtRecord, ParsedFile, Record, Written
from gpal.formats.tables.table import excerpt, first_few
from gpal.tags import PLACEHOLDER

_SENTENCES = replace(limits.ROWS, unit="sentences")
_PARAGRAPH_LENGTH = limits.Limit(2_000_000, "characters in a paragraph", "Split it.")


def read_document(document: Document, include_settled: bool = False) -> ParsedFile:
    """Return a record for each sentence."""
    settled = 0

    def work() -> Iterator[Record]:
        nonlocal settled
        for paragraph in document.paragraphs():
            if paragraph.is_settled and not include_settled:
                settled += 1
            else:
                yield from _records(document, paragraph)

    records = packed(islice(work(), _SENTENCES.most + 1))
    if settled:
        document.warn(
            f"has translated segments, left as they are unless you include them: {settled:,}"
        )
    if not records:
        raise InputError(
            " ".join([f"{document.name} has no text to translate.", *document.warnings])
        )
    _SENTENCES.check(len(records), document.name)
    source_lang, target_lang = document.stated_languages
    return ParsedFile(
        document.name,
        records,
        document.skipped + settled,
        document.warnings,
        source_lang,
        target_lang,
        document.original,
        is_document=True,
    )


def write_document(document: Document, job: Iterable[Deliverable]) -> Written:
    """Return the document with the job's translations. Other sentences keep their source."""
    by_id = {each.record.id: each for each in job}
    placed: set[str] = set()
    translated: dict[str, Sequence[Run]] = {}
    lost, warnings = list[Deliverable](), list[str]()
    for paragraph in document.paragraphs():
        ids = list(takewhile(by_id.__contains__, _ids(paragraph)))
        dues = [by_id[id] for id in ids]
        placed.update(ids)
        if any(each.is_usable for each in dues):
            translated[paragraph.key] = _translated(paragraph, dues, lost, warnings)
    warnings = [f"{document.name}, {warning}" for warning in warnings]
    lost += [each for id, each in by_id.items() if id not in placed]
    if ids := [excerpt(each.record.id) for each in lost if each.is_usable]:
        warnings.append(f"{document.name} has no place for these texts: {first_few(ids)}.")
    document.warnings.clear()  # those of the reading were given at the import
    data = document.write(translated)
    return Written(data, warnings + document.warnings)


def _ids(paragraph: Paragraph) -> Iterator[str]:
    key = paragraph.copy_of or paragraph.key
    return iter([key]) if paragraph.is_whole else (f"{key}.{number}" for number in count(1))


def _records(document: Document, paragraph: Paragraph) -> Iterator[Record]:
    if paragraph.copy_of:
        return
    outline, language = Outline(paragraph), document.languages[0] or document.stated_languages[0]
    _PARAGRAPH_LENGTH.check(len(outline), document.name)
    extents = outline.split(language)
    if not language and len(extents) > 1:
        document.warn("is split into sentences as English is, since no source language is given")
    for id, runs in zip(_ids(paragraph), outline.cut(extents)[1::2], strict=False):
        source, tags, mt = runs[0].text, {}, ""
        if len(runs) > 1 or paragraph.draft:
            tagged = Tagged(runs)
            source, tags, mt = tagged.source, tagged.tags, tagged.show(paragraph.draft)
        if tags or len(source) + len(mt) > limits.SEGMENT_LENGTH.most:
            where = f"{document.name}, at {excerpt(source)}"
            limits.CODES.check(len(tags), where)
            limits.SEGMENT_LENGTH.check(max(len(source), len(mt)), where)
        yield Record(
            id,
            source,
            (MtRecord(mt),) if mt else (),
            document=document.name,
            note=paragraph.note,
            max_length=paragraph.max_length,
            tags=tags,
            place=f"segment {id}",
        )


def _translated(
    paragraph: Paragraph, dues: Sequence[Deliverable], lost: list[Deliverable], warnings: list[str]
) -> list[Run]:
    """Return the paragraph's new runs, and add to the lists what goes wrong."""
    outline = Outline(paragraph)
    found = list(zip(dues, outline.find([each.record.source for each in dues]), strict=True))
    lost += [due for due, extent in found if not extent]
    parts = outline.cut([extent for _, extent in found if extent])
    for at, due in zip(count(1, 2), (due for due, extent in found if extent)):
        if due.text is None or not due.is_usable:
            continue
        source, (text, notes) = parts[at], legal(due.text.strip())
        if len(source) == 1 and "⟦" not in text:
            parts[at] = [Run(text, source[0].spans, source[0].look, None, True)]
        elif text == (tagged := Tagged(source)).source:
            parts[at] = [run._replace(is_translated=not run.inline) for run in source]
        else:
            if tagged.source != due.record.source and not paragraph.copy_of:
                text = PLACEHOLDER.sub("", text)  # its tags stood for something else
            parts[at], is_mended = tagged.restore(text)
            notes += [MENDED_NOTE] * is_mended
        if at + 2 < len(parts):
            parts[at : at + 2] = with_gap(parts[at], source, parts[at + 1]), []
        if notes and not paragraph.copy_of:
            warnings.append(about(due.record.id, notes))
    return [run for part in parts for run in part]
