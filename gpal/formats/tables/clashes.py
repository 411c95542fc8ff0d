"""What a table's rows should not share: an id, or a place in the order of work.

Only a hash of each is kept, since a dictionary of two million ids takes hundreds of megabytes.
"""

from array import array
from collections.abc import Sequence

from gpal.formats.packed import packed
from gpal.formats.records import Record
from gpal.formats.tables.table import excerpt, first_few
from gpal.normal_forms import canonical


class Clashes:
    """`add` each record in turn, and then `settle` them."""

    def __init__(self, *, has_ids: bool) -> None:
        self._has_ids = has_ids
        self._ids, self._sources = array("q"), array("q")
        #: For the records that have an order: a translator's place, the segment, and its position.
        self._places, self._segments, self._positions = array("q"), array("q"), array("q")
        self._some_orders: set[int | None] = set()
        self._count = 0

    def add(self, record: Record) -> None:
        segment, order = self._count, record.labels[0].order if record.labels else None
        if self._has_ids:
            origin = record.origin
            self._ids.append(hash((origin and (origin.file, origin.segment), record.id)))
            self._sources.append(hash(canonical(record.source)))
            segment = hash((self._ids[-1], self._sources[-1]))
        if order is not None:
            self._places.append(hash((record.labels[0].translator or "", order)))
            self._segments.append(segment)
            self._positions.append(self._count)
        if len(self._some_orders) < 2:
            self._some_orders.add(order)
        self._count += 1

    def settle(
        self, records: Sequence[Record], order_header: str | None
    ) -> tuple[Sequence[Record], list[str]]:
        """Return the records and the warnings.

        An order that makes no sense is taken out: clients use the word for a purchase order.
        """
        warnings = []
        later, first = _disagreeing(self._ids, self._sources)
        if later:
            clashes = [
                f"{excerpt(records[b].id)} ({records[a].place} and {records[b].place})"
                for a, b in zip(first[:5], later[:5], strict=True)
            ]
            named = first_few(clashes, len(later))
            warnings.append(f"The same id with different sources, kept apart: {named}.")
        if reason := self._why_not_an_order(records):
            warnings.append(
                f"“{order_header}” is not an order of work, so it was not used: {reason}."
            )
            records = packed(
                r._replace(labels=tuple(label._replace(order=None) for label in r.labels))
                for r in records
            )
        return records, warnings

    def _why_not_an_order(self, records: Sequence[Record]) -> str | None:
        only, *others = self._some_orders or {None}
        # Several people may each have done just their first segment.
        if len(records) > 1 and not others and only not in (None, 1):
            return f"every row has {only}"
        later, first = _disagreeing(self._places, self._segments)
        if not later:
            return None
        earlier, record = (records[self._positions[each[0]]] for each in (first, later))
        (label,) = record.labels
        whose = "of one translator" if label.translator else "that name no translator"
        return f"two segments {whose} have {label.order} ({earlier.place} and {record.place})"


def _disagreeing(keys: Sequence[int], values: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
    """Return the positions whose value is not that of their key's first, and those firsts."""
    if not keys:
        return [], []
    import numpy as np

    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    first, compared = firsts[groups], np.asarray(values)
    later = np.flatnonzero(compared != compared[first])
    return array("q", later), array("q", first[later])
