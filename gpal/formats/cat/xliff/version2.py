"""The segments of XLIFF 2.x, with the modules for matches and for size restrictions."""

from collections.abc import Iterator
from functools import partial

from gpal.formats.cat.inline.codes import CodeRole, CodeSyntax
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.segments import (
    PLAIN,
    AttributeChanges,
    CatSegment,
    TargetState,
    descendants,
    element,
    limit_of,
    note_of,
    percent_of,
    unreadable,
)
from gpal.formats.cat.stream import Node
from gpal.formats.cat.xliff.scopes import notes, scoped
from gpal.languages import standard

_STATES = {
    "initial": TargetState.NEW,
    "translated": TargetState.TRANSLATED,
    "reviewed": TargetState.APPROVED,
    "final": TargetState.APPROVED,
}


def segments(document: XmlFile, as_memory: bool) -> Iterator[CatSegment]:
    languages = standard(document.root.get("srcLang")), standard(document.root.get("trgLang"))
    other_profile: Node | None = None  # the file, if it counts sizes in something but characters
    for unit, scope in scoped(document, "unit", "profiles"):
        if unit.name == "profiles":
            if unit.get("generalProfile") not in ("", "xliff:codepoints"):
                other_profile = scope.file
            continue
        if not (scope.translate or as_memory):
            continue
        if unit.broken:
            yield unreadable(document, unit, unit.get("id"))
        parts = unit.children("segment")
        size = "" if scope.file is other_profile else scope.sizes.get("sizeRestriction", "")
        limit = limit_of(size.rpartition(",")[2])  # the value is "most" or "least,most"
        syntax, offers = _syntax(unit), _offers(unit)
        unit_note = note_of([scope.note, *notes(unit)]) or ""
        for position, part in enumerate(parts, 1):
            id = unit.get("id") + (f"#{part.get('id') or position}" if len(parts) > 1 else "")
            source, target = part.child("source"), part.child("target")
            if source is None:
                yield unreadable(document, part, id, "this <segment> has no <source>.")
                continue
            comments = [n.get("value") for n in descendants(part) if n.get("type") == "comment"]
            segment = CatSegment(
                id=id,
                unit=unit,
                source=source,
                target=target,
                add_target=partial(document.insert_after, source, element("target", source)),
                state=_state(unit, part),
                mark=partial(_mark, part),
                languages=languages,
                document=scope.file.get("original") or None,
                syntax=syntax,
                note=note_of([unit_note, *comments]),
                limit=limit,
                match=offers.get(target.text().strip()) if target and offers else None,
            )
            if scope.translate or segment.state >= TargetState.TRANSLATED:
                yield segment


def _syntax(unit: Node) -> CodeSyntax:
    natives = {
        (role, data.get("id")): data.text()
        for data in unit.under("originalData", "data")
        for role in CodeRole
    }
    markers = (node for node in descendants(unit) if node.name == "sm")
    protected = {marker.get("id") for marker in markers if marker.get("translate") == "no"}
    return CodeSyntax(natives, protected=protected) if natives or protected else PLAIN


def _offers(unit: Node) -> dict[str, float]:
    """Return the best match in percent for each target that a translation memory offered."""
    offers: dict[str, float] = {}
    for match in unit.under("matches", "match"):
        percent = percent_of(match.get("similarity") or match.get("matchSuitability"))
        if percent and match.get("type") != "mt":
            for text in (target.text().strip() for target in match.under("target")):
                offers[text] = max(percent, offers.get(text, 0))
    return offers


def _state(unit: Node, part: Node) -> TargetState:
    if "reject" in part.get("subState").lower():
        return TargetState.REJECTED
    if state := part.get("state"):
        return _STATES.get(state, TargetState.DRAFT)
    offers = (match for match in unit.under("matches", "match") if match.get("type") == "mt")
    texts = {each.text() for match in offers for each in match.children("target")}
    is_mt = any(each.text() in texts for each in part.children("target"))
    return TargetState.DRAFT if is_mt else TargetState.UNMARKED


def _mark(part: Node, state: TargetState, _is_changed: bool) -> AttributeChanges:
    # A subState refines the old state, or tells where the old text came from.
    if state is TargetState.REJECTED:
        yield part, {"state": "initial", "subState": "gpal:rejected"}
    else:
        name = "reviewed" if state is TargetState.APPROVED else "translated"
        yield part, {"state": name, "subState": None}
