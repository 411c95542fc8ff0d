"""The terms of a TBX termbase, version 2 (`martif`) or 3, for one pair of its languages."""

from collections.abc import Iterator

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.multilingual import Languages
from gpal.formats.cat.segments import descendants, note_of
from gpal.formats.cat.stream import Node
from gpal.formats.tables.table import Few, excerpt
from gpal.formats.terms import FORBIDDING, YES, ParsedGlossary, says_keep
from gpal.glossary import GlossaryEntry
from gpal.languages import agree, standard

#: The root elements of versions 2 and 3.
ROOTS = ("martif", "tbx")

_ENTRIES = ("termEntry", "conceptEntry")
_LANGUAGES = ("langSet", "langSec")
_TERMS = ("tig", "ntig", "termSec")
_STATUSES = (
    "administrativestatus",
    "normativeauthorization",
    "usagestatus",
    "termstatus",
    "status",
)
#: Phrase's, which are true or false.
_FLAGS = ("forbidden", "preferred")


def read_tbx(
    name: str, data: bytes, source_lang: str | None = None, target_lang: str | None = None
) -> ParsedGlossary:
    """Return each source term with each of its concept's translations, the preferred first."""
    document = XmlFile(name, data)
    document.check_root(ROOTS, "TBX")
    found = dict.fromkeys(code for entry in _entries(document) for code in _sections(entry))
    if not found:
        raise InputError(f"{name} has no terms.")
    if len(found) == 1:  # a list of names to keep, or of forbidden words
        asked = filter(None, map(standard, (source_lang, target_lang)))
        found |= dict.fromkeys([code for code in asked if not agree(code, *found)])
    languages = Languages(document, found, standard(document.root.get("xml:lang")))
    source, target = languages.choose(standard(source_lang), standard(target_lang))
    terms: list[GlossaryEntry] = []
    incomplete = Few()
    for entry in _entries(document):
        sections, before = _sections(entry), len(terms)
        one = languages.pick(entry, sections, source, but=target)
        other = languages.pick(entry, sections, target, but=one) if target else None
        sources, targets = sections.get(one or "", []), sections.get(other or "", [])
        for term in _terms(entry, sources, targets):
            terms.append(term)
            limits.ROWS.check(len(terms), name)
        if len(terms) == before and (first := next(_groups(sources + targets), None)):
            incomplete.add(excerpt(first[0]))
    if not terms:
        raise InputError(f"{name} has no term in “{source}” with a translation.")
    return ParsedGlossary(
        terms, incomplete.warning("Left out for lack of a term or a translation: {}.")
    )


def _entries(document: XmlFile) -> Iterator[Node]:
    for entry in document.units(*_ENTRIES):
        if entry.broken:
            raise InputError(entry.broken.message(document.where(entry)))
        yield entry


def _sections(entry: Node) -> dict[str, list[Node]]:
    """Return an entry's sections by language. Some tools give each synonym its own."""
    sections: dict[str, list[Node]] = {}
    for section in entry.children(*_LANGUAGES):
        if code := standard(section.get("xml:lang") or section.get("lang")):
            sections.setdefault(code, []).append(section)
    return sections


def _terms(entry: Node, sources: list[Node], targets: list[Node]) -> Iterator[GlossaryEntry]:
    shared = [field for node in (entry, *sources, *targets) for field in _fields(node)]
    translations = [(text, _fields(group)) for text, group in _groups(targets)]
    translations.sort(key=lambda each: "preferred" not in _status(each[1]))
    if not sources and all(FORBIDDING.search(_status(fields)) for _, fields in translations):
        yield from (
            GlossaryEntry("", text, True, _note(shared + fields)) for text, fields in translations
        )
    for source, group in _groups(sources):
        about = shared + _fields(group)
        if any(says_keep(*field) for field in about):
            yield GlossaryEntry(source, source, False, _note(about))
        for target, fields in translations:
            forbidden = bool(FORBIDDING.search(_status(fields)))
            yield GlossaryEntry(source, target, forbidden, _note(about + fields))


def _groups(sections: list[Node]) -> Iterator[tuple[str, Node]]:
    """Yield each term with the element that holds all that is said of it."""
    for group in (group for section in sections for group in section.children(*_TERMS)):
        for term in group.under("term") + group.under("termGrp", "term"):
            if text := " ".join(term.text().split()):
                yield text, group


def _fields(node: Node) -> list[tuple[str, str]]:
    """Return what is said of a concept, a language or a term: each category with its text."""
    children = (each for each in node.content if isinstance(each, Node))
    own = (each for each in children if each.name not in _LANGUAGES + _TERMS)
    # A data category is either an element's `type` or, in version 3's DCT style, its name.
    return [
        ((each.get("type") or each.name).lower(), " ".join(each.text().split()))
        for child in own
        for each in (child, *descendants(child))
        if each.name not in ("term", "termGrp")
    ]


def _status(fields: list[tuple[str, str]]) -> str:
    flags = [category for category, text in fields if category in _FLAGS and YES.fullmatch(text)]
    return " ".join(flags + [text for category, text in fields if category in _STATUSES]).lower()


def _note(fields: list[tuple[str, str]]) -> str | None:
    return note_of(text for name, text in fields if name in ("definition", "usagenote", "note"))
