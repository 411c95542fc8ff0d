"""Ratings as a matrix of labels, the multi-task GP that learns them, and its predictions.

A scale is one column of the matrix. A target of classes has a column for each class, which is 1
for that class and −1 for the others: one against the rest, by least squares.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Kernel
from gpal.gp.multitask import BlockDiagonal, LowRank, MultiTaskGP
from gpal.gp.parameters import Parameter
from gpal.gp.posterior import prefix_mask
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Identity, Rescaled, Warp
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.components import named_warp, standardised
from gpal.learning.sampling import capped_sample
from gpal.targets import Target

USUAL_RANK = 3
#: An end of the labels' range is the scale's limit if so large a share of them sit exactly there.
_AT_A_LIMIT = 0.05
_LEAST_OWN_SHARE = 0.05  # of a target's variance, at the start
# Of the priors on variances. Unchecked, a few repeated rows would take the noise down to zero.
_REACH = 3
_USUAL_SPREAD = 0.1  # of a recipe's kernel, across texts
_QUANTILES = (np.arange(200) + 0.5) / 200


@dataclass(frozen=True)
class InferredTarget(Target):
    """A target that nobody declared, read from a column of labels. A scale's ends are unknown."""

    def __post_init__(self) -> None:
        """A table's names and classes are taken as they are."""


@dataclass(frozen=True, eq=False)
class Limited(Predictive):
    """Point predictions and quantiles stay within a scale's ends. The density is left as it is."""

    limits: tuple[float, float]

    def median(self) -> Floats:
        return super().median().clip(*self.limits)

    def quantile(self, probability: ArrayLike) -> Floats:
        return super().quantile(probability).clip(*self.limits)

    def mean(self) -> Floats:
        if np.isinf(self.limits).all():
            return super().mean()
        mean: Floats = sum(map(self.quantile, _QUANTILES), np.zeros(())) / len(_QUANTILES)
        return mean


@dataclass(frozen=True, eq=False)
class ClassPredictive:
    """The prediction of a target of classes."""

    scores: Floats  # (..., classes, inputs): the expected labels, of which −1 means no and 1 yes

    @property
    def best(self) -> Ints:
        """The position of each input's likeliest class."""
        return np.asarray(self.scores.argmax(axis=-2))

    @property
    def probabilities(self) -> Floats:
        shares = (self.scores + 1).clip(1e-3)
        found: Floats = shares / shares.sum(axis=-2, keepdims=True)
        return found

    def accuracy(self, labels: Floats) -> Floats:
        """Return the share of right classes, given the target's columns of the true labels."""
        return np.asarray((self.best == labels.argmax(axis=1)).mean(axis=-1))


TargetPredictive: TypeAlias = Predictive | ClassPredictive


def column_spans(targets: Sequence[Target]) -> list[slice]:
    """Return each target's columns of the label matrix."""
    widths = (len(target.classes) or 1 for target in targets)
    return [slice(*ends) for ends in pairwise(accumulate(widths, initial=0))]


def class_columns(targets: Sequence[Target]) -> list[bool]:
    """Return whether each column of the label matrix is a class's."""
    return [bool(target.classes) for target in targets for _ in target.classes or [0]]


def scale_columns(targets: Sequence[Target]) -> dict[str, int]:
    """Return the column of each target that is a scale, by its name."""
    spans = zip(targets, column_spans(targets), strict=True)
    return {target.name: span.start for target, span in spans if not target.classes}


def label_matrix(
    targets: Sequence[Target], ratings: Iterable[Mapping[str, float | str | None]]
) -> Floats:
    """Return a row for each rating, with NaN in the columns of a target that it lacks."""
    rows, spans = list(ratings), column_spans(targets)
    matrix = np.full((len(rows), spans[-1].stop), np.nan)
    for target, span in zip(targets, spans, strict=True):
        for row, rating in zip(matrix, rows, strict=True):
            if (value := rating.get(target.name)) is not None:
                row[span] = [1 if value == name else -1 for name in target.classes] or value
    return matrix


def check_choice(choice: ModelChoice, targets: Sequence[Target]) -> None:
    """Refuse a warp or a rank that these targets cannot have."""
    scales = [target for target in targets if not target.classes]
    if not scales and (choice.warp not in (None, "none") or choice.rank):
        raise InputError("A target of class names has no warp or rank to choose.")
    for scale in scales:
        _warp(choice.warp or "none", scale, np.empty(0))


def starting_gp(
    choice: ModelChoice, kernel: Kernel, targets: Sequence[Target], inputs: Inputs, labels: Floats
) -> MultiTaskGP:
    """Return the model before a fit, with each standardised scale half signal and half noise.

    Scales may be correlated. The classes of a target are independent, and share their variances.
    """
    scales, signal = scale_columns(targets), 0.5 / _spread(kernel, inputs)
    check_choice(choice, targets)
    warps: list[Warp] = []
    members, blocks = [], []
    for target, span in zip(targets, column_spans(targets), strict=True):
        if count := len(target.classes):
            warps += [Identity()] * count
            members.append(tuple(range(span.start, span.stop)))
            blocks.append((_alike(count, signal), _alike(count, 0.2)))
        else:
            warps.append(_warp(choice.warp or "none", target, labels[:, span.start]))
    if scales:
        rank = min(len(scales) - 1, USUAL_RANK if choice.rank is None else choice.rank)
        observed = _correlations(labels[:, list(scales.values())])
        members.append(tuple(scales.values()))
        blocks.append((_correlated(observed, rank, signal), _correlated(observed, rank, 0.5)))
    between, noise = (BlockDiagonal(each, tuple(members)) for each in zip(*blocks, strict=True))
    means = Parameter.real(np.zeros(len(warps)), fixed=True)
    return MultiTaskGP(kernel, between, noise, tuple(warps), means)


