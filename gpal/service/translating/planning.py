"""Which segments get an MT, and from where. It changes nothing, and sends nothing."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, Self

from gpal.conditions import checked_engine, condition_key
from gpal.engines.base import SourceText
from gpal.engines.endpoints import Endpoint
from gpal.errors import InputError, NotFoundError
from gpal.extras import require
from gpal.normal_forms import canonical, sense_of
from gpal.service.projects import check_not_archived
from gpal.service.projects.tasks import check_post_editing
from gpal.service.translating import TranslationPreview, TranslationRequest
from gpal.service.translating.tagging import TaggedSource
from gpal.store.database import Database, Transaction
from gpal.store.files import imports, mts
from gpal.store.references import memory
from gpal.store.schema import Project
from gpal.tags import strip_tags, tag_problems, text_length

#: Of a neighbour or a note, in characters.
_LONGEST_CONTEXT = 400


class DueSegment(NamedTuple):
    id: int
    source: str
    tags: Mapping[str, str] | None


class DueText(NamedTuple):
    """A text that is sent once, and the segments that it serves."""

    text: SourceText
    segments: list[DueSegment]


@dataclass(frozen=True)
class TranslationPlan:
    project: Project
    endpoint: Endpoint
    engine: str
    #: Segments that have another engine's MT gain this one's.
    adds: bool
    from_memory: list[tuple[DueSegment, str]] = field(default_factory=list)
    #: Segments whose source the engine has translated for another, with that MT.
    repeats: list[tuple[DueSegment, str]] = field(default_factory=list)
    #: By their XML and their sense, in reading order.
    texts: dict[tuple[str, str], DueText] = field(default_factory=dict)

    @classmethod
    def of(cls, db: Database, asked: TranslationRequest, url: str | None = None) -> Self:
        """Return the plan. Only the command line gives a `url`."""
        with db.read() as tx:
            project = _checked(tx.get(Project, asked.project_id))
            require("mt", "Machine translation")
            endpoint = Endpoint.of(asked.provider, url, asked.llm)
            name = checked_engine(asked.condition or endpoint.engine)
            spellings = {condition_key(each): each for each in imports.engines(tx, project.id)}
            engine = spellings.get(condition_key(name), name)
            plan = cls(project, endpoint, engine, adds=not asked.missing_only)
            plan._add_job(tx, is_named=bool(asked.condition))
        return plan

    def preview(self) -> TranslationPreview:
        return TranslationPreview(
            engine=self.engine,
            host=self.endpoint.host,
            is_local=self.endpoint.is_local,
            segments=len(self.repeats) + sum(len(due.segments) for due in self.texts.values()),
            characters=sum(text_length(due.segments[0].source) for due in self.texts.values()),
            from_memory=len(self.from_memory),
        )

    def _add_job(self, tx: Transaction, *, is_named: bool) -> None:
        job = list(mts.job_with_engine(tx, self.project.id, self.engine))
        known = {_meaning(row): row.own for row in job if row.own}
        bare = {canonical(row.source) for row in job if not row.has_mt and row.state != "done"}
        # A memory does not say which of a source's senses it has.
        senses = Counter(source for source, _ in set(map(_meaning, job)))
        bare = {source for source in bare if senses[source] == 1}
        matches = _exact_matches(tx, self.project, bare) if bare else {}
        for place, row in enumerate(job):
            gains = self.adds and not row.match and (is_named or row.first_engine)
            if row.state == "done" or row.own or (row.has_mt and not gains):
                continue
            segment, (source, sense) = DueSegment(row.id, row.source, row.tags), _meaning(row)
            if not row.has_mt and _fits(match := matches.get(source, ""), segment):
                self.from_memory.append((segment, match))
            elif _fits(repeat := known.get((source, sense), ""), segment):
                self.repeats.append((segment, repeat))
            else:
                xml = TaggedSource(row.source, row.tags, self.project.source_lang).xml
                before, after, note = _context(job, place)
                text = SourceText(xml, _plain(source), before, after, note)
                self.texts.setdefault((xml, sense), DueText(text, [])).segments.append(segment)


def _checked(project: Project | None) -> Project:
    if project is None:
        raise NotFoundError("The project does not exist any more.")
    check_not_archived(project)
    check_post_editing(project, "Machine translation")
    if not project.target_lang:
        raise InputError(f"“{project.name}” has no target language. Choose one in its settings.")
    return project


def _exact_matches(tx: Transaction, project: Project, sources: Collection[str]) -> dict[str, str]:
    """Return the target of each canonical source: the project's own, or else the newest memory's.

    Its own work is left out while people must not see one another's.
    """
    found = [memory.entries(tx, each.id) for each in memory.memories(tx, project.id)]
    if not (project.conditions or project.overlap_share):
        found.append(memory.finished(tx, project.id, None))
    entries = chain.from_iterable(chain.from_iterable(found))
    pairs = ((canonical(source), target) for _, source, target in entries if target.strip())
    return {source: target for source, target in pairs if source in sources}


def _meaning(row: Any) -> tuple[str, str]:
    return canonical(row.source), sense_of(row.note)


def _fits(text: str, segment: DueSegment) -> bool:
    return bool(text) and not tag_problems(segment.source, "", text, segment.tags)


def _context(job: list[Any], place: int) -> Iterator[str]:
    """Yield the sources before and after a segment in its file, and its note."""
    for at in (place - 1, place + 1):
        is_beside = 0 <= at < len(job) and job[at].file_id == job[place].file_id
        yield _plain(job[at].source)[:_LONGEST_CONTEXT] if is_beside else ""
    yield (job[place].note or "")[:_LONGEST_CONTEXT]


def _plain(source: str) -> str:
    return " ".join(strip_tags(canonical(source)).split())
