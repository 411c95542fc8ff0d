"""Storing an import's labels and reviews. Recorded work is never overwritten."""

import json
import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gpal.formats import LabelRecord, MtRecord, ParsedFile, Record
from gpal.formats.records import ReviewRecord
from gpal.names import name_key
from gpal.normal_forms import canonical
from gpal.service import projects
from gpal.service.editing import rated
from gpal.service.files.labels import band_of_label, verdict_of
from gpal.service.importing.mts import same_text
from gpal.service.projects.repeats import mark_repeats
from gpal.service.projects.timing import flag_for, tokens_of
from gpal.service.wording import count
from gpal.store import labels, segments
from gpal.store import projects as stored_projects
from gpal.store.database import Transaction
from gpal.store.files import imports
from gpal.store.schema import Json, Mt, Outcome, Project, Review, Segment
from gpal.targets import RatingTask


class NewLabels(NamedTuple):
    """The labels that one segment gains."""

    segment_id: int
    record: Record
    labels: Sequence[LabelRecord]
    #: Nobody has worked on it in the project. Otherwise what the project delivers for it stands.
    is_untouched: bool


class LabelWriter:
    """For each batch: `read`, ask which labels are `unknown`, and `store`. `finish` each file."""

    def __init__(self, project: Project, task: RatingTask | None, *, dry_run: bool) -> None:
        self.project, self.dry_run = project, dry_run
        self._targets = len(task.targets) if task else 0
        #: By a spelling of their name: each person's key, and the id of those who have one.
        self._keys: dict[str | None, str] = {None: ""}
        self._ids: dict[str, int] = {}
        #: By key: the order, or 0, of a person's labels before this file, and in it.
        self._earlier: dict[str, np.ndarray] = {}
        self._orders = defaultdict[str, "array[int]"](lambda: array("q"))
        #: By segment and key, the batch's stored times and post-edits.
        self._known = defaultdict[tuple[int, str], list[tuple[float, str]]](list)
        self._differing: list[str] = []

    def read(self, tx: Transaction, segment_ids: Sequence[int]) -> None:
        self._known.clear()
        for id_, name, seconds, text, ratings in labels.to_compare(tx, segment_ids):
            self._known[id_, name_key(name or "")].append(_compared(seconds, text, ratings))

    def unknown(self, tx: Transaction, segment_id: int, record: Record) -> tuple[LabelRecord, ...]:
        """Return those of the record's labels whose person has none on the segment."""
        new, keys = [], set()
        for label in record.labels:
            key = self._key(tx, label.translator)
            # Two names in a file may have been merged into one person.
            if (stored := self._known.get((segment_id, key))) or (key and key in keys):
                given = _compared(label.seconds, label.post_edit, label.ratings)
                if not (stored and _is_among(given, stored)):
                    self._differing.append(record.id)
                continue
            if key not in self._earlier:
                id_ = self._ids.get(key)
                orders = labels.orders(tx, self.project.id, id_) if id_ or not key else ()
                self._earlier[key] = np.fromiter(orders, np.int64)
            self._orders[key].append(label.order or 0)
            new.append(label)
            keys.add(key)
        return tuple(new)

    def store(self, tx: Transaction, batch: Sequence[NewLabels]) -> None:
        mts = _edited_mts(tx, batch)
        rows, reviews, states = [], [], []
        for new in batch:
            rows += [self._row(tx, new, label, mts[new.segment_id]) for label in new.labels]
            reviewed = next((x for x in new.labels if x.review and x.delivered), None)
            if reviewed and (review := reviewed.review) and new.is_untouched:
                states.append({"row_id": new.segment_id, **_review_state(review)})
                if review.reviewer:
                    reviews.append(self._review_row(tx, new.segment_id, reviewed, review))
        labels.insert_timed(tx, rows)
        segments.insert_many(tx, Review, reviews)
        segments.update_many(tx, Segment, states)
        if self._targets and batch:
            ids = [new.segment_id for new in batch]
            rated.update_states(tx, self.project.id, self._targets, ids)

    def finish(self, tx: Transaction, file: ParsedFile, last_label: int) -> list[str]:
        """Put a person's new labels after their earlier ones if a place is taken. Return warnings.

        Two files may each count from 1, and nobody does two segments at once.
        """
        moved, name = 0, file.name
        work = "rating" if file.task else "time or post-edit"
        for key, listed in self._orders.items():
            earlier, orders = self._earlier[key], np.array(listed)
            if np.isin(orders[orders > 0], earlier).any():
                shift = int(max(earlier.max(), len(earlier)))
                moved += int((orders > 0).sum())
                orders[orders > 0] += shift
                if not self.dry_run:
                    imports.shift_orders(tx, self.project.id, self._ids.get(key), last_label, shift)
            self._earlier[key] = np.concatenate([earlier, orders])
        if self._orders and not (self.dry_run or file.task):
            mark_repeats(tx, self.project)
        warnings = []
        if self._differing:
            warnings.append(
                f"Not imported, as a different {work} is stored: "
                f"{count(len(self._differing), 'row')} of {name}, starting at the id "
                f"“{self._differing[0]}”. "
                "Recorded work is never overwritten: to correct it, import the file "
                "into a new project."
            )
        if moved and not file.task:
            warnings.append(
                f"{count(moved, 'time')} in {name} went after the translator's earlier work in "
                "the project, which has some of the same places in the order of work."
            )
        self._orders.clear()
        self._differing.clear()
        return warnings

    def _key(self, tx: Transaction, name: str | None) -> str:
        if name and name not in self._keys:
            person = stored_projects.person(tx, self.project.id, name)
            self._keys[name] = name_key(person.name if person else name)
            if person:
                self._ids[self._keys[name]] = person.id
        return self._keys[name or None]

    def _id(self, tx: Transaction, name: str | None) -> int | None:
        """Return the id of the person of this name, who is added if new."""
        if (key := self._key(tx, name)) not in self._ids and name:
            self._ids[key] = projects.member(tx, self.project, name).id
        return self._ids.get(key)

    def _row(self, tx: Transaction, new: NewLabels, label: LabelRecord, mts: Sequence[Any]) -> Json:
        mt = label.mt and _find(mts, label.mt)
        tokens = mt.tokens if mt else tokens_of(None, new.record.source)
        flag = None if label.ratings else flag_for(label.seconds, tokens)
        return {
            "project_id": self.project.id,
            "segment_id": new.segment_id,
            "person_id": self._id(tx, label.translator),
            "mt_id": mt.id if mt else None,
            "seconds": label.seconds,
            "post_edit": label.post_edit,
            "ratings": label.ratings,
            "picked_by": label.picked_by,
            "weight": label.weight,
            "order": label.order,
            "timing": "synthetic" if label.synthetic else "imported",
            "revision": self.project.revision,
            "flag": flag,
            "verdict": verdict_of(label, flag),
            "started_from": label.started_from,
            "band": band_of_label(new.record, label),
            "condition": label.condition,
            "chosen": label.delivered and new.is_untouched and len(new.record.labels) > 1,
        }

    def _review_row(
        self, tx: Transaction, segment_id: int, label: LabelRecord, review: ReviewRecord
    ) -> Json:
        before = label.post_edit or ""
        outcome: Outcome = "approved" if review.text == before else "corrected"
        if review.state in ("returned", "replaced"):
            outcome = "returned" if review.state == "returned" else "replaced"
        return {
            "project_id": self.project.id,
            "segment_id": segment_id,
            "person_id": self._id(tx, projects.clean_name(review.reviewer, "reviewer")),
            "translator_id": self._id(tx, label.translator),
            "outcome": outcome,
            "before": before,
            "text": before if review.text is None else review.text,
            "comment": review.comment,
            "active": review.seconds,
            "seconds": review.seconds,
            "seen": outcome != "returned",
        }


