"""A repeat's test rows and first labels, the same for every model and strategy."""

from dataclasses import dataclass

import numpy as np

from gpal.errors import InputError
from gpal.gp.arrays import Ints
from gpal.learning.picking.names import check_strategy
from gpal.learning.pool import AnyPool
from gpal.learning.sampling import capped_sample
from gpal.learning.simulation.plan import SimulationPlan

TEST_SHARE = 0.1
MAX_BUDGET = 5000
# A larger pool is sampled afresh in each repeat, so that memory does not grow with it.
MAX_TRAIN, MAX_TEST = 10_000, 2000


@dataclass(frozen=True, eq=False)
class Holdout:
    train: Ints  # rows of the pool, in its order
    test: Ints  # likewise; none is flagged, as on the live curves
    first: Ints  # positions in `train`
    budget: int
    seed: int  # for the repeat's fits and tie-breaks


def split(pool: AnyPool, plan: SimulationPlan, repeat: int) -> Holdout:
    """Hold out whole groups, in a random order, until they have a tenth of the usable rows."""
    if pool.targets and plan.initial < 2:
        raise InputError("A target's scale is learnt from the first labels: start from two.")
    for strategy in plan.strategies:
        check_strategy(strategy, pool.targets)
    rng = np.random.default_rng([plan.seed, repeat])
    groups, usable = pool.sentences.groups, ~pool.flagged
    order = rng.permutation(np.unique(groups[usable]))
    if len(order) < 2:
        raise InputError("A simulation needs usable times for at least two different sources.")
    totals = np.cumsum(np.bincount(groups[usable])[order])
    count = min(int(np.searchsorted(totals, TEST_SHARE * totals[-1])) + 1, len(order) - 1)
    held_out = np.isin(groups, order[:count])
    seed = int(rng.integers(2**31))
    train, test = np.flatnonzero(~held_out), np.flatnonzero(held_out & usable)
    train = train[capped_sample(len(train), MAX_TRAIN, seed)]
    test = test[capped_sample(len(test), MAX_TEST, seed)]

    budget = min(plan.budget, len(train))
    if budget > MAX_BUDGET:
        raise InputError(f"The limit is a budget of {MAX_BUDGET:,} labels, not {plan.budget:,}.")
    if plan.initial > len(train):
        raise InputError(
            f"Once a tenth is set aside for testing, the labels come to {len(train):,} of "
            f"{len(pool):,}, too few to start from {plan.initial:,}. Start from fewer."
        )
    return Holdout(train, test, rng.permutation(len(train))[: plan.initial], budget, seed)
