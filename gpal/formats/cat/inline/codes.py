"""What a segment holds beside its text: native inline codes, and annotations."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

#: How the ids of the units that hold Trados's locked content begin.
LOCK_UNIT = "lockTU"
JOIN = "{j}"


class CodeRole(StrEnum):
    OPENS = "opens"
    CLOSES = "closes"
    ALONE = "alone"


@dataclass(slots=True, eq=False)
class Code:
    role: CodeRole
    #: Its name in both languages, if it has one.
    id: str
    #: What it stands for in the translated document, if the file says.
    native: str
    #: What to call it otherwise.
    kind: str
    xml: str
    #: What an opening code and its closing code share.
    link: str = ""
    partner: "Code | None" = None
    #: A tag of an XML element around text, which cannot stand without its partner.
    wraps: bool = False
    #: The file is not valid if a translation drops it.
    needed: bool = False
    #: Whether it opens or closes a span whose other end is in another segment (`it`).
    isolated: CodeRole | None = None
    #: Its element's name and id, unless it is written as text.
    element: tuple[str, str] | None = None
    #: XLIFF 2's `canReorder`.
    reorder: str = ""
    #: It opens text that must not be translated.
    protects: bool = False
    #: It stands for a piece of Trados's locked content.
    locked: bool = False


@dataclass(frozen=True, slots=True)
class Annotation:
    """A term, a comment or another marker of text. The translator sees the text alone."""

    #: As XML. One is empty if that end is in another segment.
    opening: str
    closing: str
    text: str
    is_term: bool


@dataclass(frozen=True, slots=True)
class CodeSyntax:
    """What a file adds to the standard inline elements."""

    #: Native codes that are kept outside the segment, by role and reference.
    natives: Mapping[tuple[CodeRole, str], str] = field(default_factory=dict)
    #: Matches the codes that are written as text; the groups are named after the roles.
    in_text: re.Pattern[str] | None = None
    #: Trados's locked content, by the id of the unit that holds it.
    locked: Mapping[str, str] = field(default_factory=dict)
    #: The ids of a unit's `sm` markers that start text which must not be translated.
    protected: Collection[str] = ()
