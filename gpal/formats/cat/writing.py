"""Translations into the file that their segments came from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

from gpal.errors import InputError
from gpal.formats.cat.editable import Editable, editable_of
from gpal.formats.cat.inline.content import InlineContent, has_text, identity
from gpal.formats.cat.markup import ILLEGAL, Patch, XmlFile
from gpal.formats.cat.multilingual import language_code
from gpal.formats.cat.reading import segments_of, with_unique_ids
from gpal.formats.cat.segments import CatSegment, TargetState, descendants
from gpal.formats.cat.stream import Node
from gpal.formats.cat.tmx import TmxFile
from gpal.formats.records import Record, Written
from gpal.formats.tables.table import excerpt, first_few
from gpal.languages import standard
from gpal.tags import text_length

ILLEGAL_NOTE = "control characters, which XML cannot hold, were replaced by spaces"
MENDED_NOTE = "its tags were mended to keep the file valid"

_SAMPLE = 200  # segments


class Deliverable(NamedTuple):
    """A segment of the job, with its translation if it is finished."""

    record: Record
    text: str | None = None
    #: `REJECTED` if it was sent back, `TRANSLATED` or `APPROVED`.
    state: TargetState = TargetState.TRANSLATED

    @property
    def is_usable(self) -> bool:
        """Whether its text may go into a file that has no way to say that it was sent back."""
        return self.text is not None and self.state is not TargetState.REJECTED


def write_back(
    name: str,
    original: bytes,
    job: Iterable[Deliverable],
    source_lang: str | None = None,
    target_lang: str | None = None,
) -> Written:
    """Return the original with the job's translations, and no other change but their states.

    A segment is found by its id and source.
    """
    document, job = XmlFile(name, original), list(job)
    has_states = document.root.name == "xliff"
    due = [each for each in job if each.is_usable or (has_states and each.text is not None)]
    if not due:
        return Written(original)
    read = _reading(document, job, standard(source_lang), standard(target_lang))
    left = {each.record.id: each for each in due}
    # The missing targets are added first, empty, so that every segment is then written alike.
    lacking = (each for each in read(document) if each.target is None and each.id in left)
    if added := [add() for add, _ in groupby(each.add_target for each in lacking) if add]:
        document = with_targets(document, added, target_lang)
    writer = _Writer(document, left)
    data = document.patched(writer.patches(read(document)))
    if lost := [excerpt(id) for id in left]:
        writer.warnings.append(f"{name} has no open segment for these texts: {first_few(lost)}.")
    return Written(data, writer.warnings)


def with_targets(document: XmlFile, added: list[Patch], target_lang: str | None) -> XmlFile:
    """Return the file with new targets, and with the language that XLIFF 2 then requires."""
    if document.root.get("srcLang") and not document.root.get("trgLang"):
        named = {"trgLang": language_code("target", target_lang)}
        added = [*document.set_attributes(document.root, named), *added]
    return document.with_patches(added)


def legal(text: str) -> tuple[str, list[str]]:
    """Return the text as XML can hold it, and a note if that is not as it was."""
    text, replaced = ILLEGAL.subn(" ", text)
    return text, [ILLEGAL_NOTE] if replaced else []


def about(id: str, notes: list[str]) -> str:
    return f"segment {excerpt(id)}: {'; '.join(dict.fromkeys(notes))}."


def _reading(
    document: XmlFile, job: list[Deliverable], source: str | None, target: str | None
) -> Callable[[XmlFile], Iterator[CatSegment]]:
    """Return what reads the segments. A TMX is read in the direction that fits the job best.

    The project's languages only break a tie, since they may have changed since the import.
    """
    if document.root.name != "tmx":
        return lambda each: segments_of(each, source, target)
    memory, records = TmxFile(document), {each.record.id: each.record for each in job}

    def fit(pair: tuple[str, str | None]) -> int:
        score = 0
        with suppress(InputError):
            for segment in islice(with_unique_ids(memory.segments(*pair)), _SAMPLE):
                if (record := records.get(segment.id)) and (
                    found := _find(document, segment, record)
                ):
                    score += 1 + (found.record.mt == record.mt)
        return score

    best = max(memory.languages.pairs(source, target), key=fit)
    return lambda each: with_unique_ids(TmxFile(each).segments(*best))


def _find(document: XmlFile, segment: CatSegment, record: Record) -> Editable | None:
    """Return the segment in the reading that gives the record's source, and its MT if one does."""
    found = None
    for literal in () if segment.fault or segment.locked else (False, True):
        with suppress(InputError):  # past a limit, so it was not imported
            editable = editable_of(document, segment, literal=literal)
            if editable.record.source == record.source:
                if editable.record.mt == record.mt:
                    return editable
                found = found or editable
    return found


class _Outcome(NamedTuple):
    """What has become of a segment's target."""

    state: TargetState
    is_changed: bool
    length: int
    #: The length that it has gained.
    growth: int


