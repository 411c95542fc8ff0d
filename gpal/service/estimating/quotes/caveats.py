"""What a quote says about itself: what it rests on, and why it is not the flat rate's."""

from collections.abc import Iterator

import numpy as np

from gpal.learning.estimating.costs import Costs
from gpal.learning.estimating.shares import TeamShares
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.translators import people_of
from gpal.names import name_key
from gpal.service.estimating.datasets import Dataset
from gpal.service.projects.bands import EXACT, FUZZY, MT, NO_MT, REPEATS
from gpal.service.wording import count

_FAR = 1.25  # times the flat rate's total, either way
_BANDS = {
    REPEATS: "A repeat",
    EXACT: "A 100% match",
    FUZZY: "A fuzzy match",
    NO_MT: "Translating from scratch",
}


def rests_on(model: FittedModel, dataset: Dataset, others: int = 0) -> str:
    """Return the grounds in words. `others` counts the times that measured the bands' shares."""
    choice, labels = model.choice, len(dataset.pool)
    times = "synthetic time" if dataset.synthetic else "timed segment"
    grounds = [count(labels, times)] * bool(labels)
    if others and not labels:
        grounds.append(f"{count(others, times)} (repeats, matches or translations from scratch)")
    if choice.words_per_hour:
        grounds.append(f"a usual pace of {choice.words_per_hour:,g} words an hour")
    if prior := choice.prior_in_force:
        kind = "synthetic times" if prior.synthetic else "times"
        grounds.append(f"a prior from {prior.name} ({prior.labels:,} {kind})")
    text = f"It rests on {' and '.join(grounds)}, and counts editing time only."
    if labels or others:
        return text
    if choice.words_per_hour or choice.prior:
        return f"{text} Nobody has been timed on this job."
    return (
        f"{text} Teams differ widely, and yours has not been timed: give its usual words an hour, "
        "or time some sentences, to narrow the interval."
    )


def band_shares(costs: Costs, *, expects_mt: bool) -> Iterator[str]:
    """Yield what the job's other bands are taken to cost, and whether that was measured."""
    if lacking := int((costs.bands == NO_MT).sum()):
        way = "translation from scratch"
        if expects_mt:
            way = "post-editing of an MT of the usual quality"
        yield f"The text with no MT ({count(lacking, 'segment')}) is quoted as {way}."
    for band in sorted({*costs.bands.tolist()} - {MT, NO_MT if expects_mt else MT}):
        cost, name = costs.by_band[band], _BANDS[band]
        length = f"{cost.against_mt:.0%} of the time of post-editing new text"
        if cost.times:
            yield f"{name} takes {length}, going by {count(cost.times, 'timed segment')}."
        else:
            yield f"{name} is assumed to take {length}."


def notes(
    model: FittedModel, dataset: Dataset, shares: TeamShares, over_flat: float | None
) -> Iterator[str]:
    """Yield the other remarks. `over_flat` is the quote over the flat rate's total."""
    labels, gp = dataset.pool.sentences, model.gp
    if left_out := dataset.left_out:
        yield (
            f"Flagged and excluded times are left out: {len(left_out):,}, "
            f"of {sum(left_out) / 3600:,.2f} hours in all."
        )
    ordered = gp.trend is not None and labels.order is not None and np.isfinite(labels.order).any()
    if ordered:
        yield "It allows for people speeding up as they go, and for drift in their pace."
    new = [name for name in shares if name and name not in (labels.translator or ())]
    past = set(map(name_key, gp.trend.offsets if gp.trend else ()))
    carried = [name for name in new if name_key(name) in past]
    if carried:
        yield f"These start from their pace in past projects: {', '.join(carried)}."
    if people_of(gp) and (new := [name for name in new if name not in carried]):
        yield f"Not timed on MT yet, so these are quoted as newcomers: {', '.join(new)}."
    if over_flat and not 1 / _FAR < over_flat < _FAR:
        causes = {
            "few segments are timed, so the prior still counts": len(labels) < 30
            and model.featuriser.prior,
            "first sentences are slower than later ones": ordered and over_flat < 1,
            "the timed segments were not picked at random": labels.weights is not None
            and np.ptp(labels.weights) > 0,
            "the people differ in pace": people_of(gp),
            "a few long times weigh on the average": dataset.pool.seconds.max()
            > 0.2 * dataset.pool.seconds.sum(),
        }
        reasons = [cause for cause, applies in causes.items() if applies]
        reasons = reasons or ["the job's sentences are of another kind than the timed ones"]
        side = "above" if over_flat > 1 else "below"
        gap = f"{abs(over_flat - 1):.0%} {side}"
        yield f"It is {gap} the hours at the average pace so far: {'; '.join(reasons)}."
