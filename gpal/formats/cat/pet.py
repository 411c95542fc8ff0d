"""The units of a job (.pej) or a result (.per) of PET, the Post-Editing Tool."""

import re
from collections.abc import Iterator
from functools import partial

from gpal.errors import InputError
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.segments import CatSegment, EditingTime, TargetState, element, unreadable
from gpal.formats.cat.stream import Node
from gpal.formats.tables.table import excerpt

# 1m12s,875. After the comma is a count of milliseconds, not a fraction: 4s,46 is 4.046 s.
_TIME = re.compile(r"(?:(\d{1,6})h)?(?:(\d{1,6})m)?(?:(\d{1,9})s)?(?:,(\d{1,3}))?")
_MILLISECONDS = (3_600_000, 60_000, 1000, 1)


def segments(document: XmlFile) -> Iterator[CatSegment]:
    units = (u for u in document.units("unit", "task") if u.parent and not u.parent.parent)
    for position, unit in enumerate(units, 1):
        id, source, mt = unit.get("id") or str(position), unit.child("S"), unit.child("MT")
        if source is None:
            yield unreadable(document, unit, id, f"this <{unit.name}> has no source, <S>.")
            continue
        results = [each for each in unit.under("annotations", "annotation", "PE") if each.text()]
        is_finished = bool(results) and unit.get("status") in ("FINISHED", "")
        last = unit.children("S", "R")[-1]
        segment = CatSegment(
            id,
            unit,
            source,
            results[-1] if results else mt,
            partial(document.insert_after, last, element("MT", unit, "", ' producer="gpal"')),
            TargetState.UNMARKED if is_finished else TargetState.DRAFT,
        )
        try:
            segment.timing = _timing(document, unit, mt, results[-1]) if is_finished else None
        except InputError as error:
            segment.time_fault = str(error)
        yield segment


def _timing(document: XmlFile, unit: Node, mt: Node | None, result: Node) -> EditingTime | None:
    milliseconds = sum(
        _milliseconds(document, indicator)
        for indicator in unit.under("annotations", "annotation", "indicator")
        if indicator.get("id") == "editing"
    )
    # PET names a post-edit's producer "person.system".
    person = result.get("producer").removesuffix(f".{mt.get('producer')}" if mt else "")
    return EditingTime(milliseconds / 1000, mt, person or None) if milliseconds else None


def _milliseconds(document: XmlFile, indicator: Node) -> int:
    text = indicator.text().strip()
    if time := _TIME.fullmatch(text):
        return sum(int(n) * unit for n, unit in zip(time.groups("0"), _MILLISECONDS, strict=True))
    raise InputError(
        f"{document.where(indicator)}: {excerpt(text)} is not a time as PET writes it: 1m12s,875."
    )
