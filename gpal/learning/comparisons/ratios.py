"""Each condition's time over a baseline's: in all, within groups, and what more work would add."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from gpal.gp.arrays import Floats, Ints
from gpal.learning.comparisons.confounding import MIN_LABELS, Obstacle, obstacle
from gpal.learning.comparisons.design import design_of
from gpal.learning.comparisons.regression import (
    UPPER_QUANTILE,
    Block,
    Design,
    Fit,
    LogRatio,
    fit_geometric,
    fit_totals,
    indicators,
)
from gpal.learning.comparisons.times import ComparedTimes

#: A difference in hours that is smaller than this share does not matter.
NEGLIGIBLE = 0.05
#: The chance that the hours which `growth_to_settle` asks for are enough.
POWER = 0.8

_LEAST_CLUSTERS = 2.5
_GROUP_SPREAD = 0.25  # of a group's log time under one condition, about what all groups share


@dataclass(frozen=True, eq=False)
class Ratios:
    """Conditions against the `baseline`. Each regression is fitted when it is first needed."""

    times: ComparedTimes
    baseline: str
    #: A row for each sentence: the source's features, and a model's predicted log time.
    features: Floats
    score: Floats | None = None

    def obstacle(self, condition: str) -> Obstacle | None:
        """Return why the condition has no ratio, or None if it has one."""
        if found := obstacle(self.times, *self._codes(condition)):
            return found
        behind = self._totals.clusters_behind(self._contrast(condition, self._design))
        return "labels" if behind < _LEAST_CLUSTERS else None

    def total(self, condition: str) -> LogRatio:
        """Return the ratio of total hours, had the same people done the same sentences."""
        return self._totals.estimate(self._contrast(condition, self._design))

    def geometric(self, condition: str) -> LogRatio:
        """Return the ratio of geometric means, in which a short time counts as much as a long."""
        return self._geometric.estimate(self._contrast(condition, self._design))

    def within(self, groups: Ints) -> dict[tuple[str, int], LogRatio]:
        """Return the ratio of total hours by condition and group, where both have enough labels.

        The groups are partly pooled, so one with few labels is drawn towards the others.
        """
        names, size = self.times.condition.names, groups.max() + 1
        cells = self.times.condition.codes * size + groups
        enough = np.bincount(cells, minlength=len(names) * size).reshape(-1, size) >= MIN_LABELS
        own = Block(indicators(cells, enough.size), _GROUP_SPREAD)
        design = replace(self._design, blocks=[*self._design.blocks, own])
        design = replace(design, stretches=design.texts)  # one person is too few clusters
        fit = fit_totals(design, self.times.seconds, np.log(self._totals.weights))
        base, found = names.index(self.baseline), {}
        for code, group in np.argwhere(enough & enough[base]).tolist():
            if code != base:
                contrast = self._contrast(names[code], design)
                contrast[-enough.size :][[code * size + group, base * size + group]] = 1, -1
                found[names[code], group] = fit.estimate(contrast)
        return found

    @property
    def effects(self) -> Floats:
        """The log factor that its condition and its person put on each label's time."""
        width = len(self.times.condition.names) + len(self.times.person.names)
        return np.asarray(self._design.matrix[:, :width] @ self._totals.coefficients[:width])

    @cached_property
    def _design(self) -> Design:
        return design_of(self.times, self.features, self.score)

    @cached_property
    def _totals(self) -> Fit:
        return fit_totals(self._design, self.times.seconds)

    @cached_property
    def _geometric(self) -> Fit:
        return fit_geometric(self._design, self.times.seconds)

    def _codes(self, condition: str) -> tuple[int, int]:
        names = self.times.condition.names
        return names.index(condition), names.index(self.baseline)

    def _contrast(self, condition: str, design: Design) -> Floats:
        contrast = np.zeros(design.matrix.shape[1])
        contrast[list(self._codes(condition))] = 1, -1
        return contrast


def is_negligible(ratio: LogRatio) -> bool:
    """Return whether the whole interval is within `NEGLIGIBLE` of no difference."""
    return bool(abs(ratio.value) + ratio.margin <= np.log1p(NEGLIGIBLE))


def growth_to_settle(ratio: LogRatio) -> float | None:
    """Return how much more work would settle an open question, as a multiple of that so far.

    A question is settled once the interval leaves out 1 or is negligible. More work like that so
    far does this with the chance `POWER`, if the true ratio is the estimate. None if it is settled.
    """
    size = abs(ratio.value)
    if size > ratio.margin or is_negligible(ratio):
        return None
    distance = max(size, np.log1p(NEGLIGIBLE) - size)
    now = ratio.margin + special.ndtri(POWER) * ratio.error
    limit = (special.ndtri(UPPER_QUANTILE) + special.ndtri(POWER)) * ratio.error
    # The t quantile nears the normal's as the labels grow, about as their inverse.
    growth = (limit / distance) ** 2
    return float(((limit + (now - limit) / max(growth, 1.0)) / distance) ** 2 - 1)
