"""What a unit inherits from the groups and the file around it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.segments import note_of
from gpal.formats.cat.stream import Node

_GROUPS = ("body", "group", "bin-unit")
_INHERITED = ("maxwidth", "size-unit", "sizeRestriction")


@dataclass(slots=True)
class UnitContext:
    file: Node
    translate: bool = True
    #: The attributes that limit a text's size, by their names without a prefix.
    sizes: dict[str, str] = field(default_factory=dict)
    note: str = ""

    def within(self, node: Node) -> "UnitContext":
        """Return the scope inside an element: the nearest element that says something decides."""
        translate = {"yes": True, "no": False}.get(node.get("translate").lower(), self.translate)
        sizes = {
            name: value.strip()
            for attribute, value in node.attributes.items()
            if (name := attribute.rpartition(":")[2]) in _INHERITED
        }
        return UnitContext(self.file, translate, self.sizes | sizes, self.note)


def scoped(document: XmlFile, unit: str, *others: str) -> Iterator[tuple[Node, UnitContext]]:
    """Yield each unit with its scope, and the `others` with that of their group or file.

    A group's notes go into its scope. A group that is too deep is yielded as a broken unit.
    """
    prefix = document.root.tag.removesuffix(document.root.name)
    groups = {prefix + name for name in _GROUPS}
    scopes: dict[Node, UnitContext | None] = {}

    def scope_of(node: Node | None) -> UnitContext | None:
        if node is None:
            return None
        if node not in scopes:
            if node.tag == f"{prefix}file" and node.parent and not node.parent.parent:
                scopes[node] = UnitContext(node).within(node)
            else:
                outer = scope_of(node.parent)
                scopes[node] = outer.within(node) if outer and node.tag in groups else None
        return scopes[node]

    for node in document.units(unit, "note", "notes", "context-group", *others):
        if len(scopes) > 1_000:
            scopes = {each: scopes[each] for each in node.ancestors() if each in scopes}
        scope = scope_of(node.parent)
        if node.name in others:
            if scope := next(filter(None, map(scope_of, node.ancestors())), None):
                yield node, scope
        elif scope and (node.tag == prefix + unit or node.tag in groups):
            yield node, scope.within(node)
        elif scope and node.parent and node.parent.name == "group":
            contexts = {each.get("context-type"): each.text() for each in node.under("context")}
            # Phrase keeps a unit's note and limit in the group around it.
            scope.note = note_of([scope.note, *notes(node), contexts.get("x-key-note", "")]) or ""
            if "x-max-len" in contexts:
                scope.sizes |= {"maxwidth": contexts["x-max-len"], "size-unit": "char"}


def notes(node: Node) -> list[str]:
    """Return the texts of a `note`, of `notes`, or of either directly inside the element."""
    found = [node] if node.name == "note" else node.children("note") + node.under("notes", "note")
    return [each.text() for each in found]
