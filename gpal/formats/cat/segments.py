"""What each format's reader finds: where a segment's parts stand in the file."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto

from gpal.formats.cat.inline.codes import CodeSyntax
from gpal.formats.cat.markup import Patch, XmlFile
from gpal.formats.cat.stream import Node

PLAIN = CodeSyntax()
LONGEST_NOTE = 2_000

#: Attributes to set on elements. None removes one.
AttributeChanges = Iterator[tuple[Node, dict[str, str | None]]]


class TargetState(IntEnum):
    """How far a translation has come, whatever words its format has for that."""

    #: Nobody has started, so a target equal to the source is only a copy of it.
    NEW = auto()
    REJECTED = auto()
    #: Raw MT, or unconfirmed.
    DRAFT = auto()
    UNMARKED = auto()
    TRANSLATED = auto()
    APPROVED = auto()


@dataclass(frozen=True, slots=True)
class EditingTime:
    seconds: float
    #: The text that the translator started from, if the file has kept it.
    pre_edit: Node | None
    translator: str | None
    #: False if `pre_edit` was only on offer, or covers only part of the segment.
    post_edited: bool = True


@dataclass(slots=True)
class CatSegment:
    id: str
    #: The element that holds it, and perhaps other segments.
    unit: Node
    source: Node
    target: Node | None
    #: Returns the patch that gives it an empty target. One may serve a whole unit.
    add_target: Callable[[], Patch] | None = None
    state: TargetState = TargetState.UNMARKED
    #: Yields the changes that give it a state. If its text has changed, they also drop its origin.
    mark: Callable[[TargetState, bool], AttributeChanges] | None = None
    #: The file has one state for all the segments of its unit.
    shares_state: bool = False
    languages: tuple[str | None, str | None] = (None, None)
    document: str | None = None
    syntax: CodeSyntax = PLAIN
    timing: EditingTime | None = None
    locked: bool = False
    note: str | None = None
    #: The most characters that its unit's targets may have together.
    limit: int | None = None
    match: float | None = None
    #: Why it cannot be post-edited, and why its editing time cannot be read, each with its place.
    fault: str | None = None
    time_fault: str | None = None


def unreadable(document: XmlFile, unit: Node, id: str, reason: str = "") -> CatSegment:
    """Return a segment that stands for a faulty unit, or for one that broke a limit."""
    where = document.where(unit)
    fault = unit.broken.message(where) if unit.broken else f"{where}: {reason}"
    return CatSegment(id, unit, unit, None, fault=fault)


def element(name: str, like: Node, content: str = "", attributes: str = "") -> str:
    """Return a new element with the namespace prefix and the `xml:space` of another."""
    tag = like.tag.removesuffix(like.name) + name
    space = ' xml:space="preserve"' * (like.get("xml:space") == "preserve")
    return f"<{tag}{attributes}{space}>{content}</{tag}>"


def note_of(texts: Iterable[str]) -> str | None:
    """Return the distinct texts as one note, a line for each."""
    note = "\n".join(filter(None, dict.fromkeys(text.strip() for text in texts)))
    return note[: LONGEST_NOTE - 1] + "…" if len(note) > LONGEST_NOTE else note or None


def limit_of(text: str) -> int | None:
    """Return the length limit that a number sets. Tools write 0, -1 or * for none."""
    return int(text) or None if re.fullmatch("[0-9]{1,9}", text.strip()) else None


def percent_of(text: str, scale: float = 1) -> float | None:
    """Return a match in percent. Tools write 0 for none, and 101 or more for one in context."""
    number = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]+)?) ?%?", text.strip())
    percent = round(float(number[1]) * scale, 2) if number else 0
    return percent if 0 < percent <= 110 else None


def descendants(node: Node | None) -> Iterator[Node]:
    for child in node.content if node else ():
        if isinstance(child, Node):
            yield child
            yield from descendants(child)


class UniqueIds:
    """Makes ids unique: a repeated one becomes "7 (2)", and a missing one its position."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def __call__(self, given: str) -> str:
        id = given = given or str(len(self._uses) + 1)
        while id in self._uses:
            self._uses[given] += 1
            id = f"{given} ({self._uses[given]})"
        self._uses[id] = 1
        return id
