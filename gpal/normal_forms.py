"""The forms in which texts are compared. They are stored and delivered as written."""

from hashlib import blake2b
from unicodedata import normalize

import regex

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
#: How the lines of a note begin that name a plural form and a context, such as gettext's `msgctxt`.
PLURAL_FORM, CONTEXT = "The form for", "Context:"
_SENSE = regex.compile(rf"(?:{PLURAL_FORM}.*\n?)?(?:{CONTEXT}.*)?")


def canonical(text: str) -> str:
    """Return the text in NFC, without the spaces round it. Equal texts have one such form."""
    return normalize("NFC", text.strip())


def single_spaced(text: str) -> str:
    """Return the canonical form with one space for each run of white space, as names are stored."""
    return canonical(" ".join(text.split()))


def digest(text: str) -> int:
    """Return a 64-bit hash of the canonical form. Databases store it, so it never changes."""
    return int.from_bytes(blake2b(canonical(text).encode(), digest_size=8).digest(), signed=True)


def sense_of(note: str | None) -> str:
    """Return the plural form and the context that a note begins with, or "" if it names neither.

    A source needs a translation for each of its senses: "Open" as a verb and as an adjective.
    """
    return str(_SENSE.findall(note)[0].strip()) if note else ""


def folded(text: str) -> str:
    """Return the text without case, width or invisible characters, for searches and names.

    It follows Unicode's NFKC_Casefold, except that Turkish İ and ı both become i: nothing says
    which language a name or a search is in.
    """
    if text.isascii():
        return text.lower()
    lower = normalize("NFKC", normalize("NFKC", text).casefold())
    return str(_INVISIBLE.sub("", lower)).replace("i̇", "i").replace("ı", "i")
