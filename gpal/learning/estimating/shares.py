"""Who does a job, in what shares, and how far into their work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.posterior import Posterior
from gpal.learning.estimating import MAX_TEAM
from gpal.learning.models.columns import ORDER, TOKENS, TRANSLATOR, USUAL_ORDER, edited_by
from gpal.learning.models.translators import people_of
from gpal.learning.sentences import ANYONE

#: Each person's share of every document's tokens. The shares add up to one.
TeamShares: TypeAlias = Mapping[str, float]

_GOLDEN = (5**0.5 - 1) / 2


def shares_of(names: ArrayLike, tokens: ArrayLike) -> TeamShares:
    """Return the people with the most tokens, in proportion to them."""
    people, index = np.unique(names, return_inverse=True)
    work = np.bincount(index, weights=np.maximum(tokens, 1))
    chosen = np.sort(np.argsort(-work, kind="stable")[:MAX_TEAM])
    shares = work[chosen] / work[chosen].sum()
    return dict(zip(people[chosen].tolist(), shares.tolist(), strict=True))


def shares_so_far(posterior: Posterior) -> TeamShares:
    """Return the shares of those who gave the labels, if the model tells them apart."""
    gp, (labelled, _) = posterior.gp, posterior.sample()
    if len(labelled) == 0 or not (people_of(gp) or gp.trend):
        return {ANYONE: 1.0}
    return shares_of(labelled[TRANSLATOR], labelled[TOKENS])


def with_assigned(usual: TeamShares, assigned: Mapping[str, float]) -> TeamShares:
    """Return the shares of a job of which some parts are `assigned`, each to one person.

    People do their own part first, and then join in the rest, which the others share as `usual`.
    If no name is known, the team is those who have a part.
    """
    if not assigned:
        return usual
    if set(usual) == {ANYONE}:
        usual = dict.fromkeys(assigned, 1 / len(assigned))

    def loads(level: float) -> dict[str, float]:
        names = {**usual, **assigned}
        return {name: max(assigned.get(name, 0), level * usual.get(name, 0)) for name in names}

    def excess(level: float) -> float:
        return sum(loads(level).values()) - 1

    level = 0 if np.isclose(excess(0), 0) else brentq(excess, 0, 2)
    return {name: load for name, load in loads(level).items() if load}


@dataclass(frozen=True)
class Schedule:
    """Who does a job of `size` segments, and where in their order of work each begins it."""

    shares: TeamShares
    size: int
    #: The last place of each person with labels; NaN if their order is not known. Others start at
    #: 0. It is None if no label has an order, and then the job has none either.
    done: Mapping[str, float] | None

    @classmethod
    def after(cls, posterior: Posterior, shares: TeamShares, size: int) -> Self:
        labelled, _ = posterior.sample()
        if posterior.gp.trend is None or not labelled[ORDER].any():
            return cls(shares, size, None)
        names, places = labelled[TRANSLATOR], labelled[ORDER][:, 0]
        known = {name: places[(names == name) & (places != 0)] for name in set(names.tolist())}
        done = {
            n: USUAL_ORDER * np.exp(own.max()) if len(own) else np.nan for n, own in known.items()
        }
        return cls(shares, size, done)

    def assign(self, inputs: Inputs, names: Sequence[str], progress: Floats) -> Inputs:
        """Return the inputs as these people edit them, once `progress` of the job is done.

        An input that has a place of its own keeps it.
        """
        if self.done is None:
            return edited_by(inputs, names)
        starts = np.array([self.done.get(name, 0.0) for name in names])
        loads = self.size * np.array(
            [self.shares.get(name, 1 / len(self.shares)) for name in names]
        )
        own = inputs[ORDER][:, 0]
        order = np.where(own, USUAL_ORDER * np.exp(own), starts + 1 + progress * loads)
        return edited_by(inputs, names, order)

    def deal(self, inputs: Inputs, progress: Floats) -> Inputs:
        """Split every stretch of the segments among the people, about as the shares say."""
        turns = (0.5 + _GOLDEN * np.arange(len(inputs))) % 1
        places = np.searchsorted(np.cumsum(list(self.shares.values()))[:-1], turns, side="right")
        return self.assign(inputs, np.array(list(self.shares))[places].tolist(), progress)
