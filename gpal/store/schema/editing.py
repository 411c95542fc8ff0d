"""The tables of people's work on segments."""

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    ForeignKey,
    Index,
    UniqueConstraint,
)
from sqlalchemy.orm import Mapped, declared_attr, mapped_column, relationship

from gpal.store.schema.base import (
    ClaimKind,
    ClaimState,
    Flag,
    Json,
    Numbered,
    Outcome,
    PickedBy,
    Row,
    Start,
    Timing,
    Verdict,
    child_of,
    now,
    partial_index,
)
from gpal.store.schema.projects import Mt, Person, Segment


class Timed:
    """The raw time of one visit to a segment."""

    active: Mapped[float]
    idle: Mapped[float] = mapped_column(default=0.0)
    away: Mapped[float] = mapped_column(default=0.0)
    #: Each stretch without input, as {"idle", "away"}: the time rule needs them one by one.
    gaps: Mapped[list[Json]] = mapped_column(default=list)
    keystrokes: Mapped[int | None]


class Versioned:
    """A place in the order of a project's work, which no clock can upset."""

    #: The project's revision when the row's text was shown or written; 0 if it was imported.
    version: Mapped[int] = mapped_column(BigInteger, default=0, server_default="0")


class OnMt:
    """Work that begins with one of a segment's MTs or, from scratch, with none."""

    mt_id: Mapped[int | None] = mapped_column(ForeignKey("mts.id", ondelete="SET NULL"), index=True)

    @declared_attr
    def mt(self) -> Mapped[Mt | None]:
        return relationship(lazy="joined")

    @property
    def mt_text(self) -> str:
        return self.mt.text if self.mt else ""


