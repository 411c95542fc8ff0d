"""Carrying out a file's plan a batch at a time or, for a preview, only counting what it does."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from itertools import count, islice
from operator import attrgetter
from typing import Any

import numpy as np

from gpal.conditions import UNNAMED
from gpal.formats import Record
from gpal.normal_forms import digest
from gpal.progress import Progress
from gpal.service.editing import rated
from gpal.service.importing.labelling import LabelWriter, NewLabels
from gpal.service.importing.mts import MtChanges, current, fits, merged, same_text
from gpal.service.importing.planning import NEW, SKIPPED, FilePlan
from gpal.service.importing.results import ImportSummary
from gpal.service.projects.seeding import draw
from gpal.service.projects.timing import tokens_of
from gpal.store import job, segments
from gpal.store.database import Transaction
from gpal.store.files import imports, pieces
from gpal.store.schema import Json, Label, Mt, Project, Segment

#: Gives the transaction for the next batch.
Transactions = Callable[[], AbstractContextManager[Transaction]]

_BATCH = 2000
#: What a new version of a file may change in a segment that stays the same segment.
_DETAILS = ("source", "document", "note", "max_length", "match", "condition")
_details = attrgetter(*_DETAILS)


def carry_out(
    plan: FilePlan,
    labels: LabelWriter,
    summary: ImportSummary,
    transactions: Transactions,
    progress: Progress,
) -> bool:
    """Write one file, and count it in the summary. Return whether any segment changed."""
    file, changes, project = plan.file, plan.changes, labels.project
    with transactions() as tx:
        last_label = imports.last_id(tx, Label)
        if changes:
            changes.worked_on = imports.count_worked_on(tx, plan.removed)
        adder = None if labels.dry_run else _SegmentAdder(tx, project, plan)
    if adder and adder.file_id and plan.content is not None:
        with transactions() as tx:
            pieces.delete_of_file(tx, adder.file_id)
        for piece in pieces.split(plan.content):
            with transactions() as tx:
                pieces.add(tx, piece, file_id=adder.file_id)
    has_changed, other_tags, gained = plan.reorders, 0, Counter(summary.mts)
    rows = zip(count(), plan.ids.tolist(), file.segments, strict=False)
    while some := list(islice(rows, _BATCH)):
        progress(0.3 + 0.69 * some[0][0] / len(plan.ids), "Storing the segments")
        with transactions() as tx:
            batch = _Batch(tx, plan, labels, some)
            if adder:
                batch.store(tx, adder)
        has_changed |= bool(batch.new or batch.updates or batch.mts.changed)
        summary.labelled += len(batch.labels) + sum(bool(each.labels) for each in batch.new)
        if not file.given.task:
            summary.without_mt += sum(not (each.mts or each.labels) for each in batch.new)
        gained.update(mt.engine for each in batch.new for mt in each.mts if mt.engine)
        gained.update(filter(None, batch.mts.gained))
        other_tags += batch.other_tags
    summary.mts = dict(gained)
    with transactions() as tx:
        summary.warnings += labels.finish(tx, file.given, last_label)
    if other_tags:
        summary.warnings.append(
            f"{file.name} has MTs with a tag that their segment lacks, left out with their times: "
            f"{other_tags:,}."
        )
    return has_changed


class _SegmentAdder:
    """Stores a plan's files and reading order, and then adds its new segments where they belong."""

    def __init__(self, tx: Transaction, project: Project, plan: FilePlan) -> None:
        self._project, self._plan = project, plan
        saved = [tx.merge(file) for file in plan.files]
        tx.flush()
        self.file_id = next((file.id for file in saved if file.engines is None), 0)
        start = job.size(tx, project.id)
        self._inside = iter(range(start, start + len(plan.ids)))
        if plan.reorders:
            order, absent = plan.order.tolist(), imports.outside_job(tx, self.file_id)
            start = imports.reorder(tx, project.id, self.file_id, order, plan.removed)
            if project.targets:  # a text may come back with ratings that are partial or excluded
                rated.update_states(tx, project.id, len(project.targets), absent)
            self._inside = iter((start + np.flatnonzero(plan.order == NEW)).tolist())
        self._outside = count(imports.next_outside(tx, project.id))
        self._numbers = count(plan.last_number + 1)

    def add(self, tx: Transaction, records: Sequence[Record]) -> list[int]:
        """Add segments with their MTs, and return their ids."""
        rows = list(map(self._row, records))
        ids = imports.insert_segments(tx, self._project.id, rows) if rows else []
        mts = [
            {"segment_id": id_, "rank": rank, **mt._asdict()}
            for id_, record in zip(ids, records, strict=True)
            for rank, mt in enumerate(record.mts)
        ]
        segments.insert_many(tx, Mt, mts)
        return ids

    def _row(self, record: Record) -> Json:
        plan, project = self._plan, self._project
        origin = record.origin if record.labels else None
        history = plan.is_history or bool(origin and origin.history)
        position = next(self._outside if history or (origin and origin.left_file) else self._inside)
        # With no ids, rows that join a file are numbered on: the row numbers are taken.
        is_numbered = plan.is_known and not plan.file.given.has_ids
        # Once segments have moved, a position may have had its draw before.
        salt = [project.pool_version] if plan.is_known else []
        return {
            "project_id": project.id,
            "file_id": self.file_id,
            "key": str(next(self._numbers)) if is_numbered else record.id,
            "position": position,
            **dict(zip(_DETAILS, _details(record), strict=True)),
            "source_hash": digest(record.source),
            "tokens": tokens_of(record.mts[0] if record.mts else None, record.source),
            "features": dict(record.features) or None,
            "tags": dict(record.tags) or None,
            "source_tree": record.source_tree,
            "evaluation": False,
            "shuffle": draw(project.seed, "shuffle", position, *salt),
            "state": "done" if record.labels else "free",
            "history": history,
        }


