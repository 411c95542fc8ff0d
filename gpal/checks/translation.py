"""What every check reads, and what it yields."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

#: Pairs of a subject, which stays the same for as long as the fault does, and a message.
Findings = Iterator[tuple[str, str]]

_QUOTED = 80


@dataclass(frozen=True, slots=True)
class Translation:
    """A target text, with all that it is judged against."""

    source: str
    target: str
    mt: str = ""
    source_lang: str | None = None
    target_lang: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    max_length: int | None = None
    #: Another translation of the same source, at least as common as this one.
    rival: str | None = None


def quoted(text: str) -> str:
    """Return the text in quotation marks, cut to fit a message."""
    return f"“{text}”" if len(text) <= _QUOTED else f"“{text[: _QUOTED - 1]}…”"
