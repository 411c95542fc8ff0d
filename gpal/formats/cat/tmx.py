"""The segments of a TMX translation memory, for one pair of its languages."""

from collections.abc import Iterator
from functools import partial

from gpal.formats.cat.markup import Patch, XmlFile
from gpal.formats.cat.multilingual import Languages, language_code
from gpal.formats.cat.segments import (
    AttributeChanges,
    CatSegment,
    TargetState,
    element,
    limit_of,
    note_of,
    unreadable,
)
from gpal.formats.cat.stream import Node
from gpal.languages import standard

#: The type of the `prop` in which gpal's own memories keep a length limit.
MAX_LENGTH = "x-max-length"


class TmxFile:
    def __init__(self, document: XmlFile) -> None:
        self._document = document
        languages: dict[str, None] = {}
        declared: str | None = None
        for position, node in enumerate(document.units("header", "tu")):
            languages |= dict.fromkeys(_variants(node))
            # The header, or else the first unit.
            if position < 2 and (code := standard(node.get("srclang"))) != "*all*":
                declared = declared or code
        self.languages = Languages(document, languages, declared)

    def segments(self, source: str, target: str | None) -> Iterator[CatSegment]:
        units = (u for u in self._document.units("tu") if u.parent and u.parent.name == "body")
        for position, unit in enumerate(units, 1):
            id, variants = unit.get("tuid") or str(position), _variants(unit)
            found = self.languages.pick(unit, variants, source, but=target)
            translation = (
                found and target and self.languages.pick(unit, variants, target, but=found)
            )
            unnamed = not translation and not all(map(_language, unit.children("tuv")))
            if unit.broken or unnamed:
                yield unreadable(self._document, unit, id, "a <tuv> has no xml:lang.")
            elif found:
                texts = variants[found], variants[translation] if translation else None
                holders = [unit, *(v for v in unit.children("tuv") if v.child("seg") in texts)]
                sizes = (p.text() for p in unit.children("prop") if p.get("type") == MAX_LENGTH)
                is_mt = (unit.get("changeid") or unit.get("creationid")) == "MT!"
                yield CatSegment(
                    id,
                    unit,
                    *texts,
                    add_target=partial(self._add_variant, unit, target),
                    state=TargetState.DRAFT if is_mt else TargetState.UNMARKED,
                    mark=partial(_mark, unit) if is_mt else None,
                    languages=(source, target),
                    note=note_of(note.text() for each in holders for note in each.children("note")),
                    limit=limit_of(next(sizes, "")),
                )

    def _add_variant(self, unit: Node, language: str | None) -> Patch:
        last = unit.children("tuv")[-1]
        attribute = "lang" if last.get("lang") else "xml:lang"
        named = f' {attribute}="{language_code("target", language)}"'
        return self._document.insert_after(last, element("tuv", unit, element("seg", unit), named))


def _mark(unit: Node, _state: TargetState, _is_changed: bool) -> AttributeChanges:
    """TMX has no states, but tools take a unit that "MT!" wrote last for raw MT."""
    yield unit, {"changeid": "gpal"}


def _language(variant: Node) -> str | None:
    # Before TMX 1.3 the attribute was "lang".
    return standard(variant.get("xml:lang") or variant.get("lang"))


def _variants(unit: Node) -> dict[str, Node]:
    variants: dict[str, Node] = {}
    for variant in unit.children("tuv"):
        if (code := _language(variant)) and (text := variant.child("seg")):
            variants.setdefault(code, text)
    return variants
