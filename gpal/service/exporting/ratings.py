"""A rating project as a table: a row per rating, and one for each text that has none."""

from collections.abc import Iterator, Sequence

from gpal.formats import Cell, write_table
from gpal.formats.tables.ratings import own_header
from gpal.service.exporting.delivery import Export
from gpal.service.projects.tasks import targets_of
from gpal.store import job, segments
from gpal.store.database import Database, Transaction
from gpal.store.files import exports
from gpal.store.schema import Label, Project, Segment

#: Exported only if some text has one.
_OPTIONAL = ("document", "condition", "note")
#: What an import needs besides, to restore the project.
_FOR_IMPORTS = ("order", "weight", "timing", "excluded", "file", "left_file")


def export_ratings(db: Database, project: Project, extension: str, *, labelled: bool) -> Export:
    """Return the table. The texts and targets keep their names, and gpal's columns give way."""
    given = [*project.text_columns, *(target.name for target in targets_of(project))]
    with db.read() as tx:
        own = [
            *("rater", "seconds", "picked_by", "id"),
            *exports.filled_columns(tx, project.id, *_OPTIONAL),
            *exports.feature_names(tx, project.id),
            *_FOR_IMPORTS,
        ]
        headers = [*given, *(own_header(name, given) for name in own)]
        data = write_table(extension, headers, _rows(tx, project, own, labelled=labelled))
        counts = job.counts(tx, project.id)
    return Export(data, counts.segments, counts.unfinished, 0, 0, [])


def _rows(
    tx: Transaction, project: Project, own: Sequence[str], *, labelled: bool
) -> Iterator[list[Cell]]:
    files = {file.id: file.name for file in segments.files(tx, project.id)}
    names = [target.name for target in targets_of(project)]
    for segment, labels in exports.by_segment(tx, project.id):
        texts = [segment.source, segment.mt_text][: len(project.text_columns)]
        shared = _segment_cells(segment, files[segment.file_id])
        for label in labels:
            ratings = (_plain((label.ratings or {}).get(name)) for name in names)
            yield [*texts, *ratings, *map((shared | _label_cells(label)).get, own)]
        if not (labels or labelled):
            yield [*texts, *[None] * len(names), *map(shared.get, own)]


def _segment_cells(segment: Segment, file: str) -> dict[str, Cell]:
    optional = {name: getattr(segment, name) for name in _OPTIONAL}
    origin: dict[str, Cell] = {"id": segment.key, "file": file, "left_file": segment.left_file}
    return origin | optional | (segment.features or {})


def _label_cells(label: Label) -> dict[str, Cell]:
    return {
        "rater": label.person.name if label.person else None,
        # A file that gave no time is stored with none.
        "seconds": label.seconds if label.seconds or label.timing == "measured" else None,
        "picked_by": label.picked_by,
        "order": label.order,
        "weight": label.weight,
        "timing": label.timing,
        "excluded": label.verdict == "excluded",
    }


def _plain(value: Cell) -> Cell:
    return int(value) if isinstance(value, float) and value.is_integer() else value
