"""Which rows of a table to label next, for people who label elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gpal.errors import InputError, check_range
from gpal.formats import Table
from gpal.formats.tables.examples import parse_examples
from gpal.learning.models.catalogue import FIRST_FIT, MAX_TRAINING_LABELS
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.picking.learner import Capacity, Learner
from gpal.learning.picking.names import VARIANCE_REDUCTION, check_strategy, default_strategy
from gpal.learning.sampling import capped_sample
from gpal.progress import Progress
from gpal.service.lab.targets import pool_of

MAX_COUNT = 1000
MAX_CANDIDATES = 10_000
_CAPACITY = Capacity(exact=3000, inducing=1000)


class PickedRows(NamedTuple):
    positions: list[int]  # among the table's rows, best first
    labelled: int  # the rows that have any target
    strategy: str
    warnings: list[str]


def pick_rows(
    table: Table,
    texts: Sequence[str],
    headers: Sequence[str],
    count: int,
    choice: ModelChoice,
    strategy: str | None,
    seed: int,
    progress: Progress,
) -> PickedRows:
    """Return `count` rows whose targets are all empty. Every other row is a label."""
    check_range(count, "The count", 1, MAX_COUNT)
    examples = parse_examples(table, texts, headers, mixed=True)
    pool, warnings = pool_of(examples), list(table.warnings)
    if strategy is None:  # with one class seen so far, there is no margin yet
        has_rivals = all(len(target.classes) > 1 for target in pool.targets)
        strategy = default_strategy(pool.targets) if has_rivals else VARIANCE_REDUCTION
    check_strategy(strategy, pool.targets)
    is_empty = np.isnan(pool.labels).all(axis=1)
    free, known = np.flatnonzero(is_empty), np.flatnonzero(~is_empty)
    if len(free) == 0:
        raise InputError(f"{table.name} has no row with a text and with every target empty.")
    if len(free) < count:
        warnings.append(f"Rows left to label: only {len(free):,}, not {count:,}.")
    if len(free) > MAX_CANDIDATES:
        warnings.append(f"The picks are from a random {MAX_CANDIDATES:,} of {len(free):,} rows.")
    free = free[capped_sample(len(free), MAX_CANDIDATES, seed)]
    taught = pool.take(known[capped_sample(len(known), MAX_TRAINING_LABELS, seed)])

    featuriser = Featuriser.for_model(choice, pool.sentences, progress, timed=False)
    model = FittedModel.untrained(choice, featuriser, pool.targets)
    candidates = featuriser.transform(pool.sentences.take(free), progress)
    inputs = featuriser.transform(taught.sentences, progress)
    if len(taught) >= FIRST_FIT:
        progress(0.5, "Fitting the model")
        model = model.refit(inputs, taught.labels, seed=seed)
    learner = Learner.of(model, candidates, strategy, seed, _CAPACITY)
    learner.teach(inputs, taught.labels)
    rows = free[learner.pick(count, np.ones(len(free), dtype=bool)).rows]
    return PickedRows([examples.positions[row] for row in rows], len(known), strategy, warnings)
