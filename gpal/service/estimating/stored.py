"""A project's models in the database."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gpal.errors import UnavailableError, reading_stored_model
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.store import models
from gpal.store.database import Database
from gpal.store.schema import FeatureSet, Model, Project


@contextmanager
def _reading_json() -> Iterator[None]:
    """Take bad JSON for a model to fit again. The database's other errors may pass."""
    with reading_stored_model(ValueError):
        try:
            yield
        except UnavailableError as error:
            if isinstance(error.__cause__, ValueError):
                raise error.__cause__ from None
            raise


def featuriser_of(feature_set: FeatureSet) -> Featuriser:
    """Load a featuriser, inside the transaction that found its row."""
    with _reading_json():
        statistics = feature_set.statistics
        json.dumps(statistics, allow_nan=False)
    return Featuriser.from_json(statistics)


def load(db: Database, project: Project) -> Sequence[tuple[Model, FittedModel]]:
    """Return the models on the project's live curves, oldest first. The last is in force.

    Raises `UnreadableModelError` if any of them cannot be read.
    """
    with db.read() as tx:
        with _reading_json():
            rows = models.since_restart(tx, project.id)
        used = {row.feature_set_id for row in rows}
        featurisers = {id_: featuriser_of(tx.get_one(FeatureSet, id_)) for id_ in used}
    return [(row, FittedModel.from_json(row.spec, featurisers[row.feature_set_id])) for row in rows]
