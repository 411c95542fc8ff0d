"""The hours that a project has left: the forecast, from a sample of its unfinished segments."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gpal.gp.arrays import Floats
from gpal.learning.estimating.calibration import Calibration
from gpal.service.estimating.condition_costs import ConditionCosts
from gpal.service.estimating.forecast import Forecaster, JobSample
from gpal.service.estimating.stated_shares import StatedShares
from gpal.service.files.times import Time, Times
from gpal.service.projects.bands import MT, NAMES, band_of, band_of_time
from gpal.service.time_estimate import TimeEstimate
from gpal.service.trainer import label_cache
from gpal.service.trainer.input_cache import InputCache, key_of
from gpal.service.trainer.label_cache import LabelCache
from gpal.service.trainer.live import LiveModel
from gpal.store import bands, job, segments, tracking
from gpal.store.database import Database, Transaction
from gpal.store.schema import Project

#: Unfinished segments that stand for them all.
SAMPLE = 400
#: Picking waits for the inputs that an encoder computes here, so they are few.
_ENCODED_AT_ONCE = 16


class TimeLeft(TimeEstimate, frozen=True):
    #: By its id, what a file's unfinished tokens cost, as a share of their time as MT.
    file_costs: dict[int, float]


def remaining_time(
    db: Database, project: Project, live: LiveModel, labels: LabelCache
) -> TimeLeft | None:
    """Return the time of the unfinished segments, if there are any and the model can tell."""
    with db.read() as tx:
        sample, by_file = _sample(tx, project)
        tokens = {id_: float(own.sum()) for id_, own in by_file.items()}
        assigned = tracking.assigned_parts(tx, project.id, tokens)
    if not (
        any(map(sum, by_file.values())) and (live.row.fitted_on or live.model.featuriser.prior)
    ):
        return None
    posterior, cache, random = live.learner.posterior, live.cache, labels.evaluation
    forecaster = Forecaster(
        posterior,
        Calibration.of(posterior, (label_cache.inputs(random, cache), label_cache.rates(random))),
        lambda segments, mts: cache[list(map(key_of, segments, mts))],
        StatedShares.of(project),
        _ready(cache, [time for band in labels.measuring for time in band.values()]),
        ConditionCosts.of(Times.of_project(db, project) if project.conditions else Times()),
        project.conditions,
        expansion=cache.featuriser.expansion,
        assigned=assigned,
    )
    if cache.is_slow:
        forecaster = replace(forecaster, engine_sample=_ENCODED_AT_ONCE)
    hours, costs, _ = forecaster.forecast(sample)
    shares = [cost.share for cost in costs.by_band]
    file_costs = {id_: float(own @ shares) / max(own.sum(), 1) for id_, own in by_file.items()}
    return TimeLeft(**hours.total.summary(), file_costs=file_costs)


def _sample(tx: Transaction, project: Project) -> tuple[JobSample, dict[int, Floats]]:
    """Return the sample, and each file's unfinished tokens by band.

    gpal's own near matches change as work is finished, so they are counted in the sample alone.
    """
    ids, size = job.unfinished(tx, project.id, SAMPLE), job.counts(tx, project.id).unfinished
    unusual, one_token = {row.id: row for row in bands.unusual(tx, project.id)}, np.eye(len(NAMES))
    files = tracking.unfinished_by_file(tx, project.id)
    counted = {id_: file.tokens * one_token[MT] for id_, file in files.items()}
    for row in unusual.values():
        counted[row.file_id][MT] -= row.tokens
        counted[row.file_id][band_of_time(*row[3:])] += row.tokens
    found, moves = segments.by_id(tx, ids, with_mts=True), np.zeros((len(NAMES), len(NAMES)))
    sampled = np.full(len(ids), MT)
    for place, id_ in enumerate(ids):
        facts = unusual[id_][3:] if id_ in unusual else (True, None, None, False)
        sampled[place] = band_of(*facts)
        moves[band_of_time(*facts), sampled[place]] += max(found[id_].tokens, 1)
    moves += np.diag(moves.sum(axis=1) == 0)
    by_file = {id_: own @ (moves / moves.sum(axis=1)[:, None]) for id_, own in counted.items()}
    whole = size, sum(by_file.values(), np.zeros(len(NAMES)))
    return JobSample([found[id_] for id_ in ids], sampled, whole), by_file


def _ready(cache: InputCache, times: Sequence[Time]) -> list[Time]:
    """Return the times whose inputs can be had at once. Slow ones join a few at a time."""
    keys = [key_of(time.segment, time.mt) for time in times]  # type: ignore[arg-type]
    later = set(cache.missing(keys)[_ENCODED_AT_ONCE:] if cache.is_slow else ())
    return [time for time, key in zip(times, keys, strict=True) if key not in later]
