"""Sending a plan's texts to an engine, and storing each batch as it arrives.

A run keeps no state of its own: the next one carries on because it plans afresh.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from functools import partial
from pkgutil import resolve_name
from threading import Thread
from typing import Any, TypeVar

from gpal.checks.terms import Glossary
from gpal.engines.base import Engine, EngineStoppedError, UnusableAnswerError
from gpal.errors import ChangedError, ConflictError, NotFoundError
from gpal.formats import MtRecord
from gpal.normal_forms import digest
from gpal.service import jobs, projects
from gpal.service.editing.assignments import spaced_like
from gpal.service.importing.mts import MtChanges, current
from gpal.service.translating import TRANSLATION, TranslationRequest, TranslationResult
from gpal.service.translating.planning import DueSegment, DueText, TranslationPlan
from gpal.service.translating.tagging import TaggedSource
from gpal.service.wording import count
from gpal.store import segments
from gpal.store.database import Database, Transaction
from gpal.store.files import imports
from gpal.store.references import glossary
from gpal.store.schema import Project, Segment

T = TypeVar("T")
#: Is given the share that is done, what is being done, and the result so far. It may raise.
Report = Callable[[float, str, TranslationResult], None]

#: By name, since each needs a library of the extra.
_ENGINES = {"deepl": "gpal.engines.deepl:DeepL", "openai": "gpal.engines.openai:ChatModel"}
#: After so many unusable answers in a row, the fault is the server's and not a text's.
_MOST_UNUSABLE = 10
#: Of the words that are forbidden in any sentence, so many go with each text.
_MOST_FORBIDDEN = 50
_STORED_AT_ONCE = 1000
_REPORT_SECONDS = 1.0


def run_translation(job: jobs.Running) -> TranslationResult:
    return translate(job.db, job.request(TRANSLATION), job.progress)


def translate(
    db: Database,
    asked: TranslationRequest,
    report: Report = lambda *_: None,
    url: str | None = None,
) -> TranslationResult:
    """Fill in the project's MT. What stops the engine is part of the result, and no error."""
    with db.exclusive(f"translation-{asked.project_id}") as is_held:
        if not is_held():  # two runs would pay for the same text twice
            raise ConflictError("This project is being translated already. Wait for that to end.")
        plan = TranslationPlan.of(db, asked, url)
        if asked.most_characters is not None and plan.preview().characters > asked.most_characters:
            raise ChangedError("Nothing was sent: there is more text now than was shown.")
        return _Run(db, plan, report).carry_out()


