"""Several people's post-edits of one segment, and the manager's choice among them."""

from collections.abc import Sequence
from dataclasses import replace

from gpal.errors import ConflictError, InputError
from gpal.service.editing.verdicts import LabelView, label_view, locked_label, search
from gpal.service.editing.versions import delivered, set_status, status
from gpal.store import labels
from gpal.store.database import Database, Transaction
from gpal.store.editing import label_texts
from gpal.store.schema import Label, Project


def with_versions(
    db: Database, project: Project, *, containing: str = "", limit: int = 200
) -> Sequence[int]:
    """Return the segments that have several `versions` to choose from, last changed first."""
    with db.read() as tx:
        found = search(label_texts.latest(tx, project.id, with_versions=True), containing)
        return list(dict.fromkeys(label.segment for label in found))[:limit]


def versions(db: Database, project: Project, segment_id: int) -> list[tuple[LabelView, bool]]:
    """Return everybody's post-edit of a segment, each with whether it is to be delivered."""
    with db.read() as tx:
        return _views(tx, labels.of_segment(tx, project.id, segment_id))


def deliver(
    db: Database, project: Project, label_id: int, shown: Sequence[tuple[LabelView, bool]]
) -> None:
    """Deliver one of the `versions` that were `shown`. Each keeps its own review."""
    with db.write() as tx:
        label = locked_label(tx, project, label_id)
        if label.post_edit is None:
            raise InputError("This time was imported without a post-edit: there is no text.")
        found = labels.of_segment(tx, project.id, label.segment_id)
        before = delivered(found)
        if before and before is not label:
            if _texts(_views(tx, found)) != _texts(shown):
                raise ConflictError(
                    f"The versions of segment {label.segment.key} have changed since they were "
                    "shown, so nothing was chosen. Read them again.",
                    reason="newer",
                )
            chosen = status(tx, label)
            before.shelved, label.shelved = status(tx, before)._asdict(), None
            set_status(label, chosen)
        for version in found:
            version.chosen = version is label


def _views(tx: Transaction, found: Sequence[Label]) -> list[tuple[LabelView, bool]]:
    return [
        (
            replace(label_view(label), reviewed_text=status(tx, label).reviewed_text),
            label is delivered(found),
        )
        for label in found
    ]


def _texts(views: Sequence[tuple[LabelView, bool]]) -> list[object]:
    return [(view.id, view.post_edit, view.reviewed_text, is_chosen) for view, is_chosen in views]
