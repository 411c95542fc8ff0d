"""The tables of projects: their files, segments and people."""

from typing import ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    CheckConstraint,
    ForeignKey,
    Index,
    UniqueConstraint,
    false,
)
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from gpal.normal_forms import digest
from gpal.store.schema.base import (
    Json,
    Numbered,
    ReviewState,
    Role,
    Row,
    SegmentState,
    child_of,
    now,
    partial_index,
)


class Setting(Row):
    __tablename__ = "settings"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Json]


class _ProjectRow(Row):
    """What segments, labels and people belong to."""

    __tablename__ = "projects"
    __mapper_args__: ClassVar[Json] = {"polymorphic_on": "kind"}  # type: ignore[misc]
    # A deleted project's id is never given to another: running trainers remember ids.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str] = mapped_column(unique=True)
    source_lang: Mapped[str | None]
    target_lang: Mapped[str | None]
    seed: Mapped[int] = mapped_column(BigInteger)
    #: What its people rate, each as a `Target`. With none, they post-edit.
    targets: Mapped[list[Json]] = mapped_column(default=list, server_default="[]")
    #: The headers of the one or two texts that are rated: a segment's source, and its MT.
    text_columns: Mapped[list[str]] = mapped_column(JSON, default=list, server_default="[]")
    #: Filled by a replay, not by people.
    simulated: Mapped[bool] = mapped_column(default=False)
    idle_limit: Mapped[float] = mapped_column(default=120.0)
    count_away: Mapped[bool] = mapped_column(default=True)
    #: The model's recipe and what overrides it, as options of a `ModelChoice`.
    model: Mapped[Json] = mapped_column(default=dict)
    strategy: Mapped[str] = mapped_column(default="uncertainty")
    #: The strategy becomes document order once labels have stopped paying.
    auto_finish: Mapped[bool] = mapped_column(default=False, server_default=false())
    #: This share of the segments goes to this many people, one after another.
    overlap_share: Mapped[float] = mapped_column(default=0.0)
    overlap_people: Mapped[int] = mapped_column(default=2)
    archived: Mapped[bool] = mapped_column(default=False)
    #: What the client asks of everybody who works on it.
    instructions: Mapped[str] = mapped_column(default="", server_default="")
    #: The checks that are switched on or off, against their defaults.
    checks: Mapped[dict[str, bool]] = mapped_column(default=dict, server_default="{}")
    #: The share of the work that each condition gets. Empty if none are being compared.
    conditions: Mapped[dict[str, float]] = mapped_column(default=dict, server_default="{}")
    #: The manager's last terms for a quote.
    terms: Mapped[Json] = mapped_column(default=dict, server_default="{}")
    #: Grows with every change that the trainer must react to.
    revision: Mapped[int] = mapped_column(BigInteger, default=0)
    #: Grows with every import and removal: segments and labels may have come, moved or gone.
    pool_version: Mapped[int] = mapped_column(default=0, server_default="0")
    kind: Mapped[str] = mapped_column(server_default="project")
    created_at: Mapped[float] = now()


class Project(_ProjectRow):
    __mapper_args__: ClassVar[Json] = {"polymorphic_identity": "project"}  # type: ignore[misc]


class HiddenProject(_ProjectRow):
    """A new project while its first import is written. No query for projects finds it."""

    __mapper_args__: ClassVar[Json] = {"polymorphic_identity": "hidden"}  # type: ignore[misc]

    #: When it was last written to.
    alive_at: Mapped[float] = mapped_column(nullable=True)


class File(Row):
    __tablename__ = "files"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = child_of("projects", index=False)
    name: Mapped[str]
    #: The name that it was imported under, if that is another.
    imported_as: Mapped[str | None]
    #: It is kept as it came, so that the post-edits can go back into it.
    bilingual: Mapped[bool] = mapped_column(default=False)
    #: Of a file that gave its MT to other files' segments, and has none of its own: the engines.
    engines: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    #: Of a table: its `TableLayout`, so that a new version is read alike.
    layout: Mapped[Json | None]
    #: Of a document: its translated segments are work too, and so will a new version's be.
    include_approved: Mapped[bool] = mapped_column(default=False, server_default=false())
    #: The translator that it is assigned to.
    person_id: Mapped[int | None] = mapped_column(
        ForeignKey("people.id", ondelete="SET NULL"), index=True
    )
    created_at: Mapped[float] = now()


class Mt(Numbered):
    """One machine translation of a segment. Its text never changes: claims and labels cite it."""

    __tablename__ = "mts"
    __table_args__ = (UniqueConstraint("segment_id", "rank"), {"sqlite_autoincrement": True})

    segment_id: Mapped[int] = child_of("segments", index=False)
    #: Its place among the segment's MTs, from 0. None once another has replaced it.
    rank: Mapped[int | None]
    engine: Mapped[str | None]
    text: Mapped[str]
    #: Divides a time to give the rate.
    tokens: Mapped[int]
    tree: Mapped[str | None]


