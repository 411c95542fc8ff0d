"""One segment as the editor sees it: its warnings, its terms, and dismissing a warning."""

from dataclasses import dataclass

from gpal.checks import CheckWarning, is_key
from gpal.errors import ConflictError, InputError
from gpal.service.checks.checker import Checker
from gpal.service.comparisons.blinding import Blinding, mt_for
from gpal.service.editing.versions import segment_in
from gpal.service.projects.finding import lock
from gpal.service.projects.tasks import check_post_editing
from gpal.store import projects
from gpal.store.database import Database
from gpal.store.editing import checks as stored
from gpal.store.schema import Dismissal, Project, Role

MAX_DISMISSALS = 500
#: The most translations of one term that the editor is given.
_MAX_TRANSLATIONS = 20


@dataclass(frozen=True)
class TermTranslation:
    target: str
    forbidden: bool
    note: str


@dataclass(frozen=True)
class MarkedTerm:
    """A glossary term in a source, from `start` to `end` in code points."""

    start: int
    end: int
    term: str
    translations: list[TermTranslation]


def check_text(
    db: Database,
    project: Project,
    segment_id: int,
    text: str,
    name: str = "",
    role: Role = "translator",
) -> list[CheckWarning]:
    """Return the warnings that a segment would have with this text, by the named person."""
    check_post_editing(project, "A check of translations")
    with db.glance() as tx:
        segment = segment_in(tx, project, segment_id)
        checker, source = Checker.of(tx, project.id), segment.source_hash
        found = stored.repeats(tx, project.id, [source])
        others = [(meaning, target) for at, meaning, target in found if at != segment.position]
        # The warning about a repeat's other wording quotes that wording.
        if Blinding.of(tx, project, name, role, segment).hides_text(source):
            others = []
        typed = stored.TargetText.of(segment, text, mt_for(tx, segment, name))
        dismissed = stored.dismissals(tx, project.id, segment.id)
    return next(checker.check([typed], [*others, (typed.meaning, text)], dismissed))[1]


def terms_in(db: Database, project: Project, segment_id: int) -> list[MarkedTerm]:
    """Return the glossary's terms in a segment's source, in order."""
    check_post_editing(project, "A glossary")
    with db.glance() as tx:
        source = segment_in(tx, project, segment_id).source
        glossary = Checker.of(tx, project.id).glossary
    return [
        MarkedTerm(
            mention.start,
            mention.end,
            mention.entries[0].source,
            [
                TermTranslation(entry.target, entry.forbidden, entry.note or "")
                for entry in mention.entries[:_MAX_TRANSLATIONS]
            ],
        )
        for mention in glossary.mentions(source)
    ]


def set_dismissed(
    db: Database,
    project: Project,
    segment_id: int,
    key: str,
    dismissed: bool,
    translator: str | None = None,
) -> None:
    """Dismiss a warning for one segment, or restore it. A `translator` must have worked on it."""
    check_post_editing(project, "A check of translations")
    if not is_key(key):
        raise InputError("That is not the key of a warning.")
    with db.write(project.id) as tx:
        segment_in(tx, lock(tx, project.id), segment_id)
        if translator is not None:
            person = projects.person(tx, project.id, translator)
            if not (person and stored.has_worked_on(tx, segment_id, person.id)):
                raise ConflictError("Translators dismiss only the warnings of their own sentences.")
        present = stored.dismissals(tx, project.id, segment_id)
        if not dismissed:
            stored.restore(tx, segment_id, key)
        elif (segment_id, key) not in present:
            if len(present) >= MAX_DISMISSALS:
                raise InputError(f"A segment has at most {MAX_DISMISSALS} dismissed warnings.")
            tx.add(Dismissal(project_id=project.id, segment_id=segment_id, warning=key))