class _Writer:
    """Makes the patches for the segments in `left`, and takes each out of it."""

    def __init__(self, document: XmlFile, left: dict[str, Deliverable]) -> None:
        self._document, self._left = document, left
        self.warnings: list[str] = []

    def patches(self, segments: Iterable[CatSegment]) -> Iterator[Patch]:
        """Yield the changes in the file's order."""
        for _, members in groupby(segments, key=lambda segment: segment.unit):
            unit = list(members)
            if any(segment.id in self._left for segment in unit):
                yield from sorted(self._unit(unit), key=lambda patch: patch[:2])

    def _unit(self, segments: list[CatSegment]) -> Iterator[Patch]:
        first, outcomes = segments[0], dict[str, _Outcome]()
        parts = [first.unit, *first.unit.children("segment", "ignorable")]
        targets = [node for part in parts for node in part.children("target")]
        placed = {identity(node) for each in (*targets, first.target) for node in descendants(each)}
        for segment in segments:
            due = self._left.get(segment.id)
            if due and segment.target and (found := _find(self._document, segment, due.record)):
                patch, outcomes[segment.id] = self._write(segment, found, due, placed)
                del self._left[segment.id]
                if outcomes[segment.id].is_changed:
                    yield patch
        yield from self._mark(segments, outcomes)
        # The checks measure each segment, but only a writer can measure a unit of several.
        if first.limit and outcomes and all(e.length <= first.limit for e in outcomes.values()):
            spaces = [
                p.child("source") for p in parts if p.name == "ignorable" and not p.child("target")
            ]
            length = sum(self._length(node, first) for node in targets + spaces)
            if (length := length + sum(each.growth for each in outcomes.values())) > first.limit:
                over = f"its unit has {length:,} characters, over the limit of {first.limit:,}"
                self._warn(first, [over])

    def _write(
        self,
        segment: CatSegment,
        editable: Editable,
        due: Deliverable,
        placed: set[tuple[str, str]],
    ) -> tuple[Patch, _Outcome]:
        assert segment.target and due.text is not None, "only such segments are written"
        source, target, placeholders = editable.source, editable.target, editable.placeholders
        text, notes = legal(due.text)
        shown, words = placeholders.show(target), text.strip()
        # White space round a text parts it from its neighbours, and the translator never saw it.
        kept = _edges(shown if target.has_text else placeholders.show(source))
        before, after = (
            own or old if words else "" for own, old in zip(_edges(text), kept, strict=True)
        )
        # A code that the MT moved to another segment of the unit stays there.
        owed = [code for code in placeholders.needed(source) if code.element not in placed]
        pieces = placeholders.mend(
            placeholders.with_own_locked_content(words, source, target), target, owed
        )
        is_mended = "".join(pieces) != words
        if is_changed := before + words + after != shown or bool(owed and is_mended):
            notes += [MENDED_NOTE] * is_mended
            notes += ["its tracked changes were replaced by the post-edit"] * target.tracked
        self._warn(segment, notes)
        like = segment.target if target.has_text else segment.source
        escape = partial(self._document.escape, like=like)
        xml = escape(before) + placeholders.restore(pieces, target, escape) + escape(after)
        # The client's approval holds for the text that they approved.
        is_kept = not is_changed and due.state is not TargetState.REJECTED
        state = max(due.state, segment.state) if is_kept else due.state
        length = text_length(before + words + after)
        outcome = _Outcome(state, is_changed, length, length - text_length(shown))
        return self._document.set_content(segment.target, target.unseen + xml), outcome

    def _mark(
        self, segments: list[CatSegment], outcomes: Mapping[str, _Outcome]
    ) -> Iterator[Patch]:
        """Yield the changes of state. Segments that share one have the lowest of theirs."""
        changes: dict[Node, dict[str, str | None]] = defaultdict(dict)
        for _, members in groupby(segments, key=lambda each: each.shares_state or each.id):
            sharing = list(members)
            written = [outcomes[each.id] for each in sharing if each.id in outcomes]
            if not written or not (mark := sharing[0].mark):
                continue
            states = [each.state for each in written] + [
                each.state
                if has_text(self._document, each.target, each.syntax)
                else TargetState.NEW
                for each in sharing
                if each.id not in outcomes and has_text(self._document, each.source, each.syntax)
            ]
            is_changed = any(each.is_changed for each in written)
            if is_changed or min(states) is not sharing[0].state:
                for node, values in mark(min(states), is_changed):
                    changes[node] |= values
        for node, values in changes.items():
            yield from self._document.set_attributes(node, values)

    def _length(self, node: Node | None, segment: CatSegment) -> int:
        with suppress(InputError):  # too many codes to tell them from the text
            pieces = InlineContent(self._document, node, segment.syntax).pieces
            return text_length("".join(each for each in pieces if isinstance(each, str)))
        return 0

    def _warn(self, segment: CatSegment, notes: list[str]) -> None:
        if notes:
            where = self._document.where(segment.source)
            self.warnings.append(f"{where}, {about(segment.id, notes)}")


def _edges(text: str) -> tuple[str, str]:
    return text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
