"""A whole quote: the total, and its parts by document, by person and by segment."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from gpal.gp.arrays import Ints
from gpal.gp.inputs import Inputs
from gpal.gp.posterior import Posterior
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.estimating.costs import Costs
from gpal.learning.estimating.estimate import Estimate
from gpal.learning.estimating.marginals import Marginals
from gpal.learning.estimating.shares import Schedule, TeamShares
from gpal.learning.estimating.total import Total
from gpal.learning.models.columns import TOKENS, TRANSLATOR
from gpal.learning.sampling import capped_sample

#: Returns the inputs of some of a job's rows, so that they are never all in memory.
InputsOf = Callable[[Ints], Inputs]

#: Segments whose covariances stand for those of a whole job.
JOINT_SEGMENTS = 300
_BLOCK_ROWS = 2048
_DOCUMENT_SEGMENTS = 6000  # whose covariances are taken, over all documents
_LEAST_OF_A_DOCUMENT = 20


@dataclass(frozen=True, eq=False)
class JobHours:
    total: Total
    estimate: Estimate
    documents: list[Total]
    alone: dict[str, Estimate]  # if one person did it all
    segments: Marginals  # for the team


def predict(posterior: Posterior, inputs_of: InputsOf, size: int, shares: TeamShares) -> Marginals:
    """Return each row's marginals, for the person whom it names or else one drawn by the shares."""
    schedule = Schedule.after(posterior, shares, size)
    each, _ = _marginals(posterior, Calibration.of(posterior), inputs_of, size, schedule, [])
    return each.mixed(shares)


def quote(
    posterior: Posterior,
    inputs_of: InputsOf,
    size: int,
    shares: TeamShares,
    documents: Sequence[Ints] = (),
    *,
    job: tuple[int, float] | None = None,
    calibration: Calibration | None = None,
    costs: Costs | None = None,
    by_person: bool = True,
    seed: int = 0,
) -> JobHours:
    """Quote `size` rows, which are done in order. `documents` gives the rows of each.

    If they are a random sample, `job` gives the segments of the whole, and the sum of their tokens
    times their shares. `costs` gives the rows' shares, which are otherwise all 1. Unless it is
    `by_person`, one person is drawn for each row, so that a large team takes no longer to quote.
    """
    job_size, job_tokens = job or (size, None)
    schedule = Schedule.after(posterior, shares, job_size)
    calibrated = calibration or Calibration.of(posterior)
    cap = _DOCUMENT_SEGMENTS // max(len(documents), 1)
    cap = min(max(cap, _LEAST_OF_A_DOCUMENT), JOINT_SEGMENTS)
    samples = [rows[capped_sample(len(rows), cap, seed)] for rows in documents]
    overall = capped_sample(size, JOINT_SEGMENTS, seed)
    keep = np.unique(np.concatenate([overall, *samples]))
    each, kept = _marginals(posterior, calibrated, inputs_of, size, schedule, keep, by_person)
    banded = costs or Costs.none(size)
    each = each.scaled(scale := banded.shares)
    mixed = each.mixed(shares) if by_person else each

    def covariances(by: Schedule, groups: Sequence[Ints]) -> Iterator[float]:
        """Yield the pair covariance within each group. Small ones share a call of the kernel."""
        step = JOINT_SEGMENTS // max(map(len, groups), default=1)
        for start in range(0, len(groups), step):
            rows = np.concatenate(batch := groups[start : start + step])
            dealt = by.deal(kept.take(np.searchsorted(keep, rows)), rows / size)
            predictive, covariance = posterior.predict_jointly(dealt)
            mean, _ = calibrated.moments(predictive, scale[rows] * dealt[TOKENS])
            for own in np.split(np.arange(len(rows)), np.cumsum(list(map(len, batch)))[:-1]):
                yield calibrated.pair_covariance(mean[own], covariance[np.ix_(own, own)])

    def estimate(
        of: Marginals, person: int, rows: Ints, pairs: float, job_tokens: float | None = None
    ) -> Estimate:
        mean, own = of.mean[person, rows], banded.take(rows)
        exposed = own.exposure(mean) ** 2
        level = exposed * calibrated.level_variance + own.relative_variance(mean)
        variance, tokens = of.variance[person, rows], of.tokens[0, rows]
        return Estimate.of(mean, variance, tokens, exposed * pairs, level, job_tokens)

    def of_job(of: Marginals, person: int, by: Schedule) -> Estimate:
        return estimate(of, person, np.arange(size), next(covariances(by, [overall])), job_tokens)

    whole = of_job(mixed, 0, schedule)
    alone = dict.fromkeys(shares if by_person else (), whole)
    for person, name in enumerate(shares if len(alone) > 1 else ()):
        own = replace(schedule, shares={name: 1.0}, size=round(shares[name] * job_size))
        alone[name] = of_job(each, person, own)
    parts = [whole]
    if len(documents) != 1:
        within = zip(documents, covariances(schedule, samples), strict=True)
        parts = [estimate(mixed, 0, rows, pairs) for rows, pairs in within]
    return JobHours(whole.total(), whole, [part.total() for part in parts], alone, mixed)


def _marginals(
    posterior: Posterior,
    calibration: Calibration,
    inputs_of: InputsOf,
    size: int,
    schedule: Schedule,
    keep: Sequence[int] | Ints,
    by_person: bool = True,
) -> tuple[Marginals, Inputs]:
    """Return every row's marginals for each person, and the inputs of the rows to `keep`.

    A block is predicted in a second thread, mostly without the GIL, while the next gets its inputs.
    """
    parts: list[Future[Marginals]] = []
    kept = []
    with ThreadPoolExecutor(1) as thread:
        for rows in np.split(np.arange(size), range(_BLOCK_ROWS, size, _BLOCK_ROWS)):
            inputs = inputs_of(rows)
            named = inputs[TRANSLATOR].tolist()
            casts = [
                schedule.assign(inputs, [name or person for name in named], rows / size)
                for person in schedule.shares
                if by_person
            ] or [schedule.deal(inputs, rows / size)]
            kept.append(inputs.take(np.isin(rows, keep)))
            if parts:
                parts[-1].result()  # so that blocks never pile up in memory
            parts.append(thread.submit(Marginals.of, posterior, calibration, casts))
    return Marginals.concatenate([part.result() for part in parts]), Inputs.concatenate(kept)
