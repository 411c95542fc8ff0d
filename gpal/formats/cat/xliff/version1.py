"""The segments of XLIFF 1.x."""

from collections.abc import Iterator, Mapping
from functools import partial

from gpal.errors import InputError
from gpal.formats.cat.inline.codes import CodeSyntax
from gpal.formats.cat.inline.content import has_text
from gpal.formats.cat.markup import Patch, XmlFile
from gpal.formats.cat.segments import (
    CatSegment,
    TargetState,
    descendants,
    element,
    note_of,
    unreadable,
)
from gpal.formats.cat.stream import Node
from gpal.formats.cat.xliff.dialects import dialect_of
from gpal.formats.cat.xliff.scopes import UnitContext, notes, scoped
from gpal.formats.cat.xliff.standard import Dialect
from gpal.languages import standard

#: A segment's marker id, source and target.
_Part = tuple[str, Node, Node | None]


def segments(document: XmlFile, as_memory: bool) -> Iterator[CatSegment]:
    dialect = None
    for node, scope in scoped(document, "trans-unit", "tag"):
        dialect = dialect or dialect_of(document, scope.file)
        if node.name == "tag":
            dialect.define(node)
        elif scope.translate or dialect.locked(node):
            yield from _segments(document, node, scope, dialect)
        elif as_memory:
            locked = _segments(document, node, scope, dialect)
            yield from (each for each in locked if each.state >= TargetState.TRANSLATED)


def _segments(
    document: XmlFile, unit: Node, scope: UnitContext, dialect: Dialect
) -> Iterator[CatSegment]:
    source, target = unit.child("source"), unit.child("target")
    if source is None:
        yield unreadable(document, unit, unit.get("id"), f"this <{unit.name}> has no <source>.")
        return
    languages = (
        standard(scope.file.get("source-language")),
        standard(scope.file.get("target-language") or (target.get("xml:lang") if target else "")),
    )
    parts = _parts(unit, source, target)
    paired = {part for _, _, part in parts}
    has_strays = None in paired and _has_strays(target, paired)
    syntax, limit = dialect.syntax(unit), dialect.limit(unit, scope.sizes)
    add_target = partial(_add_target, document, unit, parts, syntax)
    unit_note = note_of([scope.note, *notes(unit), *dialect.comments(unit)]) or ""
    for mid, source_part, target_part in parts:
        markers = [*descendants(source_part), *descendants(target_part)]
        segment = CatSegment(
            id=f"{unit.get('id')}#{mid}" if len(parts) > 1 else unit.get("id"),
            unit=unit,
            source=source_part,
            target=target_part,
            add_target=add_target,
            state=dialect.state(unit, mid, target_part),
            mark=partial(dialect.mark, unit, mid),
            shares_state=dialect.shares_state(unit, mid),
            languages=languages,
            document=scope.file.get("original") or None,
            syntax=syntax,
            locked=dialect.locked(unit, mid),
            note=note_of([unit_note, *map(dialect.comment, markers)]),
            limit=limit,
            match=dialect.match(unit, mid, target_part),
        )
        if has_strays and target_part is None:
            segment.fault = (
                f"{document.where(unit)}: the target's segment markers do not match the source's."
            )
        # A unit's time cannot be shared out among its segments.
        try:
            segment.timing = dialect.timing(unit) if len(parts) == 1 else None
        except InputError as error:
            segment.time_fault = str(error)
        yield segment


def _parts(unit: Node, source: Node, target: Node | None) -> list[_Part]:
    sources = list(_markers(unit.child("seg-source")))
    targets: dict[str, list[Node]] = {}
    for marker in _markers(target):
        targets.setdefault(marker.get("mid"), []).append(marker)
    if not sources and len(targets) == 1 and len(only := next(iter(targets.values()))) == 1:
        return [("", source, only[0])]
    # A target that was translated without regard to the segments can only be edited whole.
    if not sources or (not targets and target and target.text().strip()):
        return [(sources[0].get("mid") if len(sources) == 1 else "", source, target)]
    return [
        (mid := marker.get("mid"), marker, targets[mid].pop(0) if targets.get(mid) else None)
        for marker in sources
    ]


def _has_strays(target: Node | None, paired: set[Node | None]) -> bool:
    """Whether the target has text that belongs to none of the source's segments."""
    loose = [each for each in (target.content if target else ()) if isinstance(each, str)]
    return bool("".join(loose + [m.text() for m in _markers(target) if m not in paired]).strip())


def _add_target(document: XmlFile, unit: Node, parts: list[_Part], syntax: CodeSyntax) -> Patch:
    """Lay the target out like the segmented source, with an empty marker for each it lacks."""
    markers = {
        source: document.outer(target or source)
        if target or not has_text(document, source, syntax)
        else f"{document.opening(source)}</{source.tag}>"
        for _, source, target in parts
    }
    layout = unit.child("seg-source")
    xml = "".join(_laid_out(document, layout, markers)) if layout and any(_markers(layout)) else ""
    if target := unit.child("target"):
        return document.set_content(target, xml)
    sources = unit.children("source", "seg-source")
    return document.insert_after(sources[-1], element("target", sources[0], xml))


def _laid_out(document: XmlFile, parent: Node, markers: Mapping[Node, str]) -> Iterator[str]:
    for each in parent.content:
        if isinstance(each, str):
            yield document.escape(each, parent)
        elif each not in markers and any(_markers(each)):
            yield from (document.opening(each), *_laid_out(document, each, markers))
            yield f"</{each.tag}>"
        else:
            yield markers.get(each) or document.outer(each)


def _markers(parent: Node | None) -> Iterator[Node]:
    for child in parent.children("mrk", "g") if parent else ():
        if child.get("mtype") == "seg":
            yield child
        else:
            yield from _markers(child)
