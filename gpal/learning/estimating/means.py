"""A target's mean over a pool and over groups of it, from some ratings and a model of the rest.

Rated texts count as they were rated. The others count as the model predicts them, corrected by its
leave-one-out errors on the rated ones: the difference estimator of survey sampling, also known as
prediction-powered inference. So a weak model widens the interval, and does not bend the estimate.
The correction is a linear mixed model of those errors:

    error = level + the effect of each of the text's groups + the bias of picks + noise.

A class's share is the mean of a column that is one for that class and otherwise zero.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from gpal.gp.arrays import Floats, Ints

LEVEL = 0.9
# A grid for the standard deviation of an effect, over that of the labels. It has a half-Cauchy
# prior, with one scale for the differences between groups and one for the bias of picks.
_SPREADS = np.geomspace(0.001, 3, 60)
_GROUP_SPREAD, _PICK_SPREAD = 0.3, 0.008


@dataclass(frozen=True)
class Groups:
    """Ways to divide a pool, such as by document. Groups are numbered through them all."""

    pool_size: int
    #: For each group: its texts in the pool, and which way of dividing it belongs to.
    sizes: Ints
    divisions: Ints


@dataclass(frozen=True)
class RatedTexts:
    """Arrays of shape (texts, columns), in the target's units."""

    values: Floats
    #: The value, less the model's prediction of it from all the other texts. NaN if it made none.
    errors: Floats
    #: What the model adds for the text's rater.
    offsets: Floats
    #: Of shape (texts,): it was chosen on purpose, and not at random.
    picked: NDArray[np.bool_]
    #: Of shape (texts,): how much its error counts. Less than one if others' are like it.
    weights: Floats
    #: Of shape (texts, groups): one for each group that it is in.
    membership: sparse.csr_array


@dataclass(frozen=True)
class UnratedSample:
    """A uniform sample of the unrated texts, with the model's predictions for a typical rater."""

    predictions: Floats
    membership: sparse.csr_array


class Means(NamedTuple):
    """A row for the whole pool, and then one for each group."""

    texts: Ints
    rated: Ints
    #: Of shape (rows, columns).
    value: Floats
    low: Floats
    high: Floats


def pool_means(
    rated: RatedTexts, sample: UnratedSample, groups: Groups, ends: tuple[float, float]
) -> Means:
    """Return the means that rating every text would give, with 90% intervals within `ends`.

    It needs one rated text. Several columns are the classes of one target, and sum to one.
    """
    low, width = ends[0], ends[1] - ends[0]
    inside = _with_pool(rated.membership)
    sizes = np.append(groups.pool_size, groups.sizes)[:, None]
    counts = sizes[:, 0], inside.sum(axis=0).astype(np.intp)
    unrated = sizes - counts[1][:, None]
    known = inside.T @ rated.values
    if not unrated.any():
        return Means(*counts, *[(known / sizes).clip(*ends)] * 3)
    rows = np.flatnonzero(~np.isnan(rated.errors[:, 0]))
    modelled = RatedTexts(*(column[rows] for column in vars(rated).values()))
    mean, variance = _unrated_means(modelled, sample, groups, np.maximum(unrated, 1), width)
    shares = ((mean - low) / width).clip(0, 1)
    if shares.shape[1] > 1:
        shares /= shares.sum(axis=1, keepdims=True)
    bounds = _interval(shares, variance / width**2, len(rows))
    totals = (known + unrated * (low + width * each) for each in (shares, *bounds))
    return Means(*counts, *((total / sizes).clip(*ends) for total in totals))


def _with_pool(membership: sparse.csr_array) -> sparse.csr_array:
    """Return the membership with a first column for the whole pool."""
    return sparse.hstack([np.ones((membership.shape[0], 1)), membership], format="csr")


def _unrated_means(
    rated: RatedTexts, sample: UnratedSample, groups: Groups, unrated: Floats, width: float
) -> tuple[Floats, Floats]:
    """Return the mean of the unrated texts in the pool and in each group, and its variance."""
    inside = _with_pool(sample.membership)
    sampled = inside.sum(axis=0)[:, None]
    # The share of each group's unrated texts that is in each other group.
    mixtures = (inside.T @ inside).toarray() / np.maximum(sampled, 1)
    mixtures[:, 0] = mixtures[np.diag_indices_from(mixtures)] = 1
    seen = sample.predictions if len(sample.predictions) else rated.values - rated.errors
    sums = inside.T @ sample.predictions
    mean = np.where(sampled > 0, sums / np.maximum(sampled, 1), seen.mean(axis=0))
    variance = seen.var(axis=0) * (1 / np.maximum(sampled, 1) - 1 / unrated)
    # The rest is taken to be rated by the same people, in about the same shares.
    mean += rated.offsets.mean(axis=0)
    variance += rated.offsets.var(axis=0) / len(rated.values)

    # Random texts stand for the whole pool, of which the picks are a part.
    picks = np.where(rated.picked, 1, rated.picked.sum() / groups.pool_size)
    design = sparse.hstack([_with_pool(rated.membership), picks[:, None]], format="csr")
    for column, errors in enumerate(rated.errors.T):
        values = rated.values[:, column]
        spreads = _group_variances(values - rated.offsets[:, column], rated.membership, groups)
        spreads = np.append(spreads, _bias_variance(errors, rated.picked, rated.weights))
        reach = np.ptp(values) or width
        effects, covariance, noise = _fit(design, errors, rated.weights, spreads, reach)
        mean[:, column] += mixtures @ effects[:-1]
        variance[:, column] += ((mixtures @ covariance[:-1, :-1]) * mixtures).sum(axis=1)
        variance[:, column] += noise / unrated[:, 0]
    return mean, variance


