"""Checks recorded picks against a GP built from nothing, by a dense solve."""

import numpy as np
import pytest
from sqlalchemy import select

from gpal.learning.models.fitted import FittedModel
from gpal.learning.picking.trivial import picked_last
from gpal.service.estimating.datasets import sentences_of
from gpal.service.projects import timing
from gpal.service.trainer.input_cache import InputCache
from gpal.store import labels, segments
from gpal.store.schema import Model, Pick


def audit_picks(db, project, *, queued=False):
    """Returns how many of the model's picks were checked: the claimed ones, or the queued."""
    with db.read() as tx:
        candidates = [s for s in segments.in_order(tx, project.id) if not s.evaluation]
        pool = [s.id for s in candidates]
        trivial = picked_last(sentences_of(candidates), project.strategy)
        done = [x for x in labels.changed_since(tx, project.id, -1) if not x.segment.evaluation]
        wanted = (Pick.project_id == project.id, Pick.picked_by == "model", Pick.queued == queued)
        picks = [
            (pick, pick.pending, tx.get(Model, pick.model_id))
            for pick in tx.scalars(select(Pick).where(*wanted))
        ]
    row_of = {segment: row for row, segment in enumerate(pool)}
    # The pool for the team, and then each label for its translator.
    names = [""] * len(pool) + [x.person.name if x.person else "" for x in done]
    order = [None] * len(pool) + [x.order for x in done]
    grams = {}
    for pick, pending, model in picks:
        if model.id not in grams:
            cache = InputCache.load(db, model.feature_set_id)
            gp = FittedModel.from_json(model.spec, cache.featuriser).gp
            inputs = cache.by(pool + [x.segment_id for x in done], names, order)
            grams[model.id] = gp.kernel(inputs, inputs), gp.noise_variance(inputs)
        gram, noise = grams[model.id]
        seen = [label for label in done if label.id <= pick.last_label_id]
        known = [row for row, x in enumerate(seen, len(pool)) if timing.is_usable(x)]
        known += [row_of[segment] for segment in pending]
        weights = np.linalg.solve(gram[np.ix_(known, known)] + np.diag(noise[known]), gram[known])
        variance = gram.diagonal() - (gram[known] * weights).sum(axis=0)
        variance[known + [row_of[label.segment_id] for label in seen]] = -np.inf
        variance = variance[: len(pool)]
        if np.isfinite(variance[~trivial]).any():
            variance[trivial] = -np.inf
        assert variance[row_of[pick.segment_id]] == pytest.approx(variance.max(), abs=1e-8)
        assert pick.variance == pytest.approx(variance.max(), abs=1e-8)
    return len(picks)
