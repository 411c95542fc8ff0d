"""One segment as a translator sees it."""

from dataclasses import dataclass

from gpal.formats import limits
from gpal.formats.cat.inline.codes import JOIN
from gpal.formats.cat.inline.content import InlineContent
from gpal.formats.cat.inline.placeholders import Placeholders
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.segments import CatSegment, TargetState
from gpal.formats.records import LabelRecord, MtRecord, Record


@dataclass(frozen=True, slots=True)
class Editable:
    """A segment's record, with what it takes to write a translation back."""

    record: Record
    source: InlineContent
    target: InlineContent
    placeholders: Placeholders


def editable_of(document: XmlFile, segment: CatSegment, *, literal: bool = False) -> Editable:
    """Return the segment as its `InlineContent` reads. Raise `InputError` if it is past a limit."""
    source = InlineContent(document, segment.source, segment.syntax, literal=literal)
    target = InlineContent(document, segment.target, segment.syntax, literal=literal)
    if not literal and all(code.xml != JOIN for code in target.codes):
        source.forget_joins()
    placeholders = Placeholders()
    source_text = placeholders.show(source).strip()
    timing, pre_edit = segment.timing, None
    if target.has_text and timing and (timing.post_edited or literal):
        draft = InlineContent(document, timing.pre_edit, segment.syntax, literal=literal)
        pre_edit = placeholders.show(draft).strip() if draft.has_text else None
    text = placeholders.show(target).strip()
    longest = max(len(source_text), len(text), len(pre_edit or ""))
    limits.SEGMENT_LENGTH.check(longest, document.where(segment.source))
    has_mt = target.has_text and not (segment.state is TargetState.NEW and text == source_text)
    mt = MtRecord(pre_edit or text)
    timed = timing and pre_edit and LabelRecord(timing.seconds, mt, text, timing.translator)
    record = Record(
        id=segment.id,
        source=source_text,
        mts=(mt,) if has_mt else (),
        labels=(timed,) if timed and has_mt else (),
        document=segment.document,
        tags=placeholders.tags(source),
        note=segment.note,
        max_length=segment.limit,
        match=segment.match if has_mt else None,
        place=f"line {segment.source.line}",
    )
    return Editable(record, source, target, placeholders)
