"""Which of a project's segments a sent quote is for."""

from collections.abc import Sequence
from heapq import nsmallest
from typing import Self

from pydantic import BaseModel

from gpal.normal_forms import digest
from gpal.service.time_estimate import TimeEstimate
from gpal.store import tracking
from gpal.store.database import Transaction

_SAMPLE = 32
#: The share of a quoted file's sample that the project must hold, under its name or under others.
_ENOUGH_IF_NAMED, _ENOUGH = 0.5, 0.8


class QuotedFile(BaseModel, frozen=True):
    """A quoted file, known by a sample of its sources: it may be imported later, or renamed."""

    name: str
    segments: int
    source_hashes: list[int]

    @classmethod
    def of(cls, name: str, sources: Sequence[str]) -> Self:
        sample = nsmallest(_SAMPLE, set(map(digest, sources)))
        return cls(name=name, segments=len(sources), source_hashes=sample)


class QuoteScope(BaseModel, frozen=True):
    """The segments of `files` that were not finished by `since`, and their `predicted` time."""

    files: list[QuotedFile]
    since: float = 0.0
    predicted: TimeEstimate
    quoted_at: float

    def locate(self, tx: Transaction, project_id: int) -> tuple[set[int], list[QuotedFile]]:
        """Return the ids of the project's files that are quoted, and the quoted files it lacks."""
        held = tracking.holders(
            tx, project_id, {n for file in self.files for n in file.source_hashes}
        )
        ids, missing = set(), []
        for quoted in self.files:
            found = _cover(quoted, held)
            for file in found:
                ids.add(file[0])
                del held[file]
            if not found:
                missing.append(quoted)
        return ids, missing


def _cover(quoted: QuotedFile, held: dict[tuple[int, str], set[int]]) -> list[tuple[int, str]]:
    """Return the few files that hold a quoted one, by a greedy set cover, or none.

    Of files that hold as much, its namesake comes first, and then the newest.
    """
    wanted, found = set(quoted.source_hashes), []
    while wanted and held:
        best = max(held, key=lambda file: (len(held[file] & wanted), file[1] == quoted.name, file))
        if 10 * len(held[best] & wanted) < len(quoted.source_hashes):  # stray shared sentences
            break
        found.append(best)
        wanted -= held[best]
    enough = _ENOUGH_IF_NAMED if any(name == quoted.name for _, name in found) else _ENOUGH
    return found if len(wanted) <= (1 - enough) * len(quoted.source_hashes) else []
