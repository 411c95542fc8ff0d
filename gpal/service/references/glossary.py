"""Changing and listing a project's glossary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from gpal.errors import InputError, check_unchanged
from gpal.formats import glossaries
from gpal.formats.decoding import storable
from gpal.formats.tables.table import Few, excerpt
from gpal.glossary import GlossaryEntry
from gpal.normal_forms import folded, single_spaced
from gpal.service.files import inputs
from gpal.service.projects.finding import check_not_archived, lock
from gpal.service.projects.tasks import check_post_editing
from gpal.store import schema
from gpal.store.database import Database
from gpal.store.references import glossary as stored
from gpal.store.schema import Project, is_id
from gpal.store.segments import insert_many

EXTENSIONS = glossaries.EXTENSIONS
MAX_MB = glossaries.FILE_SIZE.most
MAX_TERM = 200
MAX_NOTE = 2000


@dataclass(frozen=True)
class GlossaryChange:
    """How many entries came, changed and went, and how many the glossary then has."""

    added: int
    changed: int
    removed: int
    total: int
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = {"added": self.added, "changed": self.changed, "removed": self.removed}
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        return f"Terms: {done or 'nothing changed'}. The glossary has {self.total:,}."


def list_terms(db: Database, project: Project, containing: str = "") -> Sequence[GlossaryEntry]:
    """Return the entries in the order of their adding, or those that hold a text in any case."""
    check_post_editing(project, "A glossary")
    with db.read() as tx:
        terms = stored.terms(tx, project.id)
    if not (wanted := folded(containing.strip())):
        return terms
    return [term for term in terms if wanted in folded(f"{term.source}\n{term.target}")]


def version(db: Database, project: Project) -> tuple[int, int]:
    """Return the number of entries and the last one's id: what `seen` is compared with."""
    with db.read() as tx:
        return stored.version(tx, project.id)


def import_glossary(
    db: Database,
    project: Project,
    files: Iterable[tuple[str, bytes]],
    *,
    replace: bool = False,
    encoding: str | None = None,
    seen: object = None,
) -> GlossaryChange:
    """Add the terms of tables or TBX files, all or none. With `replace`, the others go."""
    check_post_editing(project, "A glossary")
    check_not_archived(project)
    files, terms, warnings, long = list(files), [], [], Few()
    for name, data in files:
        languages = project.source_lang, project.target_lang
        parsed = glossaries.read_glossary(name, data, *languages, encoding)
        warnings += parsed.warnings
        for term in parsed.terms:
            if max(len(term.source), len(term.target)) > MAX_TERM:
                long.add(excerpt(term.source or term.target))
            else:
                terms.append(term)
        glossaries.TERMS.check(len(terms), name)
    warnings += long.warning(f"Left out, with over {MAX_TERM} characters in a term: {{}}.")
    if not terms:
        raise InputError(" ".join(warnings) or "Choose a glossary file.")
    change = _store(db, project, terms, warnings, replace=replace, seen=seen)
    inputs.remember(db, project, files)
    return change


def add_term(
    db: Database, project: Project, term: GlossaryEntry, seen: object = None
) -> GlossaryChange:
    """Add an entry, or change the one with this term and translation."""
    check_post_editing(project, "A glossary")
    if not _tidy(term.target) or not (_tidy(term.source) or term.forbidden):
        raise InputError("Give a term and its translation. Only a forbidden word needs no term.")
    if max(len(term.source), len(term.target)) > MAX_TERM or len(term.note or "") > MAX_NOTE:
        raise InputError(f"A term has at most {MAX_TERM} characters, and a note {MAX_NOTE:,}.")
    return _store(db, project, [term], [], seen=seen)


def remove_terms(
    db: Database, project: Project, ids: Iterable[int] | None, seen: object = None
) -> GlossaryChange:
    """Remove the entries with these ids, or with None all. One that has gone is no error."""
    check_post_editing(project, "A glossary")
    with db.write(project.id) as tx:
        lock(tx, project.id)
        before, last = stored.version(tx, project.id)
        check_unchanged(seen, (before, last))
        if ids is None:
            stored.clear(tx, project.id)
        else:
            stored.remove(tx, project.id, list(filter(is_id, ids)))
        total, _ = stored.version(tx, project.id)
    return GlossaryChange(0, 0, before - total, total)


def remove_named(db: Database, project: Project, name: str) -> GlossaryChange:
    """Remove a source term's entries, or a word that is forbidden everywhere, in any case."""
    wanted, terms = folded(_tidy(name)), list_terms(db, project)
    if not (ids := [term.id for term in terms if folded(term.source or term.target) == wanted]):
        raise InputError(f"The glossary of “{project.name}” has no term {excerpt(name)}.")
    return remove_terms(db, project, ids)


def _store(
    db: Database,
    project: Project,
    terms: list[GlossaryEntry],
    warnings: list[str],
    *,
    replace: bool = False,
    seen: object = None,
) -> GlossaryChange:
    """Store terms. One whose note is None keeps any that it has, unless it is to `replace` them."""
    flags = {(_tidy(term.source), _tidy(term.target)): term.forbidden for term in terms}
    notes = {
        (_tidy(term.source), _tidy(term.target)): _tidy(term.note)[:MAX_NOTE]
        for term in terms
        if term.note is not None
    }
    with db.write(project.id) as tx:
        lock(tx, project.id)
        known = {(term.source, term.target): term for term in stored.terms(tx, project.id)}
        if not replace:
            notes = {pair: term.note or "" for pair, term in known.items()} | notes
        wanted = {pair: (forbidden, notes.get(pair, "")) for pair, forbidden in flags.items()}
        gone = known.keys() - wanted.keys() if replace else set()
        added = wanted.keys() - known.keys()
        changed = {
            k for k, t in known.items() if k in wanted and wanted[k] != (t.forbidden, t.note)
        }
        if gone or changed:
            check_unchanged(seen, stored.version(tx, project.id))
        total = len(known) + len(added) - len(gone)
        glossaries.TERMS.check(total, f"“{project.name}”")
        # A changed entry is a new row, so that the glossary's version changes.
        stored.remove(tx, project.id, [known[pair].id for pair in gone | changed])
        names = "project_id", "source", "target", "forbidden", "note"
        rows = ((project.id, *k, *rest) for k, rest in wanted.items() if k in added or k in changed)
        insert_many(tx, schema.Term, [dict(zip(names, row, strict=True)) for row in rows])
    return GlossaryChange(len(added), len(changed), len(gone), total, warnings)


def _tidy(text: str | None) -> str:
    return single_spaced(storable(text or ""))
