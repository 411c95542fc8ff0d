"""What every reader produces, whatever the file's format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from gpal.conditions import SCRATCH, UNNAMED
from gpal.formats.packed import packed
from gpal.targets import Ratings, RatingTask

#: A segment is "changed" if its translator has changed it since a reviewer approved it, and
#: "replaced" if a reviewer's replacement has. Both await review.
REVIEW_STATES = ("approved", "returned", "changed", "replaced")


class MtRecord(NamedTuple):
    """One machine translation of a segment."""

    text: str
    engine: str | None = None
    #: The file's own count, in place of gpal's.
    tokens: int | None = None
    tree: str | None = None


class ReviewRecord(NamedTuple):
    """The review of a post-edit, as gpal's export gives it."""

    #: One of `REVIEW_STATES`.
    state: str
    #: The text that the reviewer approved. A segment that was sent back has none.
    text: str | None
    reviewer: str
    seconds: float
    comment: str


class LabelRecord(NamedTuple):
    """One person's time on a segment, and their post-edit or their ratings."""

    seconds: float
    #: The MT that was edited. None for a translation from scratch.
    mt: MtRecord | None
    post_edit: str | None = None
    translator: str | None = None
    #: Its place in its translator's work, from 1.
    order: int | None = None
    #: The time was made up, not measured.
    synthetic: bool = False
    #: The text that the post-edit began with, if not the MT: "repeat" or "memory".
    started_from: str | None = None
    #: The time is left out: by a manager, unless it is `unjudged`.
    excluded: bool = False
    #: It is flagged, and a manager has ruled it in, or has yet to rule.
    restored: bool = False
    unjudged: bool = False
    #: How the segment was picked, and the label's sampling weight.
    picked_by: str | None = None
    weight: float | None = None
    #: Of a segment's versions, this is the one to deliver.
    delivered: bool = False
    review: ReviewRecord | None = None
    #: Its file states its condition. A column's header that names an engine does not.
    compared: bool = False
    #: The name of its band, as gpal's export gives it.
    band: str | None = None
    ratings: Ratings | None = None

    @property
    def condition(self) -> str | None:
        """The engine whose MT was edited, or `SCRATCH`. None if it is in no comparison."""
        if not self.compared:
            return None
        return self.mt.engine or UNNAMED if self.mt else SCRATCH


class Origin(NamedTuple):
    """Where a row of gpal's own export stood in its project."""

    file: str
    #: The same in all the rows of one segment.
    segment: str = ""
    left_file: bool = False
    history: bool = False


class Record(NamedTuple):
    """A segment as a file gives it.

    A reader gives one for each row, with at most one label. Several rows may be one segment.
    """

    id: str
    source: str
    #: One for each engine, or none. Translators get the first, unless engines are being compared.
    mts: tuple[MtRecord, ...] = ()
    labels: tuple[LabelRecord, ...] = ()
    document: str | None = None
    #: What the client says to the translator, and the most characters that the target may have.
    note: str | None = None
    max_length: int | None = None
    #: A translation-memory match in percent; None for MT.
    match: float | None = None
    #: What each placeholder in the texts stands for, in short: "⟦1⟧" to "<b>".
    tags: Mapping[str, str] = {}
    features: Mapping[str, float] = {}
    source_tree: str | None = None
    #: Its fold in a cross-validation.
    fold: str | None = None
    #: Where the row stands in its file, for messages: "line 12".
    place: str = ""
    origin: Origin | None = None
    #: Whom its row names, timed or not, and its place in their work: what a prediction is for.
    translator: str | None = None
    order: int | None = None
    #: The client has approved it, so it is no work: it was read only for its label.
    is_settled: bool = False
    #: Of a text to rate: the group that its file puts it in, such as an MT system.
    condition: str | None = None

    @property
    def mt(self) -> str:
        """The text of the first MT, or "" if there is none."""
        return self.mts[0].text if self.mts else ""


class TableLayout(NamedTuple):
    """How a table was read: its sheet, all its headers, and the header of each field."""

    sheet: str | None
    headers: list[str]
    columns: dict[str, str]
    encoding: str | None = None
    #: That of the bytes that are kept with it. None if none are.
    extension: str | None = None


@dataclass(frozen=True, slots=True)
class ParsedFile:
    """A file's records, in order. `skipped` counts the rows and units that are no work."""

    name: str
    #: Packed if the file is large, so go through them in order and keep only what is needed.
    records: Sequence[Record]
    skipped: int = 0
    warnings: list[str] = field(default_factory=list)
    source_lang: str | None = None
    target_lang: str | None = None
    #: The bytes of a document or a CAT file, which `write_back` needs.
    original: bytes | None = None
    #: The positions of the skipped among a table's rows.
    skipped_rows: Sequence[int] = ()
    #: False for a table with no ids, whose records have their row's number in place of one.
    has_ids: bool = True
    layout: TableLayout | None = field(default=None, compare=False)
    #: A table's bytes, which `fill_in` needs. Unlike an `original`, a new version replaces them.
    table_data: bytes | None = field(default=None, repr=False, compare=False)
    #: What it was read for, if it is a table of texts to rate.
    task: RatingTask | None = None
    #: Its segments are known by their text, as a table's are, so a new version can update it.
    is_document: bool = False

    def without_times(self) -> Self:
        """Return the file as it was before anyone worked on it."""
        return replace(self, records=packed(r._replace(labels=()) for r in self.records))


@dataclass(frozen=True, slots=True)
class Written:
    """A file, and what should be checked before it is delivered."""

    data: bytes
    warnings: list[str] = field(default_factory=list)