class _Batch:
    """How some of a file's segments differ from the stored ones. Finding that changes nothing."""

    def __init__(
        self,
        tx: Transaction,
        plan: FilePlan,
        labels: LabelWriter,
        rows: Sequence[tuple[int, int, Record]],
    ) -> None:
        self._plan, self._labels = plan, labels
        self.new: list[Record] = []
        self.updates: list[Json] = []
        self.mts = MtChanges()
        self.labels: list[NewLabels] = []
        self.other_tags = 0
        ids = [i for at, own, _ in rows for i in (own, *plan.repeats.get(at, ())) if i > 0]
        stored, mts = imports.rows_by_id(tx, ids), imports.mts_by_segment(tx, ids)
        labels.read(tx, [id_ for _, id_, record in rows if id_ > 0 and record.labels])
        for at, id_, record in rows:
            if id_ == NEW:
                own = labels.unknown(tx, NEW, record)
                self.new.append(record._replace(labels=own) if own else record)
            elif id_ != SKIPPED:
                self._compare(tx, record, stored[id_], mts[id_])
            for repeat in plan.repeats.get(at, ()):
                given = [mt for mt in record.mts if fits(mt, record, stored[repeat].tags or {})]
                given_too = merged(current(mts[repeat]), given, names=False)
                self.mts.give(stored[repeat], mts[repeat], given_too)

    def store(self, tx: Transaction, adder: _SegmentAdder) -> None:
        segments.update_many(tx, Segment, self.updates)
        self.mts.store(tx)
        added = zip(adder.add(tx, self.new), self.new, strict=True)
        timed = [NewLabels(id_, each, each.labels, True) for id_, each in added if each.labels]
        self._labels.store(tx, self.labels + timed)

    def _compare(self, tx: Transaction, record: Record, row: Any, stored: Sequence[Any]) -> None:
        plan, changes = self._plan, self._plan.changes
        own, given, values = current(stored), record.mts, dict[str, Any]()
        if changes is None:
            given = tuple(mt for mt in given if fits(mt, record, row.tags or {}))
            self.other_tags += len(record.mts) - len(given)
            labels = (x for x in record.labels if x.mt in given or x.mt not in record.mts)
            record = record._replace(labels=tuple(labels))
        # A comparison under way knows the unnamed MT by that name.
        names = changes is not None and UNNAMED not in self._labels.project.conditions
        mts = merged(own, given, replaces=plan.is_update or changes is None, names=names)
        if plan.is_update and plan.file.engines and names and mts != given:
            mts = tuple(mt for mt in mts if mt.engine or any(same_text(mt, new) for new in given))
        self.mts.give(row, stored, mts)
        if plan.is_update and row.id not in plan.borrowed:
            if not given and record.match is None:  # the MT that stays may be a memory's match
                record = record._replace(match=row.match)
            if _details(record) != _details(row):
                values.update(zip(_DETAILS, _details(record), strict=True))
            if plan.file.given.is_document and record.tags != (row.tags or {}):
                values["tags"] = dict(record.tags) or None
            if plan.file.given.has_ids and record.id != row.key:
                values["key"] = record.id
            # A finished segment's features describe the MT that was edited.
            if record.features and record.features != row.features and row.state != "done":
                values["features"] = dict(record.features)
        if changes and (values or [mt.text for mt in mts[:1]] != [mt.text for mt in own[:1]]):
            changes.updated += 1
        if new := self._labels.unknown(tx, row.id, record):
            self.labels.append(NewLabels(row.id, record, new, row.state not in ("held", "done")))
            values["state"] = "done"
        if values:
            self.updates.append({"row_id": row.id, **values})
