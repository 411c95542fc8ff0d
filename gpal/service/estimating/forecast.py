"""The one forecast of a job's hours. A quote and the dashboard differ only in their samples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gpal.conditions import UNNAMED, condition_key
from gpal.gp.arrays import Floats, Ints
from gpal.gp.inputs import Inputs
from gpal.gp.posterior import Posterior
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.estimating.costs import Cost, Costs
from gpal.learning.estimating.quote import JobHours, quote
from gpal.learning.estimating.shares import TeamShares, shares_so_far, with_assigned
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.columns import TOKENS, edited_by
from gpal.learning.sampling import capped_sample
from gpal.progress import Progress, silent
from gpal.service.estimating.condition_costs import ConditionCosts
from gpal.service.estimating.datasets import AnyMt, AnySegment
from gpal.service.estimating.stated_shares import StatedShares
from gpal.service.files.times import Time
from gpal.service.projects.bands import FUZZY, MT, NAMES, NO_MT, band_of
from gpal.store.schema import Segment

#: A band's share is measured on its last so many times.
MOST_TIMES = 500
#: The relative error that a total gains when the model has not seen the MT.
UNSEEN_MT_SPREAD = 0.1


class JobSample(NamedTuple):
    """Some of a job's segments, drawn at random, and their bands."""

    segments: Sequence[AnySegment]
    bands: Ints
    #: Unless they are the whole job: its number of segments, and its tokens in each band.
    job: tuple[int, Floats] | None = None


def mt_by(engine: str | None, segment: AnySegment) -> AnyMt:
    """Return a segment's MT by an engine or, if it has none such, its first."""
    mts: Sequence[Any] = segment.mts
    key = engine and condition_key(engine)
    own = (mt for mt in mts if key and condition_key(mt.engine or UNNAMED) == key)
    return next(own, mts[0] if mts else None)


def band_measured_by(time: Time) -> int | None:
    """Return the band whose share a time measures, if any.

    A post-edit of MT for which a near match was on offer measures that band. Otherwise a team that
    never takes up a match would keep the stated discount for ever.
    """
    if not time.is_plausible:
        return None
    if time.band != MT:
        return time.band
    offered = time.segment.best_match if isinstance(time.segment, Segment) else None
    return FUZZY if band_of(True, None, offered, False) == FUZZY else None


@dataclass(frozen=True)
class Forecaster:
    """A model of post-editing MT, and what leads from it to the other bands and conditions."""

    posterior: Posterior
    calibration: Calibration
    #: Gives the inputs of some segments, each with an MT or none.
    encode: Callable[[Sequence[Any], Sequence[Any]], Inputs]
    stated: StatedShares
    #: They include those that measure the bands' shares.
    times: Sequence[Time]
    conditions: ConditionCosts
    #: The conditions' shares of the MT band. With none, each segment is done with its own MT.
    mix: Mapping[str, float]
    #: The engine whose MT is predicted, where a segment has it.
    engine: str | None = None
    #: Segments on which the engines' predictions are compared.
    engine_sample: int = 500
    #: The tokens that a missing MT would have, for each token of its source.
    expansion: float = 1.0
    #: Segments with no MT will get one, and are not translated from scratch.
    expects_mt: bool = False
    #: The share of the job that is assigned to each person. A given team allows for it already.
    assigned: Mapping[str, float] = field(default_factory=dict)

    def forecast(
        self,
        sample: JobSample,
        team: TeamShares | None = None,
        documents: Sequence[Ints] = (),
        seed: int = 0,
        progress: Progress = silent,
    ) -> tuple[JobHours, Costs, list[str]]:
        """Return the job's hours, the cost of each of the sample's rows, and notes on the mix.

        With no `team`, those who gave the labels do it, and nobody's own part is worked out.
        """
        size, by_band = sample.job or (0, np.bincount(sample.bands, minlength=len(NAMES)))
        costs, notes = [self._cost(band, by_band[band] > 0) for band in range(len(NAMES))], []
        if self.mix:
            predicted = partial(self._predicted, sample)
            costs[MT], note = self.conditions.cost(self.mix, predicted, self.engine)
            notes.append(note)
        if self.expects_mt:
            variance = costs[MT].variance + (UNSEEN_MT_SPREAD * costs[MT].share) ** 2
            costs[NO_MT] = Cost(costs[MT].share, variance).expanded(self.expansion)

        def inputs(rows: Ints) -> Inputs:
            progress(0.3 + 0.6 * rows[0] / len(sample.segments), "Predicting each segment")
            return self._inputs(sample, rows, self.engine)

        hours = quote(
            self.posterior,
            inputs,
            len(sample.segments),
            team or with_assigned(shares_so_far(self.posterior), self.assigned),
            documents,
            job=(size, float(by_band @ [cost.share for cost in costs])) if size else None,
            calibration=self.calibration,
            costs=(sampled := Costs(sample.bands, costs)),
            by_person=team is not None,
            seed=seed,
        )
        return hours, sampled, notes

    def _cost(self, band: int, is_needed: bool) -> Cost:
        """Return a band's stated share, corrected by the team's times."""
        if band == MT:
            return Cost()
        stated = Cost.stated(self.stated.by_band[NAMES[band]])
        if band == NO_MT:
            stated = stated.expanded(self.expansion)
        times = [t for t in self.times if is_needed and band_measured_by(t) == band][-MOST_TIMES:]
        if not times:
            return stated
        inputs = edited_by(
            self.encode([time.segment for time in times], [time.mt for time in times]),
            [time.translator for time in times],
            np.array([time.order for time in times], dtype=float),
        )
        rates = self.posterior.predict(inputs)
        as_mt, _ = self.calibration.moments(rates, inputs[TOKENS])
        # With hardly any times of MT, these are all that is known of the team's pace.
        is_blank = len(self.posterior.sample()[0]) < FIRST_FIT
        unknown = np.expm1(self.calibration.elasticity**2 * rates.latent_variance.mean())
        return stated.given(np.array([time.seconds for time in times]), as_mt, is_blank * unknown)

    def _predicted(self, sample: JobSample, engine: str | None) -> float:
        """Return the time of some of the MT band, with the engine's MT where the job has it."""
        rows = np.flatnonzero(sample.bands == MT)
        rows = rows[capped_sample(len(rows), self.engine_sample, 0)]
        if not any(sample.segments[row].mts[1:] for row in rows.tolist()):
            return 1.0
        inputs = self._inputs(sample, rows, engine)
        seconds, _ = self.calibration.moments(self.posterior.predict(inputs), inputs[TOKENS])
        return float(seconds.sum())

    def _inputs(self, sample: JobSample, rows: Ints, engine: str | None) -> Inputs:
        segments = [sample.segments[row] for row in rows]
        return self.encode(segments, [mt_by(engine, segment) for segment in segments])