def _edited_mts(tx: Transaction, batch: Sequence[NewLabels]) -> dict[int, list[Any]]:
    """Return each segment's MTs, having added as replaced ones any that only its labels have."""
    ids = [new.segment_id for new in batch]
    mts = imports.mts_by_segment(tx, ids)
    lacking = {
        (new.segment_id, label.mt): None
        for new in batch
        for label in new.labels
        if label.mt and not _find(mts[new.segment_id], label.mt)
    }
    segments.insert_many(tx, Mt, [{"segment_id": id_, **mt._asdict()} for id_, mt in lacking])
    return imports.mts_by_segment(tx, ids) if lacking else mts


def _find(stored: Sequence[Any], mt: MtRecord) -> Any:
    alike = [row for row in stored if same_text(row, mt)]
    fitting = (row for row in alike if None in (row.engine, mt.engine))
    return next((row for row in alike if row.engine == mt.engine), None) or next(fitting, None)


def _review_state(review: ReviewRecord) -> Json:
    return {
        "review": review.state if review.state in ("approved", "returned") else None,
        "reviewed_text": review.text,
        "changed": review.state in ("changed", "returned") and review.text is not None,
    }


def _compared(seconds: float, post_edit: str | None, ratings: Json | None) -> tuple[float, str]:
    if ratings:
        return 0.0, json.dumps(ratings, sort_keys=True)
    return round(seconds, 6), canonical(post_edit or "")


def _is_among(label: tuple[float, str], stored: list[tuple[float, str]]) -> bool:
    """Whether a label is a stored one, or the sum of those under two spellings of one name."""
    (seconds, text), (times, texts) = label, zip(*stored, strict=True)
    return label in stored or (text in texts and math.isclose(seconds, sum(times), abs_tol=1e-5))
