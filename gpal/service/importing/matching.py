"""Pairing the segments of two versions of a file, or of two engines' files."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpal.formats import ParsedFile, Record
from gpal.gp.arrays import Ints
from gpal.normal_forms import canonical, sense_of

NONE = -1

#: Hashes of the ways in which two segments may be the same one, the surest first.
_KEYS = np.dtype([(name, "i8") for name in ("id", "texts", "context", "source")])
MatchKeys = NDArray[np.void]


def keys_of(segments: Iterable[Any], like: ParsedFile | None = None) -> MatchKeys:
    """Return the keys of records, or of rows with the same fields, to pair them with a file's."""
    if like and like.is_document:
        return _document_keys(segments)
    keys = _rated_keys if like and like.task else _keys
    return np.fromiter((keys(segment, segment.mt) for segment in segments), _KEYS)


def text_keys(record: Record) -> list[int]:
    """Return the `texts` key that a record would have with each of its MTs as the first."""
    return [_keys(record, mt.text)[1] for mt in record.mts]


def _keys(segment: Any, mt: str) -> tuple[int, ...]:
    source = hash(canonical(segment.source))
    context = hash((source, segment.document, segment.note))
    return hash((source, segment.id)), hash((context, canonical(mt))), context, source


def _document_keys(segments: Iterable[Any]) -> MatchKeys:
    """A document's ids are places, which any insertion shifts, so the neighbours stand for them.

    A source in another sense is another source: its translation would be delivered unread.
    """
    texts = ((hash((canonical(s.source), sense_of(s.note))), hash(s.note)) for s in segments)
    source, note = np.fromiter(texts, np.dtype((np.int64, 2))).T
    keys = np.empty(len(source), _KEYS)
    keys["source"], keys["context"] = source, source + 3 * note
    keys["texts"] = keys["context"] + 5 * np.roll(source, 1)
    keys["id"] = keys["texts"] + 7 * np.roll(source, -1)
    return keys


def _rated_keys(segment: Any, second: str) -> tuple[int, ...]:
    """A rating is of both texts, so they stand for the source, and the condition is the context."""
    texts = hash((canonical(segment.source), canonical(second)))
    context = hash((texts, segment.condition))
    return hash((context, segment.id)), hash((context, segment.document)), context, texts


def pair_up(old: MatchKeys, new: MatchKeys, *, has_ids: bool, in_context: bool = False) -> Ints:
    """Return the old row of each new row, or `NONE`. Paired rows always have the same source.

    Each key in turn pairs the rows that are left: its k-th occurrence with the k-th. With
    `in_context`, the same source alone is not enough.
    """
    found = np.full(len(new), NONE)
    for key in (_KEYS.names or ())[not has_ids : -1 if in_context else None]:
        is_free = np.ones(len(old), bool)
        is_free[found[found != NONE]] = False
        free, wanting = np.flatnonzero(is_free), np.flatnonzero(found == NONE)
        free = free[np.argsort(old[key][free], kind="stable")]
        wanting = wanting[np.argsort(new[key][wanting], kind="stable")]
        offered, wanted = old[key][free], new[key][wanting]
        at = np.searchsorted(offered, wanted) + occurrences(wanted)
        paired = at < np.searchsorted(offered, wanted, side="right")
        found[wanting[paired]] = free[at[paired]]
    return found


def with_repeats(old: MatchKeys, new: MatchKeys, found: Ints) -> Ints:
    """Return the new row that has each old row's MT, or `NONE`.

    An engine may have had a source only once, and its MT then serves all the repeats.
    """
    order = np.argsort(new["source"], kind="stable")
    at = order[np.searchsorted(new["source"][order], old["source"]) % len(new)]
    rows = np.where(new["source"][at] == old["source"], at, NONE)
    rows[found[found != NONE]] = np.flatnonzero(found != NONE)
    return rows


def occurrences(values: Ints) -> Ints:
    """Return how many times each value has come before."""
    order = np.argsort(values, kind="stable")
    counts = np.empty(len(values), np.intp)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


def shared_share(old: MatchKeys, new: MatchKeys) -> float:
    """Return the share of the shorter side's distinct sources that the other side has too."""
    one, other = np.unique(old["source"]), np.unique(new["source"])
    return float(np.isin(one, other).sum() / max(1, min(len(one), len(other))))


def count_moved(old_places: Sequence[int]) -> int:
    """Return how many rows lie outside the longest subsequence that is still in its old order."""
    ends: list[int] = []
    for place in old_places:
        at = bisect_left(ends, place)
        ends[at : at + 1] = [place]
    return len(old_places) - len(ends)
