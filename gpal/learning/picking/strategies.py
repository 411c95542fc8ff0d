"""How each strategy scores the pool, given the labelled and the pending sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import roots_hermitenorm

from gpal.gp.arrays import Floats
from gpal.gp.incremental import IncrementalPosterior
from gpal.learning.models.columns import TOKENS
from gpal.learning.picking.names import (
    MARGIN,
    PER_SECOND,
    RANDOM,
    TOTAL,
    UNCERTAINTY,
    VARIANCE_REDUCTION,
)
from gpal.targets import Target

REFERENCE_SIZE = 500
# Of the typical rate. A model whose warp allows negative rates must not find a sentence free.
_LEAST_SHARE = 0.01
# Five nodes give a mean rate to about one per cent, at a quarter of the exact one's cost.
_NODES, _WEIGHTS = roots_hermitenorm(5)
_WEIGHTS /= _WEIGHTS.sum()
_TABLE_SIZE = 256
# A gap of one standard deviation between the two best classes divides a score by e to this power.
_MARGIN_DECAY = 2.0


@dataclass(frozen=True)
class Strategy:
    score: Callable[[IncrementalPosterior], Floats]
    reference_size: int = 0  # pool rows whose covariances with all the others it reads
    defers_copies: bool = True  # of pending sentences
    defers_trivial: bool = True
    draws: bool = False  # at random in proportion to the scores, where others take the highest


def _variance_reduction(state: IncrementalPosterior, *, centred: bool = False) -> Floats:
    """Return the mean fall in the reference rows' latent variance from each label (Cohn, 1996).

    A row's own fall is left out, or rows would win merely for being in the reference sample.
    If `centred`, it is the variance of their differences from their mean.
    """
    variance, reference = state.variance(), state.reference
    is_reference = np.zeros(len(variance), dtype=bool)
    is_reference[reference] = True
    own, others = variance * is_reference, np.maximum(len(reference) - is_reference, 1)
    squares = state.covariance_squares() - own**2
    if centred:
        squares -= (state.covariance_sums() - own) ** 2 / others
    falls: Floats = np.maximum(squares, 0.0) / (variance + state.noise) / others
    return falls


def closeness(state: IncrementalPosterior, classes: Sequence[slice]) -> Floats:
    """Return how close each row's two best classes are, from 0 to 1: a mean over the targets.

    `classes` are each target's columns. The gap is in latent standard deviations.
    """
    found = state.predictive()
    spread = np.sqrt(found.latent_variance + np.finfo(float).eps)
    gaps = [np.diff(np.sort(found.latent_mean[span], axis=0)[-2:], axis=0)[0] for span in classes]
    near: Floats = np.exp(-_MARGIN_DECAY * np.array(gaps) / spread).mean(axis=0)
    return near


def _per_second(state: IncrementalPosterior) -> Floats:
    return _variance_reduction(state) / _expected_seconds(state, _rates_at_nodes(state))


def _total(state: IncrementalPosterior) -> Floats:
    """Return the standard deviation of each row's seconds over the square root of their mean.

    Drawing in proportion to it gives a total the least variance for its cost (Neyman allocation).
    """
    rates = _rates_at_nodes(state)
    error = state.pool[TOKENS] * np.sqrt(_WEIGHTS @ (rates - _WEIGHTS @ rates) ** 2)
    scores: Floats = error / np.sqrt(_expected_seconds(state, rates))
    return scores


def _expected_seconds(state: IncrementalPosterior, rates_at_nodes: Floats) -> Floats:
    rates = _WEIGHTS @ rates_at_nodes
    least = _LEAST_SHARE * (np.median(np.abs(rates)) or 1.0)
    seconds: Floats = state.pool[TOKENS] * np.maximum(rates, least)
    return seconds


def _rates_at_nodes(state: IncrementalPosterior) -> Floats:
    """Return each row's rate at the quadrature's nodes, of shape (nodes, pool).

    They are interpolated in an even table, since inverting a tanh warp takes Newton's method.
    """
    rates = state.predictive()
    warped = rates.latent_mean + np.outer(_NODES, np.sqrt(rates.latent_variance + rates.noise))
    knots, step = np.linspace(warped.min(), warped.max(), _TABLE_SIZE, retstep=True)
    table, places = rates.warp.inverse(knots), (warped - knots[0]) / step
    below = places.astype(np.intp)
    found: Floats = table[below] + (places - below) * np.diff(table, append=table[-1])[below]
    return found


SCORING = {
    UNCERTAINTY: Strategy(IncrementalPosterior.variance),
    VARIANCE_REDUCTION: Strategy(_variance_reduction, REFERENCE_SIZE),
    MARGIN: Strategy(_variance_reduction, REFERENCE_SIZE),  # times the classes' `closeness`
    PER_SECOND: Strategy(_per_second, REFERENCE_SIZE),
    # A row that could not be drawn would be missing from the total.
    TOTAL: Strategy(_total, defers_copies=False, defers_trivial=False, draws=True),
    "observed-variance": Strategy(lambda state: state.predictive().variance()),
    # Every row ties, so the learner's seeded tie-break decides.
    RANDOM: Strategy(lambda state: np.zeros(len(state.pool)), defers_trivial=False),
    "document-order": Strategy(
        lambda state: -np.arange(len(state.pool), dtype=float),
        defers_copies=False,
        defers_trivial=False,
    ),
}
# Any rating teaches a scale's level, so picks go to how texts differ. Texts share few n-grams, and
# so need more reference rows than features do.
_FOR_SCALES = Strategy(partial(_variance_reduction, centred=True), 2 * REFERENCE_SIZE)


def scoring(name: str, targets: Sequence[Target]) -> Strategy:
    """Return the strategy of this name for these targets. Times have none."""
    are_scales = bool(targets) and not any(target.classes for target in targets)
    return _FOR_SCALES if name == VARIANCE_REDUCTION and are_scales else SCORING[name]
