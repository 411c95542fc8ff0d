"""Whether the way the work was handed out lets two conditions be compared at all."""

from typing import Literal

import numpy as np
from scipy.sparse.csgraph import connected_components

from gpal.gp.arrays import Ints
from gpal.learning.comparisons.design import sentences_in_documents
from gpal.learning.comparisons.regression import indicators
from gpal.learning.comparisons.times import ComparedTimes

#: What a condition cannot be told apart from. "labels" means that there are too few to tell.
Obstacle = Literal["people", "documents", "order", "labels"]

#: Of each condition.
MIN_LABELS = 3


def obstacle(times: ComparedTimes, condition: int, baseline: int) -> Obstacle | None:
    """Return why the two conditions cannot be compared, or None if they can."""
    conditions = times.condition.codes
    if times.condition.counts[[condition, baseline]].min() < MIN_LABELS:
        return "labels"
    if not _are_linked(conditions, times.person.codes, condition, baseline):
        return "people"
    # Where most documents are single segments, they are the sentences, and no more than that.
    grouped = (sentences_in_documents(times)[times.home] > 1).mean() > 0.5
    if grouped and not _are_linked(conditions, times.home, condition, baseline):
        return "documents"
    if _is_before(times, condition, baseline) or _is_before(times, baseline, condition):
        return "order"
    return None


def _are_linked(conditions: Ints, groups: Ints, first: int, second: int) -> bool:
    """Return whether some group holds both conditions, or a chain of groups leads between them."""
    held = indicators(groups).T @ indicators(conditions)
    _, component = connected_components(held.T @ held, directed=False)
    return bool(component[first] == component[second])


def _is_before(times: ComparedTimes, first: int, second: int) -> bool:
    """Return whether everyone who did both finished the first before they began the second."""
    people, conditions = times.person.codes, times.condition.codes
    size = len(times.person.names)
    last, earliest = np.full(size, -np.inf), np.full(size, np.inf)
    with np.errstate(invalid="ignore"):  # an unknown order spreads, and is then before nothing
        np.maximum.at(last, people[conditions == first], times.order[conditions == first])
        np.minimum.at(earliest, people[conditions == second], times.order[conditions == second])
    did_both = ~(np.isinf(last) | np.isinf(earliest))
    fewest = min((did_both[people] & (conditions == each)).sum() for each in (first, second))
    return bool(fewest >= MIN_LABELS and (last < earliest)[did_both].all())
