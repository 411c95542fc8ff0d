"""A rating project as a table: a row per rating, and one for each text that has none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, repeat

from gpal.errors import InputError
from gpal.formats import Cell, write_table
from gpal.formats.tables.ratings import own_header
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.service.exporting.delivery import Export
from gpal.service.projects.tasks import targets_of
from gpal.store import job, segments
from gpal.store.database import Database, Transaction
from gpal.store.files import exports
from gpal.store.schema import Label, Project, Segment
from gpal.targets import Target

_OF_LABELS = ("rater", "seconds", "picked_by")
#: Exported only if some text has one.
_OPTIONAL = ("document", "condition", "note")
#: What an import needs besides, to restore the project.
_FOR_IMPORTS = ("order", "weight", "timing", "excluded", "file", "left_file")
_BATCH = 2000

#: Gives for each segment the model's figures for each target, by the target's name.
_Predict = Callable[[Sequence[Segment]], Sequence[Mapping[str, Sequence[Cell]]]]


def export_ratings(db: Database, project: Project, extension: str, *, labelled: bool) -> Export:
    """Return the table. The texts and targets keep their names, and gpal's columns give way."""
    targets, (predict, warnings) = targets_of(project), _predictor(db, project)
    with db.read() as tx:
        details = [
            "id",
            *exports.filled_columns(tx, project.id, *_OPTIONAL),
            *exports.feature_names(tx, project.id),
            *_FOR_IMPORTS,
        ]
        headers = [*project.text_columns, *(target.name for target in targets)]
        for name in (*_OF_LABELS, *chain(*map(_model_headers, targets)), *details):
            headers.append(own_header(name, headers))
        rows = _rows(tx, project, details, predict, labelled=labelled)
        data = write_table(extension, headers, rows)
        counts = job.counts(tx, project.id)
    return Export(data, counts.segments, counts.unfinished, 0, 0, warnings)


def _predictor(db: Database, project: Project) -> tuple[_Predict | None, list[str]]:
    """Return the model's function, or a warning. No fault of the model holds the ratings back."""
    # It loads NumPy.
    from gpal.service.trainer.rating_model import model_values, rating_model, unlearned

    try:
        if model := rating_model(db, project):
            return partial(model_values, model), [
                f"The model's columns for “{name}” are empty. It needs {FIRST_FIT} ratings."
                for name in unlearned(model)
            ]
        reason = f"It needs {FIRST_FIT} ratings."
    except InputError as error:
        reason = str(error)
    return None, [f"The model's columns are empty. {reason}"]


def _model_headers(target: Target) -> list[str]:
    endings = ("", "_probability") if target.classes else ("", "_low", "_high")
    return [f"model_{target.name}{ending}" for ending in endings]


def _rows(
    tx: Transaction,
    project: Project,
    details: Sequence[str],
    predict: _Predict | None,
    *,
    labelled: bool,
) -> Iterator[list[Cell]]:
    files = {file.id: file.name for file in segments.files(tx, project.id)}
    targets = targets_of(project)
    empty = {target.name: [None] * len(_model_headers(target)) for target in targets}
    wanted = (each for each in exports.by_segment(tx, project.id) if each[1] or not labelled)
    while batch := list(islice(wanted, _BATCH)):
        predicted = predict([segment for segment, _ in batch]) if predict else repeat({})
        for (segment, labels), values in zip(batch, predicted, strict=False):
            texts = [segment.source, segment.mt_text][: len(project.text_columns)]
            figures = [_rounded(x) for name in empty for x in values.get(name, empty[name])]
            shared = _segment_cells(segment, files[segment.file_id])
            for ratings, own in [(x.ratings or {}, _label_cells(x)) for x in labels] or [({}, {})]:
                cells, given = shared | own, (_plain(ratings.get(each.name)) for each in targets)
                yield [
                    *texts,
                    *given,
                    *map(cells.get, _OF_LABELS),
                    *figures,
                    *map(cells.get, details),
                ]


def _segment_cells(segment: Segment, file: str) -> dict[str, Cell]:
    optional = {name: getattr(segment, name) for name in _OPTIONAL}
    origin: dict[str, Cell] = {"id": segment.key, "file": file, "left_file": segment.left_file}
    return origin | optional | (segment.features or {})


def _label_cells(label: Label) -> dict[str, Cell]:
    return {
        "rater": label.person_name,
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


def _rounded(figure: Cell) -> Cell:
    return float(f"{figure:.6g}") if isinstance(figure, float) else figure
