"""A CAT file's segments, to records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from gpal.errors import InputError
from gpal.formats.cat import pet
from gpal.formats.cat.editable import editable_of
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.segments import CatSegment, TargetState, UniqueIds
from gpal.formats.cat.tmx import TmxFile
from gpal.formats.cat.xliff import version1, version2
from gpal.formats.limits import Limit
from gpal.formats.packed import Packed
from gpal.formats.records import MtRecord, ParsedFile, Record
from gpal.formats.tables.table import excerpt, first_few
from gpal.languages import agree, all_agree, standard

#: The root elements of XLIFF, TMX and PET.
ROOTS = ("xliff", "tmx", "job")

_ID_LENGTH = Limit(2_000, "characters in an id", "Export the file again.")
_FAULTS_NAMED = 20
#: What a file's warnings count.
_WARNINGS = {
    "faults": "faults beyond those named",
    "copies": "translations that only copy the source (it may need pre-translating)",
    "no mt": "segments with no MT, to be translated from scratch",
    "pages": "pages too long to edit whole, whose present translation an export will replace",
    "locked": "locked segments, left as they are",
    "approved": "approved segments, left as they are unless you include them",
    "empty": "segments with no translation, left as they are",
    "drafts": "segments that are raw MT, unconfirmed or rejected, left out",
    "other": "segments in other languages, left as they are",
    "translated": "segments already marked as translated, imported for post-editing all the same",
    "no pre-edit": "editing times that are not labels, as the text before editing is not kept",
    "no post-edit": "editing times that are not labels, as the segment was joined or typed afresh",
    "subflows": "segments with text inside a tag (<sub>), where it cannot be edited",
}
#: Why a file has no records: the first of these that it has counted.
_REFUSALS = {
    "approved": "only approved or locked segments. To work on the approved ones, include them",
    "locked": "only locked segments. Unlock those that are to be post-edited",
    "drafts": "no confirmed translations, only raw MT or unconfirmed or rejected ones. Confirm the "
    "good ones in your CAT tool, and import it again",
    "empty": "no translations",
}

_Pair = tuple[str | None, str | None]
#: Given a file's name and a segment, returns its sentences if it is a whole page, and else none.
SplitPage = Callable[[str, CatSegment], list[Record]]


def read_bilingual(
    name: str,
    data: bytes,
    source_lang: str | None,
    target_lang: str | None,
    as_memory: bool,
    include_approved: bool,
    split_page: SplitPage,
) -> ParsedFile:
    document = XmlFile(name, data)
    wanted = standard(source_lang), standard(target_lang)
    reader = _Reader(document, as_memory, include_approved, split_page)
    # The file's language pairs, and whether each is wanted.
    pairs: dict[_Pair, bool] = {}
    for segment in segments_of(document, *wanted, as_memory):
        if (pair := segment.languages) not in pairs and any(pair):
            pairs[pair] = all(map(agree, pair, wanted))
        if pairs.get(pair, True):
            reader.add(segment)
        else:
            reader.counts["other"] += 1
    if reader.counts["other"] and _agree(pairs):  # a file of one pair is read whatever was asked
        return read_bilingual(name, data, None, None, as_memory, include_approved, split_page)
    chosen = [pair for pair, is_wanted in pairs.items() if is_wanted]
    if (pairs and not chosen) or not _agree(chosen):
        listed = first_few([f"{one or '?'} → {other or '?'}" for one, other in pairs])
        raise InputError(
            f"{name} mixes language pairs: {listed}. A project has one: choose its source and "
            "target languages, or export a file for each pair."
        )
    records, counts = reader.records.build(), reader.counts
    if not records:
        reasons = [f"{name} has {why}." for kind, why in _REFUSALS.items() if counts[kind]]
        raise InputError([*reader.faults, *reasons, f"{name} has no segments to translate."][0])
    if counts["copies"] <= len(records) / 2:
        del counts["copies"]  # a name or a number is rightly copied, but not most of a file
    totals = [f"{name} has {what}: {counts[k]:,}." for k, what in _WARNINGS.items() if counts[k]]
    source_lang, target_lang = (
        next((pair[side] for pair in chosen if pair[side]), None) for side in (0, 1)
    )
    return ParsedFile(
        name,
        records,
        skipped=sum(counts[kind] for kind in ("empty", "locked", "approved", "unreadable")),
        warnings=reader.faults + totals,
        source_lang=source_lang,
        target_lang=target_lang,
        original=data,
    )


def segments_of(
    document: XmlFile, source: str | None, target: str | None, as_memory: bool = False
) -> Iterator[CatSegment]:
    """Return the file's segments. The languages matter only to a TMX.

    A memory also takes the finished segments that are marked translate="no".
    """
    document.check_root(ROOTS, "XLIFF, TMX or PET")
    root = document.root
    if root.name == "job":
        return with_unique_ids(pet.segments(document))
    if root.name == "tmx":
        memory = TmxFile(document)
        return with_unique_ids(memory.segments(*memory.languages.choose(source, target)))
    version = root.get("version") or ("2" if "srcLang" in root.attributes else "1")
    if read := {"1": version1.segments, "2": version2.segments}.get(version.partition(".")[0]):
        return with_unique_ids(read(document, as_memory))
    raise InputError(f"{document.where(root)}: gpal reads XLIFF 1.x and 2.x, not “{version[:20]}”.")


def with_unique_ids(segments: Iterable[CatSegment]) -> Iterator[CatSegment]:
    unique = UniqueIds()
    for segment in segments:
        segment.id = unique(segment.id)
        yield segment


class _Reader:
    """Collects the records of segments, and counts what its warnings tell of."""

    def __init__(
        self, document: XmlFile, as_memory: bool, include_approved: bool, split_page: SplitPage
    ) -> None:
        self._split_page = split_page
        self._document, self._as_memory = document, as_memory
        self._include_approved = include_approved
        self.records = Packed[Record]()
        self.counts: Counter[str] = Counter()
        self.faults: list[str] = []

    def add(self, segment: CatSegment) -> None:
        try:
            if segment.fault:
                raise InputError(segment.fault)
            _ID_LENGTH.check(len(segment.id), self._document.where(segment.unit))
            if self._add_page(segment):
                return
            editable = editable_of(self._document, segment)
        except InputError as error:
            self.counts["unreadable"] += 1
            self._name(f"Segment {excerpt(segment.id)} is skipped and left as it is. {error}")
            return
        record = editable.record
        if not editable.source.has_text:
            return
        if reason := self._why_skipped(segment, record):
            self.counts[reason] += 1
        elif self._as_memory:
            text = next((label.post_edit for label in record.labels), None) or record.mt
            self.records.append(record._replace(mts=(MtRecord(text),), labels=()))
        else:
            self.records.append(record._replace(is_settled=self._is_settled(segment)))
            self.counts["subflows"] += editable.source.subflow
            self._count(segment, record)

    def _add_page(self, segment: CatSegment) -> bool:
        """Add the sentences of a segment that is a page to translate, and return whether it is."""
        if self._as_memory or segment.locked or segment.timing or self._is_settled(segment):
            return False
        records = self._split_page(self._document.name, segment)
        for record in records:
            self.records.append(record)
        self.counts["no mt"] += len(records)
        if records and segment.target:
            target = segment.target.text().strip()
            self.counts["pages"] += target not in ("", segment.source.text().strip())
        return bool(records)

    def _why_skipped(self, segment: CatSegment, record: Record) -> str | None:
        if self._as_memory:
            is_draft = segment.state <= TargetState.DRAFT
            return "empty" if not record.mts else "drafts" if is_draft else None
        if segment.locked:
            return "locked"
        # A timed segment comes in finished, for its label.
        return "approved" if self._is_settled(segment) and not record.labels else None

    def _is_settled(self, segment: CatSegment) -> bool:
        return segment.state is TargetState.APPROVED and not self._include_approved

    def _count(self, segment: CatSegment, record: Record) -> None:
        self.counts["copies"] += record.mt == record.source
        if not record.mts:
            self.counts["no mt"] += 1
        elif not record.labels:
            self.counts["translated"] += segment.state >= TargetState.TRANSLATED
            if timing := segment.timing:
                afresh = timing.pre_edit and not timing.post_edited
                self.counts["no post-edit" if afresh else "no pre-edit"] += 1
        if segment.time_fault:
            self._name(f"Segment {excerpt(segment.id)} has no label. {segment.time_fault}")

    def _name(self, fault: str) -> None:
        if len(self.faults) < _FAULTS_NAMED:
            self.faults.append(fault)
        else:
            self.counts["faults"] += 1


def _agree(pairs: Iterable[_Pair]) -> bool:
    return all(map(all_agree, zip(*pairs, strict=True)))
