"""What each format's reader finds: where a segment's parts stand in the file."""

from dataclasses import dataclass

from gpal.formats.cat.codes import Syntax
from gpal.formats.cat.markup import Node

PLAIN = Syntax()


@dataclass(slots=True, eq=False)
class Status:
    """Where a file says whether one segment, or several together, are translated."""

    finished: bool
    #: The attributes that say so once they are set. None removes one.
    changes: list[tuple[Node, dict[str, str | None]]]
    segments: int = 1


@dataclass(frozen=True, slots=True)
class Timing:
    seconds: float
    #: The text that the translator started from, if the file has kept it.
    pre_edit: Node | None
    translator: str | None


@dataclass(slots=True)
class Segment:
    id: str
    source: Node
    target: Node | None
    languages: tuple[str | None, str | None] = (None, None)
    document: str | None = None
    syntax: Syntax = PLAIN
    status: Status | None = None
    timing: Timing | None = None
    locked: bool = False
    #: Marked as not yet translated, so a target equal to the source is only a copy of it.
    new: bool = False
