"""Giving a new project a copy of another's memory, glossary and pricing terms."""

from collections.abc import Iterable, Sequence
from itertools import chain

from gpal import languages
from gpal.errors import InputError
from gpal.service import projects
from gpal.service.importing.writing import Transactions
from gpal.service.references.memories import BATCH_ROWS, MOST_ENTRIES
from gpal.store.database import Database
from gpal.store.references import glossary, memory
from gpal.store.schema import Memory, Project, Term

#: The pricing terms that belong to one job.
_OF_ONE_JOB = ("deadline", "available_hours", "number")


def inherit(db: Database, project: Project, other: Project, write: Transactions) -> list[str]:
    """Copy to a project that is still hidden, and return warnings.

    The other's finished job becomes one more memory, without its past work, which may be another
    client's. Languages that the project lacks are its too.
    """
    project.terms = {name: value for name, value in other.terms.items() if name not in _OF_ONE_JOB}
    own, theirs = projects.languages_of(project), projects.languages_of(other)
    if not all(map(languages.agree, own, theirs)):
        return [f"“{other.name}” has other languages, so its memory and glossary were not copied."]
    project.source_lang, project.target_lang = own[0] or theirs[0], own[1] or theirs[1]
    with db.read() as tx:
        terms = glossary.terms(tx, other.id)
        memories = {x.name: _pairs(memory.entries(tx, x.id)) for x in memory.memories(tx, other.id)}
        if work := _pairs(memory.finished_in_job(tx, other.id)):
            memories.setdefault(f"Finished in {other.name}", []).extend(work)
    if (total := sum(map(len, memories.values()))) > MOST_ENTRIES:
        raise InputError(
            f"The memories and finished work of “{other.name}” have {total:,} entries; the limit "
            f"is {MOST_ENTRIES:,}. Import without them, and then add the memories that you need."
        )
    with write() as tx:
        for term in terms:
            fields = {
                name: getattr(term, name) for name in ("source", "target", "forbidden", "note")
            }
            tx.add(Term(project_id=project.id, **fields))
    for name, pairs in memories.items():
        with write() as tx:
            tx.add(copy := Memory(project_id=project.id, name=name, complete=True))
        for start in range(0, len(pairs), BATCH_ROWS):
            with write() as tx:
                memory.add_entries(tx, copy.id, pairs[start : start + BATCH_ROWS])
    return []


def _pairs(batches: Iterable[Sequence[memory.SourceAndTarget]]) -> list[tuple[str, str]]:
    return [(source, target) for _, source, target in chain.from_iterable(batches) if target]