def by_target(
    targets: Sequence[Target], warps: Sequence[Warp], raw: Predictive, labels: Floats
) -> list[TargetPredictive]:
    """Return each target's share of a multi-task prediction. `labels` show an unknown limit."""
    found: list[TargetPredictive] = []
    for target, span in zip(targets, column_spans(targets), strict=True):
        if target.classes:
            found.append(ClassPredictive(raw.latent_mean[..., span, :]))
            continue
        column = span.start
        parts = (x[..., column, :] for x in (raw.latent_mean, raw.latent_variance, raw.noise))
        mean, variance, noise = parts
        limits = _limits(target, labels[:, column])
        found.append(Limited(mean, variance, noise, warps[column], limits))
    return found


def unit_warps(targets: Sequence[Target], warps: Sequence[Warp]) -> list[Warp]:
    """Return the warps with each class's changed to take a share from 0 to 1."""
    are_classes, share = class_columns(targets), Rescaled(Identity(), 0.5, 0.5)
    return [share if is_class else warp for is_class, warp in zip(are_classes, warps, strict=True)]


def constant_prefixes(
    targets: Sequence[Target], labels: Floats, test_size: int, sizes: Sequence[int] | Ints
) -> list[TargetPredictive]:
    """Return each scale's Gaussian of the first k labels, or the commonest class, for each k."""
    known, included = ~np.isnan(labels), prefix_mask(sizes, len(labels))
    warps = [
        Identity() if target.classes else _warp("none", target, labels[:1, span.start])
        for target, span in zip(targets, column_spans(targets), strict=True)
        for _ in target.classes or [0]
    ]
    values = np.column_stack(
        [warp.forward(own) for warp, own in zip(warps, np.nan_to_num(labels).T, strict=True)]
    )
    values, counts = values * known, included @ known
    means = included @ values / counts.clip(1)
    variances = (included @ values**2 - counts * means**2) / (counts - 1).clip(1)
    variances = np.where(variances > 1e-12, variances * (1 + 1 / counts.clip(1)), 1.0)
    means, variances = (np.repeat(x[..., None], test_size, axis=-1) for x in (means, variances))
    raw = Predictive(means, np.zeros_like(means), variances, Identity())
    return by_target(targets, warps, raw, labels[:0])


def _warp(name: str, target: Target, column: Floats) -> Warp:
    """Return the warp that standardises the labels. Until two differ, the scale's ends do."""
    labels = column[~np.isnan(column)]
    is_declared = not isinstance(target, InferredTarget)
    least = target.low if is_declared else labels.min(initial=np.inf)
    if "log" in name and least <= 0:
        raise InputError(f"A log warp needs positive targets; “{target.name}” has {least:g}.")
    if is_declared and len(np.unique(labels)) < 2:
        centre = labels[0] if len(labels) else (target.low + target.high) / 2
        reach = min((target.high - target.low) / 4, centre / 2 if "log" in name else np.inf)
        labels = np.array([centre - reach, centre + reach])
    return standardised(named_warp(name, priors=True), labels if len(labels) else np.ones(1))


def _spread(kernel: Kernel, inputs: Inputs) -> float:
    """Return the prior variance across a sample of texts. A constant term adds nothing to it."""
    if len(inputs) < 2:
        return _USUAL_SPREAD
    sample = inputs.take(capped_sample(len(inputs), 100, seed=0))
    matrix = kernel(sample, sample)
    return max(float(matrix.diagonal().mean() - matrix.mean()), 0.01)


def _alike(count: int, variance: float) -> LowRank:
    return LowRank(
        Parameter.real(np.zeros((count, 0))), Parameter.log_normal(variance, reach=_REACH)
    )


def _correlations(labels: Floats) -> Floats:
    """Return the columns' correlations, each over the rows that have both. Unknown ones are 0."""
    known, values = (~np.isnan(labels)).astype(float), np.nan_to_num(labels)
    centred = known * (values - values.sum(axis=0) / known.sum(axis=0).clip(1))
    squares = (centred**2).T @ known
    spreads = np.sqrt(squares * squares.T)
    found: Floats = centred.T @ centred / np.where(spreads > 0, spreads, np.inf)
    return found


def _correlated(correlations: Floats, rank: int, variance: float) -> LowRank:
    """Return a covariance based on the labels' principal components (Tipping and Bishop, 1999)."""
    directions, sizes, _ = np.linalg.svd(correlations)
    loadings = directions[:, :rank] * np.sqrt((sizes[:rank] - sizes[rank:].mean()).clip(0))
    own = (1 - (loadings**2).sum(axis=1)).clip(_LEAST_OWN_SHARE)
    return LowRank(
        Parameter.normal(np.sqrt(variance) * loadings, np.sqrt(variance) / 2),
        Parameter.log_normal(variance * own, reach=_REACH),
    )


def _limits(target: Target, labels: Floats) -> tuple[float, float]:
    if not isinstance(target, InferredTarget):
        return target.low, target.high
    labels = labels[~np.isnan(labels)]
    enough = max(_AT_A_LIMIT * len(labels), 3)
    ends = labels.min(initial=np.inf), labels.max(initial=-np.inf)
    low, high = (
        float(end) if (labels == end).sum() >= enough else beyond
        for end, beyond in zip(ends, (-np.inf, np.inf), strict=True)
    )
    return low, high