class Segment(Row):
    """A source to translate. It is known by its file, its key and its source."""

    __tablename__ = "segments"
    __table_args__ = (
        Index(None, "project_id", "state", "evaluation", "shuffle"),
        Index(None, "project_id", "state", "position"),
        Index(None, "project_id", "overlap_left"),
        Index(None, "project_id", "position"),
        partial_index("ix_segments_repeats", "project_id", "source_hash", where="state = 'done'"),
        partial_index(
            "ix_segments_to_review",
            *("project_id", "position"),
            where="state = 'done' AND review IS NULL AND NOT history",
        ),
        CheckConstraint("state IN ('free', 'held', 'done', 'withdrawn')", name="state"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = child_of("projects", index=False)
    file_id: Mapped[int] = child_of("files")
    #: The `id` that its file gives it.
    key: Mapped[str]
    #: Reading order within the job, from 0 and without gaps. Negative outside the job.
    position: Mapped[int]
    document: Mapped[str | None]
    #: In a rating project, the group that its file puts it in, such as an MT system.
    condition: Mapped[str | None]
    source: Mapped[str]
    #: The same in repeats of one source.
    source_hash: Mapped[int] = mapped_column(
        BigInteger, default=lambda row: digest(row.current_parameters["source"]), server_default="0"
    )
    #: The size of the work: the tokens of `mt` or, with none, of the source.
    tokens: Mapped[int]
    features: Mapped[Json | None]
    #: What each placeholder stands for.
    tags: Mapped[Json | None]
    source_tree: Mapped[str | None]
    #: What the client says to the translator, and the most characters that the target may have.
    note: Mapped[str | None]
    max_length: Mapped[int | None]
    #: A translation-memory match in percent; None for MT.
    match: Mapped[float | None]
    #: Its best match in the project's memories and work, when the trainer last looked it up.
    best_match: Mapped[int | None]
    #: Reserved for scoring: its labels never train a scored model.
    evaluation: Mapped[bool]
    #: Its place in the project's seeded random order.
    shuffle: Mapped[int] = mapped_column(BigInteger)
    state: Mapped[SegmentState] = mapped_column(default="free")
    #: How many more people should do this finished segment, for the project's overlap.
    overlap_left: Mapped[int] = mapped_column(default=0)
    #: Past work that was imported for its times alone. It is no part of the job to deliver.
    history: Mapped[bool] = mapped_column(default=False, server_default=false())
    #: None until it is reviewed, and again once its translator has changed it since.
    review: Mapped[ReviewState | None]
    #: The text that a reviewer last approved or replaced. It is delivered, not the post-edit.
    reviewed_text: Mapped[str | None]
    #: The post-edit is newer than `reviewed_text`, and is delivered once it is approved.
    changed: Mapped[bool] = mapped_column(default=False, server_default=false())

    #: The MT that translators get when no engines are being compared.
    mt: Mapped[Mt | None] = relationship(
        primaryjoin="and_(Mt.segment_id == Segment.id, Mt.rank == 0)", viewonly=True, lazy="joined"
    )
    #: One for each engine.
    mts: Mapped[list[Mt]] = relationship(
        primaryjoin="and_(Mt.segment_id == Segment.id, Mt.rank >= 0)",
        order_by=Mt.rank,
        viewonly=True,
    )

    @property
    def mt_text(self) -> str:
        return self.mt.text if self.mt else ""

    @hybrid_property
    def in_job(self) -> bool:
        """Whether it is to be delivered: it is neither past work nor gone from its file."""
        return self.position >= 0

    @property
    def left_file(self) -> bool:
        """Whether the latest version of its file lacks it."""
        return not (self.in_job or self.history)


class Person(Row):
    __tablename__ = "people"
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = child_of("projects", index=False)
    name: Mapped[str]
    claims_made: Mapped[int] = mapped_column(default=0)
    #: In document order, the positions that they are working through; the end is not included.
    run_start: Mapped[int] = mapped_column(default=0)
    run_end: Mapped[int] = mapped_column(default=0)
    #: The version of the newest feedback that their desk has listed.
    feedback_shown: Mapped[int] = mapped_column(BigInteger, default=0, server_default="0")


class Link(Row):
    """What a personal link opens. One that opens several projects has a row for each."""

    __tablename__ = "links"
    __table_args__ = (
        CheckConstraint(
            "role = 'manager' OR (role IN ('translator', 'reviewer') AND project_id IS NOT NULL)",
            name="role",
        ),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    token_hash: Mapped[str] = mapped_column(index=True)
    name: Mapped[str]
    role: Mapped[Role]
    #: A manager's link has none: it opens every project.
    project_id: Mapped[int | None] = child_of("projects")
    created_at: Mapped[float] = now()
    expires_at: Mapped[float | None]
    revoked_at: Mapped[float | None]
