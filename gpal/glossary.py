"""An entry of a glossary, as files give it, the store keeps it and the checks read it."""

from typing import NamedTuple


class GlossaryEntry(NamedTuple):
    """A source term with one translation. A term with several comes once for each."""

    #: Empty if the translation is forbidden whatever the source says.
    source: str
    #: The same as the source if that is not to be translated.
    target: str
    #: The translation must not be used.
    forbidden: bool = False
    note: str | None = None
    #: Zero until it is stored.
    id: int = 0
