"""NLPD, MAE and Pearson's r on the scale of the rates, with bootstrap bands."""

from collections.abc import Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp.arrays import Floats
from gpal.gp.predictive import Predictive

_LEVEL = 0.9  # of bootstrap intervals
_RESAMPLES = 400

FigureT = TypeVar("FigureT")


class Metrics(NamedTuple, Generic[FigureT]):
    nlpd: FigureT  # mean negative log density, the warp's Jacobian included
    mae: FigureT  # of the median
    r: FigureT  # of the median; undefined if either it or the rates are constant


class BootstrapBand(NamedTuple):
    """A metric at each point of a curve. None where it is undefined."""

    value: list[float | None]
    low: list[float | None]
    high: list[float | None]


def score(predictive: Predictive, rates: ArrayLike) -> Metrics[float | None]:
    """Return the metrics of one distribution for each rate. None where undefined."""
    return Metrics(*(each[0] for each in score_points(predictive, np.asarray(rates, dtype=float))))


def score_points(predictive: Predictive, rates: Floats) -> Metrics[list[float | None]]:
    """Return the metrics at each point of a curve, for a predictive of shape (points, rates)."""
    metrics = _weighted([predictive], rates, np.ones((1, len(rates))))
    return Metrics(*(plain(metric[:, 0]) for metric in metrics))


def compared(
    predictives: Sequence[Predictive],
    baseline: Predictive,
    rates: ArrayLike,
    groups: ArrayLike | None = None,
) -> tuple[Metrics[BootstrapBand], Metrics[BootstrapBand], Metrics[BootstrapBand]]:
    """Return the curves of a model, a baseline and the model's lead, with 90% bootstrap intervals.

    Each predictive has shape (points, rates), and their points are joined in order. Labels of one
    group are resampled together. The resamples depend only on the groups.

    A lead is positive where the model is better. Both are scored on the same resamples, so the
    luck of the sample cancels, and the lead's band is far narrower than either's own.
    """
    rates = np.asarray(rates, dtype=float)
    weights = _resamples(len(rates), groups)
    ours, theirs = _weighted(predictives, rates, weights), _weighted([baseline], rates, weights)
    lead = theirs.nlpd - ours.nlpd, theirs.mae - ours.mae, ours.r - theirs.r
    return Metrics(*map(_band, ours)), Metrics(*map(_band, theirs)), Metrics(*map(_band, lead))


def mean_band(scores: Floats, groups: ArrayLike | None = None) -> BootstrapBand:
    """Return the mean at each point of `scores`, of shape (points, labels), with its interval."""
    weights = _resamples(scores.shape[1], groups)
    return _band(scores @ (weights.T / weights.sum(axis=1)))


def verdict(lead: BootstrapBand) -> Literal["better", "worse", "level"]:
    """Return whether the band of a lead ends above, below or across zero."""
    low, high = lead.low[-1], lead.high[-1]
    if low is None or high is None or low <= 0 <= high:
        return "level"
    return "better" if low > 0 else "worse"


def _resamples(size: int, groups: ArrayLike | None) -> Floats:
    """Return how often each label counts: in the sample itself, then in each resample."""
    names, group = np.unique(
        np.arange(size) if groups is None else np.asarray(groups), return_inverse=True
    )
    weights = np.ones((1, size))
    if len(names) > 1:
        chances = np.full(len(names), 1 / len(names))
        draws = np.random.default_rng(0).multinomial(len(names), chances, size=_RESAMPLES)
        weights = np.vstack([weights, draws[:, group]])
    return weights


def _weighted(predictives: Sequence[Predictive], rates: Floats, weights: Floats) -> Metrics[Floats]:
    """Return metrics of shape (points, weightings), for weights of shape (weightings, rates)."""
    nothing = np.empty((0, len(rates)))
    medians = np.vstack([nothing, *(predictive.median() for predictive in predictives)])
    if len(rates) == 0:
        return Metrics(*np.full((3, len(medians), len(weights)), np.nan))
    densities = np.vstack([nothing, *(predictive.logpdf(rates) for predictive in predictives)])
    shares = (weights / weights.sum(axis=1, keepdims=True)).T

    x, y = medians - medians.mean(axis=1, keepdims=True), rates - rates.mean()
    covariance = (x * y) @ shares - (x @ shares) * (y @ shares)
    r = covariance / (_spread(medians, shares) * _spread(rates[None], shares))
    return Metrics(-densities @ shares, np.abs(medians - rates) @ shares, r.clip(-1.0, 1.0))


def _spread(values: Floats, shares: Floats) -> Floats:
    """Return each row's weighted standard deviations; NaN where there is only rounding error."""
    centred = values - values.mean(axis=1, keepdims=True)
    variance = centred**2 @ shares - (centred @ shares) ** 2
    return np.sqrt(np.where(variance > 1e-13 * (values**2 @ shares), variance, np.nan))


def _band(metric: Floats) -> BootstrapBand:
    low, high = np.full((2, len(metric)), np.nan)
    resampled = np.sort(metric[:, 1:], axis=1)  # NaN goes last
    defined = np.isfinite(resampled).sum(axis=1)
    points = np.flatnonzero(defined)
    outside = np.rint((1 - _LEVEL) / 2 * (defined[points] - 1)).astype(int)
    low[points] = resampled[points, outside]
    high[points] = resampled[points, defined[points] - 1 - outside]
    return BootstrapBand(plain(metric[:, 0]), plain(low), plain(high))


def plain(values: Floats) -> list[float | None]:
    """Return numbers fit for JSON: None where undefined."""
    return [float(value) if np.isfinite(value) else None for value in values]
