"""A rating project's averages, as the trainer stores them and the manager reads them."""

from pydantic import BaseModel

#: The columns that divide a pool into groups.
DIVISIONS = ("condition", "document")
#: Of each division, those with the most ratings get an average.
MAX_GROUPS = 100


class Average(BaseModel, frozen=True):
    """A scale's mean or a class's share, were every text rated, with its 90% interval."""

    value: float
    low: float
    high: float


class GroupAverages(BaseModel, frozen=True):
    """One target, in the whole pool or in a group of its texts."""

    texts: int
    rated: int
    #: One for a scale, or one for each class.
    averages: list[Average]


class TargetAverages(GroupAverages, frozen=True):
    #: By division, and then by group. A division with fewer than two groups is left out.
    by: dict[str, dict[str, GroupAverages]]


class PoolAverages(BaseModel, frozen=True):
    #: A target is missing until a text has been rated on it.
    targets: dict[str, TargetAverages] = {}
    #: How many groups each division has, with those past `MAX_GROUPS`.
    group_counts: dict[str, int] = {}
