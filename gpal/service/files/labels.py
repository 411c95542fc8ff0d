"""The one rule for what a label is, whichever way a file comes in."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import get_args

from gpal.errors import InputError
from gpal.formats import LabelRecord, ParsedFile, Record
from gpal.names import name_key
from gpal.normal_forms import canonical
from gpal.service.projects import clean_name
from gpal.service.projects.bands import EXACT, MT, NAMES, REPEATS, band_of_time
from gpal.store.schema import Flag, PickedBy, Start, Verdict, default_weight

_WAYS_TO_PICK, _STARTS = get_args(PickedBy), get_args(Start)
_clean_name, _name_key = lru_cache(clean_name), lru_cache(name_key)


def labels_of(file: ParsedFile) -> list[tuple[Record, LabelRecord]]:
    """Return each label with its first row, in the order of those rows."""
    found: dict[Hashable, tuple[Record, LabelRecord]] = {}
    for number, row in enumerate(file.records):
        for given in row.labels:
            label = as_stored(given, file.name, row.place)
            key = (row.origin, row.id, canonical(row.source), _same_work(label) or number)
            first, earlier = found.get(key, (row, None))
            found[key] = first, _sum(earlier, label) if earlier else label
    return list(found.values())


def summed(visits: Iterable[LabelRecord]) -> Iterator[tuple[str, LabelRecord]]:
    """Yield the labels that one segment's visits make, each after its person's `name_key`."""
    found: dict[Hashable, LabelRecord] = {}
    for number, visit in enumerate(visits):
        key = _same_work(visit) or number
        found[key] = _sum(found[key], visit) if key in found else visit
    return ((_name_key(label.translator or ""), label) for label in found.values())


def as_stored(label: LabelRecord, file: str, place: str) -> LabelRecord:
    """Return the label with its name, its weight and how it began as a project stores them."""
    role = "rater" if label.ratings else "translator"
    try:
        translator = label.translator and _clean_name(label.translator, role)
    except InputError as error:
        raise InputError(f"{', '.join(filter(None, (file, place)))}: {error}") from error
    picked_by, weight = label.picked_by, label.weight
    if picked_by not in _WAYS_TO_PICK:
        picked_by, weight = "import", 1.0
    return label._replace(
        translator=translator or None,
        picked_by=picked_by,
        weight=default_weight(picked_by) if weight is None else weight,
        started_from=label.started_from if label.started_from in _STARTS else "mt",
    )


def _same_work(visit: LabelRecord) -> Hashable:
    """Return what one person's visits to one MT share. Times that name nobody share nothing."""
    text = visit.mt and canonical(visit.mt.text)
    return visit.translator and (_name_key(visit.translator), visit.condition, text)


def _sum(earlier: LabelRecord, later: LabelRecord) -> LabelRecord:
    """Return two visits as one: the total time, the first's order and the last post-edit.

    An export may mark the earlier text as the one to deliver.
    """
    is_newer = later.delivered or not (earlier.delivered or later.post_edit is None)
    text = later if is_newer else earlier
    return earlier._replace(
        seconds=earlier.seconds + later.seconds,
        post_edit=text.post_edit,
        delivered=text.delivered,
        review=text.review,
        excluded=later.excluded,
        unjudged=later.unjudged,
        ratings=earlier.ratings and earlier.ratings | (later.ratings or {}),
    )


def verdict_of(label: LabelRecord, flag: Flag | None) -> Verdict | None:
    """Return the manager's verdict that a file gives for a time with this flag, if any."""
    if label.excluded and not (flag and label.unjudged):
        return "excluded"
    return "restored" if flag and label.restored else None


def band_of_label(row: Record, label: LabelRecord) -> int:
    """Return the band of a file's time. An export also tells of its project's own matches."""
    if label.ratings:
        return MT
    best_match = 100 if label.band == NAMES[EXACT] else None
    is_repeat = label.band == NAMES[REPEATS]
    return band_of_time(bool(label.mt), row.match, best_match, is_repeat, label.started_from)
