"""Pools of any texts and targets from a table, and predictions for another table."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from gpal.errors import InputError
from gpal.formats import Cell, Table
from gpal.formats.tables.examples import Examples, parse_examples
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import fill_cache
from gpal.learning.models.multitask import best_classes, fit_and_predict
from gpal.learning.pool import TargetPool
from gpal.learning.sentences import Sentences
from gpal.progress import Progress
from gpal.service.estimating.datasets import BaseDataset, Dataset
from gpal.text.senses import words_of
from gpal.text.tokens import tokenize

#: The multi-task GP is always exact.
MAX_EXAMPLES = 6000

TargetDataset: TypeAlias = BaseDataset[TargetPool]
AnyDataset: TypeAlias = Dataset | TargetDataset


def from_table(
    table: Table, texts: Sequence[str], targets: Sequence[str], fold: str | None = None
) -> TargetDataset:
    """Return every row that has its texts and all its targets."""
    if not texts or not targets:
        raise InputError("Name both a column of text and a target.")
    examples = parse_examples(table, texts, targets, fold)
    if examples.classes:
        names = sorted(set(filter(None, examples.classes)))
        if len(names) < 2:
            raise InputError(f"{table.name}: every row is of the class “{names[0]}”.")
        values = np.where(np.equal.outer(examples.classes, names), 1.0, -1.0)
        rows = np.flatnonzero((values > 0).any(axis=1))
    else:
        names = list(examples.numbers)
        values = np.array(list(examples.numbers.values()), dtype=float).T
        rows = np.flatnonzero(~np.isnan(values).any(axis=1))
    whole = TargetPool(_sentences(examples), names, values, bool(examples.classes), examples.folds)
    pool, ids = whole.take(rows), [table.places[examples.positions[row]] for row in rows]
    if len(pool) < FIRST_FIT:
        raise InputError(
            f"A model needs at least {FIRST_FIT} rows with a text and every target, and "
            f"{table.name} has {len(pool)}."
        )
    warnings = list(table.warnings)
    if without := len(table.rows) - len(pool):
        warnings.append(f"{without:,} rows lack a text or a target, and are left out.")
    return TargetDataset(table.name, pool, ids, False, warnings, None, None)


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
    _, found = fit_and_predict(choice, pool, sentences, seed)
    columns: dict[str, list[Cell]] = {}
    if pool.has_classes:
        columns["class"] = [pool.names[best] for best in best_classes(found)]
    for name, each in zip(pool.names, found, strict=True):
        prefix = f"{name}_" * (len(found) > 1)
        figures = {"score": each.latent_mean}
        if not pool.has_classes:
            figures = {"median": each.median(), "mean": each.mean()}
            figures |= {"q10": each.quantile(0.1), "q90": each.quantile(0.9)}
        columns |= {prefix + key: [float(f"{x:.6g}") for x in xs] for key, xs in figures.items()}
    made = dict(zip(examples.positions, zip(*columns.values(), strict=True), strict=True))
    # The table's own columns come first, unless a prediction takes their name.
    kept = [place for place, header in enumerate(table.headers) if header not in columns]
    rows = [
        [*(row[place] for place in kept), *made.get(position, [None] * len(columns))]
        for position, row in enumerate(table.rows)
    ]
    return [*(table.headers[place] for place in kept), *columns], rows


def _sentences(examples: Examples) -> Sentences:
    texts, trees = [], {}
    for side, cells, parsed in zip(("source", "mt"), examples.texts, examples.trees, strict=False):
        texts.append(list(map(words_of, parsed)) if parsed else cells)
        if parsed:
            trees[side] = cells
    first, second = [*texts, [""] * len(texts[0])][:2]
    tokens = np.array([len(tokenize(text)) for text in texts[-1]], dtype=np.intp)
    given = {name: np.array(column, dtype=float) for name, column in examples.features.items()}
    return Sentences(first, second, tokens, given, trees=trees)
