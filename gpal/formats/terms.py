"""What every reader of a termbase produces."""

import re
from typing import NamedTuple

from gpal.glossary import GlossaryEntry

#: A status which says that a term must not be used.
FORBIDDING = re.compile(
    "deprecated|superseded|obsolete|forbidden|prohibited|banned|rejected|avoid|blacklist"
    "|not ?(recommended|allowed)|(do ?not|don['’]t) ?use",
    re.IGNORECASE,
)
#: A status, a heading or a "translation" which says that a term stays as it is.
KEEPING = re.compile(
    r"\W*(dnt|(do[ _-]?not|don['’]t|never|not to be)[ _-]?translated?"
    r"|(non|un|not)[ _-]?translatable|keep (as is|in english))\W*",
    re.IGNORECASE,
)
#: A heading under which "no" says the same.
TRANSLATABLE = re.compile(r"translatable|translate|translation ?(needed|note)", re.IGNORECASE)
# As people type them, and as spreadsheets in other languages save TRUE and FALSE.
YES = re.compile(
    r"y|yes|true|1|x|✓|ja|wahr|waar|oui|vrai|s[ií]|sim|ver(o|dadero|dadeiro)|да|истина|pra[vw]da"
    r"|sann|sand|sant|tosi|igaz",
    re.IGNORECASE,
)
NO = re.compile(
    r"n|no|false|0|-|nein|nee|falsch|onwaar|non|faux|não|falso|нет|ложь|nepravda|fałsz|usann|falskt?"
    r"|epätosi|hamis",
    re.IGNORECASE,
)


class ParsedGlossary(NamedTuple):
    terms: list[GlossaryEntry]
    warnings: list[str]


def says_keep(heading: str, value: str) -> bool:
    """Whether a field of an entry says that its term is not to be translated."""
    if KEEPING.fullmatch(heading):
        return bool(YES.fullmatch(value))
    return bool(
        KEEPING.fullmatch(value) or (TRANSLATABLE.fullmatch(heading) and NO.fullmatch(value))
    )