class Claim(OnMt, Versioned, Row):
    __tablename__ = "claims"
    __table_args__ = (
        UniqueConstraint("person_id", "request_id"),
        Index(None, "project_id", "state", "expires_at"),
        Index(None, "project_id", "created_at"),
        partial_index("uq_claims_one_holder", "segment_id", where="state = 'open'", unique=True),
        CheckConstraint(
            "state IN ('open', 'done', 'released', 'skipped', 'expired')", name="state"
        ),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    project_id: Mapped[int] = child_of("projects", index=False)
    segment_id: Mapped[int] = child_of("segments")
    person_id: Mapped[int] = child_of("people", index=False)
    #: Made by the client, so that it can ask again.
    request_id: Mapped[str | None]
    picked_by: Mapped[PickedBy]
    pick_id: Mapped[int | None] = mapped_column(
        ForeignKey("picks.id", ondelete="SET NULL"), index=True
    )
    state: Mapped[ClaimState] = mapped_column(default="open")
    kind: Mapped[ClaimKind] = mapped_column(default="edit", server_default="edit")
    #: The engine whose MT its holder gets, or "scratch" for none. None if none are compared.
    condition: Mapped[str | None]
    #: The finished text that it last showed or stored.
    post_edit: Mapped[str | None]
    skip_reason: Mapped[str | None]
    #: The text and time of a skipped visit, for when its person comes back to it.
    draft: Mapped[Json | None]
    created_at: Mapped[float] = now()
    expires_at: Mapped[float]

    segment: Mapped[Segment] = relationship()
    person: Mapped[Person] = relationship()

    def end(self, state: ClaimState) -> None:
        """Give it its last state, and free the segment if it held that."""
        if self.state == "open" and self.segment.state == "held":
            self.segment.state = "free"
        self.state = state


class Label(OnMt, Versioned, Row):
    """The sum of one person's edits of one segment. All but the manager's choices is derived."""

    __tablename__ = "labels"
    __table_args__ = (
        UniqueConstraint("segment_id", "person_id"),
        Index(None, "project_id", "revision"),
        Index(None, "person_id", "order"),
        CheckConstraint("seconds >= 0", name="seconds"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = child_of("projects", index=False)
    segment_id: Mapped[int] = child_of("segments", index=False)
    #: An imported time may name nobody.
    person_id: Mapped[int | None] = child_of("people", index=False)
    #: As counted by the project's time rule.
    seconds: Mapped[float]
    post_edit: Mapped[str | None]
    #: In a rating project, the last edit's value for each target. A file may give only some.
    ratings: Mapped[Json | None]
    picked_by: Mapped[PickedBy]
    #: The sampling weight: 1 if drawn uniformly or imported, 0 if picked on purpose, and otherwise
    #: inverse to its relative probability.
    weight: Mapped[float] = mapped_column(default=1.0, server_default="1")
    #: Its place in its person's work, from 1, where that is known.
    order: Mapped[int | None]
    timing: Mapped[Timing]
    #: What its first edit began with.
    started_from: Mapped[Start] = mapped_column(default="mt", server_default="mt")
    #: One of `service.bands`. Only a time in the band MT trains or scores a model.
    band: Mapped[int] = mapped_column(default=3, server_default="3")
    #: The engine, or "scratch", that a comparison drew for it or that its file stated.
    condition: Mapped[str | None]
    flag: Mapped[Flag | None]
    #: The manager's word on the time, which overrides the flag.
    verdict: Mapped[Verdict | None]
    #: The manager wants this version delivered.
    chosen: Mapped[bool] = mapped_column(default=False)
    #: Its `ReviewStatus`, while another label is delivered and so has the segment's.
    shelved: Mapped[Json | None]
    #: The project's revision when this last changed.
    revision: Mapped[int] = mapped_column(BigInteger)
    updated_at: Mapped[float] = now()

    segment: Mapped[Segment] = relationship()
    person: Mapped[Person | None] = relationship()
    edits: Mapped[list["Edit"]] = relationship(order_by="Edit.id", passive_deletes=True)

    @property
    def person_name(self) -> str | None:
        return self.person.name if self.person else None


class Edit(Timed, Versioned, Row):
    """One visit to a segment, as it was reported. Never changed."""

    __tablename__ = "edits"
    __table_args__ = (
        UniqueConstraint("claim_id", "request_id"),
        CheckConstraint("active >= 0 AND idle >= 0 AND away >= 0", name="times"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    label_id: Mapped[int] = child_of("labels")
    claim_id: Mapped[str | None] = child_of("claims", index=False)
    request_id: Mapped[str | None]
    post_edit: Mapped[str | None]
    ratings: Mapped[Json | None]
    started_from: Mapped[Start] = mapped_column(default="mt", server_default="mt")
    created_at: Mapped[float] = now()


class Review(Timed, Versioned, Numbered):
    """One visit by a reviewer to a finished segment. Its time is no label."""

    __tablename__ = "reviews"
    __table_args__ = (
        UniqueConstraint("claim_id", "request_id"),
        Index(None, "translator_id", "seen"),
        {"sqlite_autoincrement": True},
    )

    project_id: Mapped[int] = child_of("projects")
    segment_id: Mapped[int] = child_of("segments")
    person_id: Mapped[int] = child_of("people")
    #: Whose post-edit was reviewed. An imported one may name nobody.
    translator_id: Mapped[int | None] = child_of("people", index=False)
    claim_id: Mapped[str | None] = child_of("claims", index=False)
    request_id: Mapped[str | None]
    outcome: Mapped[Outcome]
    #: The text as the reviewer found it, and as they left it.
    before: Mapped[str]
    text: Mapped[str]
    comment: Mapped[str] = mapped_column(default="")
    #: As counted by the project's time rule.
    seconds: Mapped[float]
    #: The translator has nothing more to read or do here.
    seen: Mapped[bool]
    created_at: Mapped[float] = now()

    segment: Mapped[Segment] = relationship()
    person: Mapped[Person] = relationship(foreign_keys="Review.person_id")


class Replacement(Numbered):
    """One change to many segments, with what is needed to undo it."""

    __tablename__ = "replacements"

    person_id: Mapped[int] = child_of("people")
    request_id: Mapped[str]
    #: Each segment's id, and its state `before` and `after`.
    changes: Mapped[list[Json]]
    #: The reply to its undo, once it is undone.
    undone: Mapped[Json | None]
