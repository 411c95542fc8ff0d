"""Pools of any texts and targets from a table, and predictions for another table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from gpal.errors import InputError
from gpal.formats import Cell, Table
from gpal.formats.tables.examples import Examples, parse_examples
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import fill_cache
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import ClassPredictive, InferredTarget, label_matrix
from gpal.learning.pool import TargetPool
from gpal.learning.sentences import Sentences
from gpal.progress import Progress
from gpal.service.estimating.datasets import BaseDataset, Dataset, sentences_of
from gpal.service.projects import languages_of
from gpal.service.projects.tasks import simulated_targets
from gpal.service.projects.timing import is_usable
from gpal.service.trainer.rating_model import rating_model, unlearned
from gpal.service.wording import count
from gpal.store import labels
from gpal.store.database import Database
from gpal.store.schema import Project

TargetDataset: TypeAlias = BaseDataset[TargetPool]
AnyDataset: TypeAlias = Dataset | TargetDataset


def from_table(
    table: Table, texts: Sequence[str], targets: Sequence[str], fold: str | None = None
) -> TargetDataset:
    """Return every row that has its texts and all its targets."""
    if not texts or not targets:
        raise InputError("Name both a column of text and a target.")
    examples = parse_examples(table, texts, targets, fold)
    whole = pool_of(examples)
    if whole.has_classes and len(whole.names) < 2:
        raise InputError(f"{table.name}: every row is of the class “{whole.names[0]}”.")
    rows = np.flatnonzero(~np.isnan(whole.labels).any(axis=1))
    pool, ids = whole.take(rows), [table.places[examples.positions[row]] for row in rows]
    if len(pool) < FIRST_FIT:
        raise InputError(
            f"A model needs at least {FIRST_FIT} rows with a text and every target, and "
            f"{table.name} has {len(pool)}."
        )
    warnings = list(table.warnings)
    if without := len(table.rows) - len(pool):
        warnings.append(f"Rows that lack a text or a target, left out: {without:,}.")
    return TargetDataset(table.name, pool, ids, False, warnings, None, None)


def from_project(db: Database, project: Project) -> TargetDataset:
    """Return the ratings that count, on the `simulated_targets`, where they have them all."""
    targets = simulated_targets(project)
    with db.read() as tx:
        found = [
            label
            for label in labels.changed_since(tx, project.id, -1)
            if is_usable(label) and all(each.name in (label.ratings or ()) for each in targets)
        ]
        if len(found) < FIRST_FIT:
            raise InputError(
                f"A model needs {FIRST_FIT} ratings, and “{project.name}” has {len(found)}."
            )
        sentences = sentences_of([label.segment for label in found])
    values = label_matrix(targets, (label.ratings or {} for label in found))
    pool, ids = TargetPool(sentences, tuple(targets), values), [x.segment.key for x in found]
    return TargetDataset(project.name, pool, ids, False, [], *languages_of(project))


def predictions(
    choice: ModelChoice,
    pool: TargetPool,
    table: Table,
    texts: Sequence[str],
    seed: int,
    progress: Progress,
) -> tuple[list[str], list[list[Cell]]]:
    """Return headers, and a row for each of the table's. One with no text has no prediction."""
    examples = parse_examples(table, texts, ())
    sentences = _sentences(examples)
    reads_given = "features" in choice.recipe.options and choice.reads_given
    if reads_given and (lacking := pool.sentences.given.keys() - sentences.given):
        raise InputError(
            f"{table.name} lacks the column {min(lacking)}, which the model would learn from. "
            "Add it, or choose the features 'text'."
        )
    fill_cache(choice, pool, progress, sentences)
    progress(0.5, "Fitting the model")
    model = FittedModel.fit(choice, pool.sentences, pool.labels, targets=pool.targets, seed=seed)
    return _beside(table, examples, prediction_columns(model, sentences))


def project_predictions(
    db: Database, project: Project, table: Table, texts: Sequence[str], progress: Progress
) -> tuple[list[str], list[list[Cell]]]:
    """Return the same from a rating project's model. With no `texts`, its own columns are read."""
    texts = texts or project.text_columns
    if len(texts) != len(project.text_columns):
        raise InputError(
            f"“{project.name}” rates {' and '.join(project.text_columns)}, so name "
            f"{count(len(project.text_columns), 'column')} of text."
        )
    examples = parse_examples(table, texts, ())
    if (model := rating_model(db, project, progress)) is None:
        raise InputError(f"“{project.name}” has too few ratings: a model needs {FIRST_FIT}.")
    progress(0.5, "Predicting")
    if len(lacking := unlearned(model)) == len(model.targets):
        raise InputError(f"“{project.name}” has too few ratings: a target needs {FIRST_FIT}.")
    return _beside(table, examples, prediction_columns(model, _sentences(examples), lacking))


def _beside(
    table: Table, examples: Examples, columns: dict[str, list[Cell]]
) -> tuple[list[str], list[list[Cell]]]:
    """Return the table's headers and rows, with the columns that hold a cell for each example."""
    made = dict(zip(examples.positions, zip(*columns.values(), strict=True), strict=True))
    # The table's own columns come first, unless a prediction takes their name.
    kept = [place for place, header in enumerate(table.headers) if header not in columns]
    rows = [
        [*(row[place] for place in kept), *made.get(position, [None] * len(columns))]
        for position, row in enumerate(table.rows)
    ]
    return [*(table.headers[place] for place in kept), *columns], rows


def prediction_columns(
    model: FittedModel, sentences: Sentences, without: Sequence[str] = ()
) -> dict[str, list[Cell]]:
    """Return a model of ratings' predictions by header. Those of several targets name theirs."""
    if model.featuriser.text_views:
        model.featuriser.text_views.check(sentences, "the text to predict")
    columns: dict[str, list[Cell]] = {}
    for target, found in zip(model.targets, model.by_target(model.predict(sentences)), strict=True):
        if target.name in without:
            continue
        prefix = f"{target.name}_" * (len(model.targets) > 1)
        if isinstance(found, ClassPredictive):
            columns[f"{prefix}class"] = [target.classes[best] for best in found.best]
            figures = {f"{c}_score": x for c, x in zip(target.classes, found.scores, strict=True)}
        else:
            figures = {"median": found.median(), "mean": found.mean()}
            figures |= {"q10": found.quantile(0.1), "q90": found.quantile(0.9)}
        columns |= {prefix + key: [float(f"{x:.6g}") for x in xs] for key, xs in figures.items()}
    return columns


def pool_of(examples: Examples) -> TargetPool:
    """Return every example, with NaN for a label that it lacks."""
    targets = list(map(InferredTarget, examples.numbers))
    columns = [np.array(column, dtype=float) for column in examples.numbers.values()]
    for name, cells in examples.classes.items():
        targets.append(InferredTarget(name, classes=tuple(sorted(set(cells) - {""}))))
        columns.append(label_matrix(targets[-1:], ({name: cell or None} for cell in cells)))
    return TargetPool(
        _sentences(examples), tuple(targets), np.column_stack(columns), examples.folds
    )


def _sentences(examples: Examples) -> Sentences:
    given = {name: np.array(column, dtype=float) for name, column in examples.features.items()}
    return replace(Sentences.of_texts(examples.texts, examples.trees), given=given)
