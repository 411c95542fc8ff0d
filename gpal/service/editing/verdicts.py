"""The manager's verdicts: which times count."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from gpal.errors import InputError, NotFoundError, check_unchanged
from gpal.names import name_key
from gpal.normal_forms import folded
from gpal.service import projects
from gpal.service.projects import timing
from gpal.store.database import Database, Transaction
from gpal.store.editing import claims, label_texts
from gpal.store.editing.label_texts import LabelText
from gpal.store.schema import Label, Project, Start
from gpal.text.tokens import count_words


@dataclass(frozen=True)
class LabelView:
    id: int
    segment: int
    key: str
    source: str
    mt: str
    condition: str | None
    post_edit: str | None
    #: The reviewer's text, which stands in for the segment's delivered post-edit.
    reviewed_text: str | None
    translator: str | None
    seconds: float
    tokens: int
    #: Of the source, as a quote counts them.
    words: int
    synthetic: bool
    started_from: Start
    #: A place in `service.projects.bands.NAMES`.
    band: int
    #: Why the time is implausible, in words.
    flag: str | None
    excluded: bool
    #: Whether it counts: for the model or, from scratch, only in comparisons.
    used: bool
    #: A manager ruled the flagged time in.
    restored: bool
    #: It is excluded, or flagged as too long. A time of zero, or with no tokens, gives no rate.
    can_restore: bool
    at: float

    @property
    def standing(self) -> tuple[float, bool, bool]:
        """The time and the verdict on it: what a new verdict's `seen` is compared with."""
        return self.seconds, self.excluded, self.restored


@dataclass(frozen=True)
class Skip:
    key: str
    source: str
    by: str
    reason: str
    #: It was skipped in review, not in post-editing.
    review: bool
    #: It has been post-edited or, for a reviewer's skip, reviewed since.
    finished: bool


def list_labels(
    db: Database,
    project: Project,
    *,
    flagged: bool = False,
    containing: str = "",
    limit: int = 200,
) -> list[LabelView]:
    """Return labels, last changed first. `flagged` keeps the flagged, excluded and restored."""
    with db.read() as tx:
        found = search(label_texts.latest(tx, project.id, flagged=flagged), containing)
        return [label_view(tx.get_one(Label, label.id)) for label in list(islice(found, limit))]


def list_skips(db: Database, project: Project, *, containing: str = "") -> list[Skip]:
    with db.read() as tx:
        skipped = claims.in_state(tx, project.id, "skipped")
    skips = [
        Skip(
            claim.segment.key,
            claim.segment.source,
            claim.person.name,
            claim.skip_reason or "",
            review := claim.kind == "review",
            claim.segment.review is not None if review else claim.segment.state == "done",
        )
        for claim in reversed(skipped)
    ]
    return [s for s in skips if _mentions(containing, s.by, s.key, s.source, s.reason)]


def exclude(db: Database, project: Project, label_id: int, seen: object = None) -> None:
    """Keep a time out of training and scoring. The post-edit and the time stay on record."""
    with db.write() as tx:
        label = locked_label(tx, project, label_id)
        check_unchanged(seen, label_view(label).standing)
        label.verdict = "excluded"


def restore(db: Database, project: Project, label_id: int, seen: object = None) -> None:
    """Undo an exclusion, and rule in a time that is flagged as too long. Other flags stay."""
    with db.write() as tx:
        label = locked_label(tx, project, label_id)
        check_unchanged(seen, label_view(label).standing)
        if label.flag and label.flag != "too-long" and label.verdict != "excluded":
            reason = timing.FLAG_REASONS[label.flag]
            raise InputError(f"The model cannot learn from this time: {reason}.")
        label.verdict = "restored" if label.flag == "too-long" else None


def search(found: Iterable[LabelText], query: str) -> Iterator[LabelText]:
    for label in found:
        texts = label.key, label.source, label.mt, label.post_edit or ""
        if _mentions(query, label.translator or "", *texts):
            yield label


def _mentions(query: str, person: str, *texts: str) -> bool:
    """Return whether the query is in the person's name or in a text, in any case or form."""
    wanted = folded(query.strip())
    return name_key(query) in name_key(person) or any(wanted in folded(text) for text in texts)


def locked_label(tx: Transaction, project: Project, label_id: int) -> Label:
    project = projects.lock(tx, project.id)
    label = tx.get(Label, label_id)
    if label is None or label.project_id != project.id:
        raise NotFoundError(f"“{project.name}” has no such label.")
    label.revision = project.revision
    return label


def label_view(label: Label) -> LabelView:
    return LabelView(
        id=label.id,
        segment=label.segment_id,
        key=label.segment.key,
        source=label.segment.source,
        mt=label.mt_text,
        condition=label.condition,
        post_edit=label.post_edit,
        reviewed_text=label.segment.reviewed_text,
        translator=label.person_name,
        seconds=label.seconds,
        tokens=timing.tokens_of(label.mt, label.segment.source),
        words=round(count_words(label.segment.source)),
        synthetic=label.timing == "synthetic",
        started_from=label.started_from,
        band=label.band,
        flag=timing.FLAG_REASONS[label.flag] if label.flag else None,
        excluded=label.verdict == "excluded",
        used=timing.is_observation(label),
        restored=label.verdict == "restored",
        can_restore=label.verdict == "excluded" or (label.flag == "too-long" and not label.verdict),
        at=label.updated_at,
    )
