"""A project as a table: a row per label, and one for each unfinished segment."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from rapidfuzz.distance import Levenshtein

from gpal.conditions import UNNAMED
from gpal.formats import TABLE_EXTENSIONS, write_table
from gpal.formats.tables.columns import engine_header
from gpal.formats.tables.mts import EXPORT_COLUMNS
from gpal.normal_forms import canonical
from gpal.service.editing import versions
from gpal.service.exporting.delivery import Export, check_warnings, deliver
from gpal.service.exporting.ratings import export_ratings
from gpal.service.projects import bands, timing
from gpal.service.projects.tasks import check_post_editing
from gpal.store import job, labels, segments
from gpal.store.database import Database, Transaction
from gpal.store.files import exports, imports
from gpal.store.schema import Label, Mt, Project, Segment
from gpal.text.tokens import edit_rate

_COLUMNS = (
    *("id", "document", "source", "mt", "post_edit", "seconds", "translator", "mt_tokens"),
    *("picked_by", "timing", "flag", "excluded", "delivered", "edit_distance", "edit_rate"),
    *("visits", "raw_seconds", "active_seconds", "idle_seconds", "away_seconds", "keystrokes"),
    *("finished_at", "visit_log", "file", "segment", "order", "weight", "probability"),
    *("started_from", "translator_post_edit", "left_file"),
    *("review", "reviewer", "review_seconds", "review_comment", "verdict", "history"),
    *("chosen", "band"),
)
#: Columns of the segments that are exported only if some segment has a value in them.
_OPTIONAL = ("source_tree", "note", "max_length", "match")


def export(
    db: Database,
    project: Project,
    extension: str,
    *,
    labelled: bool = False,
    file: str | None = None,
    original: bool = False,
) -> Export:
    """Return the export. `labelled` drops a table's unfinished rows; `file` names an original.

    With `original`, a table's extension means the client's own table, filled in.
    """
    if original:
        check_post_editing(project, "An export into the client's file")
    if original or file is not None or extension.lower() not in TABLE_EXTENSIONS:
        return deliver(db, project, extension.lower(), file, original=original)
    if project.targets:
        return export_ratings(db, project, extension, labelled=labelled)
    with db.read() as tx:
        optional = exports.filled_columns(tx, project.id, *_OPTIONAL)
        optional[1:1] = ["mt_tree"] if exports.has_mt_trees(tx, project.id) else []
        headers = [*_COLUMNS, *exports.feature_names(tx, project.id), *optional]
        headers += _condition_headers(tx, project)
        rows = _rows(tx, project, labelled=labelled)
        data = write_table(extension, headers, ([*map(row.get, headers)] for row in rows))
        return Export.of(data, [job.counts(tx, project.id)], check_warnings(tx, project))


def _condition_headers(tx: Transaction, project: Project) -> list[str]:
    """Return the columns that the project's conditions need. Most projects need none."""
    if not (imports.engines(tx, project.id) or exports.on_other_mts(tx, project.id)):
        return ["condition"] if any(labels.conditions(tx, project.id)) else []
    others = imports.engines(tx, project.id, from_rank=1)
    return ["condition", *EXPORT_COLUMNS, *map(engine_header, others)]


def _rows(tx: Transaction, project: Project, *, labelled: bool) -> Iterator[dict[str, Any]]:
    names = {file.id: file.name for file in segments.files(tx, project.id)}
    probabilities = labels.probabilities(tx, project.id)
    reviews = exports.review_summaries(tx, project.id)
    for segment, found in exports.by_segment(tx, project.id, with_edits=True):
        shared, chosen = _segment_cells(segment, names[segment.file_id]), versions.delivered(found)
        for label in found:
            cells = shared | _label_cells(label)
            cells["probability"] = probabilities.get(label.edits[0].claim_id)
            # Nothing outside the job is delivered, but an import needs its chosen version.
            cells["delivered"] = segment.in_job and label is chosen
            cells["chosen"] = None if segment.in_job else label is chosen
            if label is chosen:
                cells |= _review_cells(label, reviews.get(segment.id))
            yield cells
        if not found and not labelled:
            yield shared


def _segment_cells(segment: Segment, file: str) -> dict[str, Any]:
    main, others = _mt_cells(segment.mt), segment.mts[1:]
    return {
        "id": segment.key,
        "document": segment.document,
        "source": segment.source,
        "file": file,
        "segment": segment.id,
        "left_file": segment.left_file,
        "history": segment.history,
        **main,
        **dict(zip(EXPORT_COLUMNS, main.values(), strict=False)),
        **{engine_header(mt.engine or UNNAMED): mt.text for mt in others},
        **(segment.features or {}),
        **{column: getattr(segment, column) for column in _OPTIONAL},
    }


def _mt_cells(mt: Mt | None) -> dict[str, Any]:
    values = (mt.text, mt.engine, mt.tokens, mt.tree) if mt else ("", None, None, None)
    return dict(zip(("mt", "condition", "mt_tokens", "mt_tree"), values, strict=True))


def _label_cells(label: Label) -> dict[str, Any]:
    edits = label.edits
    keystrokes = [edit.keystrokes for edit in edits if edit.keystrokes is not None]
    cells = {
        **_mt_cells(label.mt),
        "condition": label.condition,
        "post_edit": label.post_edit,
        "translator_post_edit": label.post_edit,
        "started_from": label.started_from,
        "band": bands.NAMES[label.band],
        "seconds": label.seconds,
        "translator": label.person_name,
        "picked_by": label.picked_by,
        "order": label.order,
        "weight": label.weight,
        "timing": label.timing,
        "flag": label.flag,
        "excluded": _is_excluded(label),
        "verdict": label.verdict,
        "visits": len(edits),
        "raw_seconds": round(sum(edit.active + edit.idle + edit.away for edit in edits), 6),
        "active_seconds": round(sum(edit.active for edit in edits), 6),
        "idle_seconds": round(sum(edit.idle for edit in edits), 6),
        "away_seconds": round(sum(edit.away for edit in edits), 6),
        "keystrokes": sum(keystrokes) if keystrokes else None,
    }
    if label.timing == "measured":
        cells["finished_at"] = _moment(label.updated_at)
        cells["visit_log"] = json.dumps(
            [
                {"at": _moment(edit.created_at), "active": round(edit.active, 6), "gaps": edit.gaps}
                for edit in edits
            ]
        )
    if label.post_edit is not None:
        mt, post_edit = canonical(label.mt_text), canonical(label.post_edit)
        cells["edit_distance"] = Levenshtein.distance(mt, post_edit)
        cells["edit_rate"] = round(edit_rate(mt, post_edit), 4)
    return cells


def _is_excluded(label: Label) -> bool:
    """Whether a flag or the manager rules the time out. `started_from` tells of the other ways."""
    return label.verdict == "excluded" or (
        label.started_from == "mt" and not timing.is_plausible(label.flag, label.verdict)
    )


def _review_cells(delivered: Label, summary: exports.ReviewSummary | None) -> dict[str, Any]:
    segment = delivered.segment
    changed = (
        None if segment.reviewed_text is None else "changed" if segment.changed else "replaced"
    )
    cells: dict[str, Any] = {
        "post_edit": versions.target(segment, delivered),
        "review": segment.review or changed,
    }
    if summary:
        cells["reviewer"], cells["review_seconds"] = summary.reviewer, summary.seconds
        cells["review_comment"] = summary.comment or None
    return cells


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