class _Run:
    def __init__(self, db: Database, plan: TranslationPlan, report: Report) -> None:
        self._db, self._plan, self._report = db, plan, report
        preview = plan.preview()
        self._total = preview.segments + preview.from_memory
        self._result = TranslationResult(failed=self._total)
        #: How many segments failed, by the reason.
        self._faults = Counter[str]()

    def carry_out(self) -> TranslationResult:
        plan, result = self._plan, self._result
        connect = resolve_name(_ENGINES[plan.endpoint.provider])
        with closing(connect(plan.endpoint, *projects.languages_of(plan.project))) as engine:
            try:
                for ready, is_match in ((plan.from_memory, True), (plan.repeats, False)):
                    for start in range(0, len(ready), _STORED_AT_ONCE):
                        self._store(ready[start : start + _STORED_AT_ONCE], is_match=is_match)
                        self._show_progress()
                if plan.texts:
                    self._send_all(engine)
            except EngineStoppedError as error:
                result.stopped = str(error)
            finally:
                self._tell_trainer()
        result.warnings += engine.warnings + [
            f"No MT was stored for {count(number, 'segment')}: {fault}."
            for fault, number in self._faults.most_common(5)
        ]
        return result

    def _send_all(self, engine: Engine) -> None:
        project, texts, unusable = self._plan.project, self._with_terms(), 0
        terms = dict.fromkeys(term for due in texts for term in due.text.terms)
        owner = f"{digest(f'{project.id} {project.created_at}'):x}"
        self._wait_for(partial(engine.prepare, list(terms), owner))
        waiting = deque(_batches(texts, engine))
        while waiting:
            if not (batch := self._still_due(waiting.popleft())):
                continue
            try:
                faults, unusable = self._send(engine, batch), 0
            except UnusableAnswerError as error:
                faults, unusable = [(due, str(error)) for due in batch], unusable + 1
                if unusable >= _MOST_UNUSABLE:
                    host = engine.endpoint.host
                    raise EngineStoppedError(f"{host} gives nothing usable: {error}.") from None
            if len(batch) > 1:  # alone, a text gets one more try, and spoils no other
                waiting.extendleft([due] for due, _ in reversed(faults))
            else:
                self._faults.update(fault for due, fault in faults for _ in due.segments)

    def _wait_for(self, request: Callable[[], T]) -> T:
        """Return a request's result, reporting progress meanwhile, which lets a cancel through.

        An executor's thread would keep the process alive for as long as a request hangs.
        """
        answer = Future[T]()

        def work() -> None:
            try:
                answer.set_result(request())
            except Exception as error:
                answer.set_exception(error)

        self._show_progress()
        Thread(target=work, daemon=True).start()
        while not wait([answer], _REPORT_SECONDS).done:
            self._show_progress()
        return answer.result()

    def _tell_trainer(self) -> None:
        """Have the trainer read the new MT. It then fits afresh, so it is told once a run."""
        if self._result.translated or self._result.from_memory:
            with suppress(NotFoundError), self._db.write() as tx:
                projects.lock(tx, self._plan.project.id, even_archived=True).pool_version += 1

    def _send(self, engine: Engine, batch: list[DueText]) -> list[tuple[DueText, str]]:
        """Store the batch's sound answers, and return its other texts with what was wrong."""
        sound, faults, language = [], [], self._plan.project.source_lang
        answers = self._wait_for(partial(engine.translate, [due.text for due in batch]))
        for due, answer in zip(batch, answers, strict=True):
            try:
                if engine.is_echo(due.text, answer):
                    raise UnusableAnswerError("the answer only repeated the source")
                sound += [
                    (each, TaggedSource(each.source, each.tags, language).restored(answer))
                    for each in due.segments
                ]
            except UnusableAnswerError as error:
                faults.append((due, str(error)))
        if sound:
            self._store(sound)
        return faults

    def _with_terms(self) -> list[DueText]:
        project = self._plan.project
        with self._db.read() as tx:
            entries = glossary.terms(tx, project.id)
        index = Glossary(entries, *projects.languages_of(project))
        forbidden, found = [each for each in entries if not each.source][:_MOST_FORBIDDEN], []
        for text, served in self._plan.texts.values():
            terms = [entry for each in index.mentions(text.plain) for entry in each.entries]
            found.append(DueText(text._replace(terms=terms + forbidden), served))
        return found

    def _still_due(self, batch: list[DueText]) -> list[DueText]:
        """Return the batch without the segments that were finished or removed meanwhile."""
        with self._db.read() as tx:
            self._check_project(tx.get(Project, self._plan.project.id))
            wanted = self._wanting(tx, [each for due in batch for each in due.segments])
        left = [DueText(text, [s for s in served if s.id in wanted]) for text, served in batch]
        self._result.failed -= sum(len(due.segments) for due in batch) - len(wanted)
        return [due for due in left if due.segments]

    def _store(self, texts: Sequence[tuple[DueSegment, str]], *, is_match: bool = False) -> None:
        """Add the MTs. Whoever holds such a segment goes on with what their claim gave them."""
        changes, engine = MtChanges(), None if is_match else self._plan.engine
        with self._db.write() as tx:
            self._check_project(projects.lock(tx, self._plan.project.id))
            wanted = self._wanting(tx, [segment for segment, _ in texts])
            for segment, text in (each for each in texts if each[0].id in wanted):
                row, stored = wanted[segment.id]
                if not (is_match and current(stored)):
                    mt = MtRecord(spaced_like(segment.source, text), engine)
                    changes.give(row, stored, [*current(stored), mt])
            changes.store(tx)
            if is_match:
                matched = [{"row_id": id_, "match": 100.0} for id_ in changes.changed]
                segments.update_many(tx, Segment, matched)
        self._result.failed -= len(texts)
        self._result.from_memory += len(changes.changed) * is_match
        self._result.translated += len(changes.changed) * (not is_match)

    def _wanting(self, tx: Transaction, due: Sequence[DueSegment]) -> dict[int, tuple[Any, Any]]:
        """Return the row and the stored MTs of those segments that still want this MT."""
        plan, found = self._plan, {}
        sources = {segment.id: segment.source for segment in due}
        for ids in segments.batches(sources):
            stored = imports.mts_by_segment(tx, ids)
            for id_, row in imports.rows_by_id(tx, ids).items():
                # SQLite gives a deleted segment's id to another.
                is_same = (row.project_id, row.source) == (plan.project.id, sources[id_])
                engines = [mt.engine for mt in current(stored[id_])]
                lacks_it = plan.engine not in engines if plan.adds else not engines
                if is_same and lacks_it and row.state in ("free", "held"):
                    found[id_] = row, stored[id_]
        return found

    def _check_project(self, project: Project | None) -> None:
        if project is None:
            raise NotFoundError("The project does not exist any more.")
        projects.check_not_archived(project)
        if projects.languages_of(project) != projects.languages_of(self._plan.project):
            raise EngineStoppedError("The project's languages were changed meanwhile.")

    def _show_progress(self) -> None:
        done = self._total - self._result.failed + self._faults.total()
        doing = f"Translating: {done:,} of {count(self._total, 'segment')}"
        self._report(done / self._total, doing, self._result)


def _batches(texts: Sequence[DueText], engine: Engine) -> Iterator[list[DueText]]:
    batch, size = list[DueText](), 0
    for due in texts:
        size += len(due.text.xml)
        is_full = len(batch) == engine.most_texts or size > engine.most_characters
        is_twin = engine.shares_context and any(each.text.xml == due.text.xml for each in batch)
        if batch and (is_full or is_twin):
            yield batch
            batch, size = [], len(due.text.xml)
        batch.append(due)
    yield batch