def _group_variances(values: Floats, membership: sparse.csr_array, groups: Groups) -> Floats:
    """Return each group's prior variance, from how its division's groups differ.

    It is taken from the labels and not from the model's errors, which hide the differences that the
    model has learned, though they are no more certain for that.
    """
    counts = membership.sum(axis=0)
    scores = (values - values.mean()) / (values.std() or 1.0)
    means = membership.T @ scores / np.maximum(counts, 1)
    variances = np.empty(len(counts))
    for division in np.unique(groups.divisions):
        own = groups.divisions == division
        seen = own & (counts > 0)
        total = _SPREADS[:, None] ** 2 + 1 / counts[seen]
        log_weights = _log_prior(_GROUP_SPREAD)
        if seen.sum() > 1:  # the level that they share is integrated out
            terms = (np.log(total) + means[seen] ** 2 / total).sum(axis=1)
            log_weights -= (terms + np.log((1 / total).sum(axis=1))) / 2
        variances[own] = special.softmax(log_weights) @ _SPREADS**2
    return variances * float(values.var())


def _bias_variance(errors: Floats, picked: NDArray[np.bool_], weights: Floats) -> float:
    """Return the prior variance of the picks' bias: small, unless the random texts show one.

    It shrinks the difference between the two as a horseshoe prior does.
    """
    if picked.all() or not picked.any():
        gap, noise = 0.0, 1.0
    else:
        gap = (errors[picked].mean() - errors[~picked].mean()) / (errors.std() or 1.0)
        noise = 1 / weights[picked].sum() + 1 / weights[~picked].sum()
    total = _SPREADS**2 + noise
    chances = special.softmax(_log_prior(_PICK_SPREAD) - (np.log(total) + gap**2 / total) / 2)
    kept = chances @ (_SPREADS**2 / total)
    return float(errors.var() * noise * kept / (1 - kept))


def _log_prior(scale: float) -> Floats:
    """Return the half-Cauchy's log weight at each of `_SPREADS`, up to a constant."""
    return np.log(_SPREADS / (1 + (_SPREADS / scale) ** 2))


def _fit(
    design: sparse.csr_array, errors: Floats, weights: Floats, spreads: Floats, reach: float
) -> tuple[Floats, Floats, float]:
    """Return the mixed model's effects, their posterior covariance and the noise's variance.

    The level has a flat prior, and `spreads` are the other effects' prior variances. The noise
    counts one more error, of half the `reach`: a skewed sample has often missed its tail.
    """
    weighted, count = design.T * weights, len(errors)
    gram, pulls = (weighted @ design).toarray(), weighted @ errors
    noise = errors.var() + reach**2 / 4 / count
    for _ in range(2):
        precisions = np.append(0, noise / spreads.clip(1e-4 * noise))
        inverse = np.linalg.inv(gram + np.diag(precisions))
        effects = inverse @ pulls
        scatter = np.sum((errors - design @ effects) ** 2) + reach**2 / 4
        noise = scatter / (count + 1 - np.vdot(inverse, gram))
    return effects, noise * inverse, float(noise)


def _interval(shares: Floats, variance: Floats, count: int) -> tuple[Floats, Floats]:
    """Return Jeffreys intervals at the effective sample size (Korn and Graubard, 1998).

    They stay between zero and one, and lean away from the nearer end, as the errors do.
    """
    tail = (1 + LEVEL) / 2
    widening = (special.stdtrit(max(count - 1, 1), tail) / special.ndtri(tail)) ** 2
    level = (count * shares[0] + 0.5) / (count + 1)
    size = level * (1 - level) / (variance * widening)
    low, high = (
        special.betaincinv(size * shares + 0.5, size * (1 - shares) + 0.5, probability)
        for probability in (1 - tail, tail)
    )
    return np.minimum(low, shares), np.maximum(high, shares)
