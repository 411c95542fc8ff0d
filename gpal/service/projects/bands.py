"""The one rule for the band of a segment or a time. Only times in the band MT train the model."""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple

NAMES = "repeats", "100%", "fuzzy", "MT", "no MT"
#: A band is its place in `NAMES`. Labels store it.
REPEATS, EXACT, FUZZY, MT, NO_MT = range(len(NAMES))

#: CAT tools count a lower match as none.
_LOWEST_FUZZY = 50


def band_of(has_mt: bool, match: float | None, best_match: float | None, is_repeat: bool) -> int:
    """Return a segment's band. `match` is its file's word on its MT, and `best_match` gpal's."""
    if is_repeat:
        return REPEATS
    for percent in (match if has_mt else None, best_match):
        if percent and percent >= _LOWEST_FUZZY:
            return EXACT if percent >= 100 else FUZZY
    return MT if has_mt else NO_MT


def band_of_time(
    has_mt: bool,
    match: float | None,
    best_match: float | None,
    is_repeat: bool,
    started_from: str | None = "mt",
) -> int:
    """Return the band of a time on such a segment. A near match counts only if it was taken up."""
    is_repeat = is_repeat or started_from == "repeat"
    band = band_of(has_mt, match, 100 if best_match == 100 else None, is_repeat)
    return FUZZY if started_from == "memory" and band in (MT, NO_MT) else band


class Encounter(NamedTuple):
    """A time, as far as it decides whether its person had met the source before."""

    person: Hashable
    source: Hashable
    condition: str | None
    mt: str
    segment: Hashable
    order: int | None


def repeats_among(times: Iterable[Encounter]) -> set[int]:
    """Return the places of the times whose person did the source earlier, in the same condition.

    Times that name nobody may be of several people, so theirs must have the same MT too.
    """
    first: dict[Hashable, Hashable] = {}
    found = set()
    for place, time in sorted(enumerate(times), key=lambda each: each[1].order or math.inf):
        text = time.person, time.source, time.condition, "" if time.person else time.mt
        if first.setdefault(text, time.segment) != time.segment:
            found.add(place)
    return found
