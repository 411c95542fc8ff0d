"""What all tables share. Moments are seconds since the epoch; durations are seconds."""

import time
from typing import Any, ClassVar, Literal

from sqlalchemy import (
    JSON,
    Double,
    ForeignKey,
    Index,
    MetaData,
    Text,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Role = Literal["translator", "reviewer", "manager"]
#: A segment that left its file before anybody finished it is withdrawn. It counts for nothing, and
#: is kept so that an edit under way can still finish it.
SegmentState = Literal["free", "held", "done", "withdrawn"]
ClaimState = Literal["open", "done", "released", "skipped", "expired"]
PickedBy = Literal["model", "random", "evaluation", "fallback", "order", "import", "chosen"]
#: An overlap is an edit of a segment that somebody else has finished. A correction holds no lease.
ClaimKind = Literal["edit", "overlap", "correction", "review"]
#: The text that an edit began with: the MT, a repeat's post-edit, a near match, or the person's own
#: earlier post-edit. A replacement changes that in many segments at once, and takes no time.
Start = Literal["mt", "repeat", "memory", "post-edit", "replacement"]
ReviewState = Literal["approved", "returned"]
#: A reviewer's replacement changes the text and approves nothing.
Outcome = Literal["approved", "corrected", "returned", "replaced"]
Timing = Literal["measured", "imported", "replayed", "synthetic"]
Flag = Literal["zero", "no-tokens", "too-long"]
Verdict = Literal["excluded", "restored"]
JobState = Literal["running", "done", "failed", "cancelled"]
Json = dict[str, Any]


def is_id(number: int) -> bool:
    """Return whether a number can be a row's id. A database raises an error at a larger one."""
    return 0 < number < 2**31


def default_weight(picked_by: str | None) -> float:
    """Return the sampling weight of a label that has no probability on record."""
    return 0.0 if picked_by in ("model", "chosen") else 1.0


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        float: Double,
        Json: JSON(none_as_null=True),
        list[int]: JSON,
        list[Json]: JSON,
        **dict.fromkeys(
            (Role, SegmentState, ClaimState, PickedBy, Timing, Flag, Verdict, JobState), Text
        ),
        **dict.fromkeys((ClaimKind, Start, ReviewState, Outcome), Text),
        dict[str, bool]: JSON,
        dict[str, float]: JSON,
    }


def child_of(table: str, *, index: bool = True) -> Mapped[Any]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=index)


def now() -> Mapped[float]:
    return mapped_column(default=lambda: time.time())


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    only = text(where)
    return Index(name, *columns, unique=unique, sqlite_where=only, postgresql_where=only)


class Numbered(Row):
    """A row whose id is never given to another: caches and open pages remember ids."""

    __abstract__ = True
    __table_args__: Any = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
