"""What a job's MT band costs in a condition, or in the mix of a running comparison.

The model predicts the mix of engines that its labels were of. Measured ratios lead from that mix
to the one that is quoted.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri

from gpal.conditions import UNNAMED, condition_key, condition_name
from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.learning.comparisons.regression import UPPER_QUANTILE
from gpal.learning.estimating.costs import STATED_SPREAD, Cost
from gpal.service.comparisons.observations import Observations
from gpal.service.files.times import Times
from gpal.service.projects.bands import MT
from gpal.service.projects.conditions import in_words

#: Gives the time that the model predicts for a job's MT band with an engine's MT or, for None,
#: with its own. Any unit will do.
PredictedTime = Callable[[str | None], float]


@dataclass(frozen=True)
class ConditionCosts:
    """The `observed` times of all conditions, and the model's labelled `seconds` by engine."""

    observed: Observations | None
    seconds: Mapping[str, float]

    @classmethod
    def of(cls, times: Times) -> Self:
        seconds: dict[str, float] = defaultdict(float)
        for time in times.every:
            if time.mt and time.band == MT and time.is_plausible:
                seconds[time.mt.engine or UNNAMED] += time.seconds
        is_compared = any(time.condition for time in times.every)
        return cls(Observations.of(times) if is_compared else None, seconds)

    def checked(self, spelling: str) -> str:
        """Return a condition's name, unless its time cannot be measured."""
        timed = [*self.seconds, *(self.observed.times.condition.names if self.observed else ())]
        names = {condition_key(name): name for name in timed}
        if (name := names.get(condition_key(spelling))) is None:
            known = f"There are times of: {', '.join(names.values())}." if names else ""
            raise InputError(
                f"Nobody has been timed in the condition “{condition_name(spelling)}”, so it "
                f"cannot be quoted. {known or 'Run a comparison first.'}"
            )
        if self._ratio(name) is None:
            other = self._baseline or "post-editing"
            raise InputError(
                f"The times do not measure “{name}” against “{other}”, so it cannot be quoted. "
                "The same people must work in both, side by side: see the comparison."
            )
        return name

    def cost(
        self, shares: Mapping[str, float], predicted: PredictedTime, shown: str | None = None
    ) -> tuple[Cost, str]:
        """Return the cost of the conditions in these `shares`, and a note that explains it.

        It multiplies the predictions for the MT of the engine `shown`, or for the job's own.
        """
        names = list({condition_key(name): name for name in [*shares, *self.seconds]}.values())
        found = {name: self._ratio(name) for name in names}
        logs, errors = np.array([found[name] or (0.0, STATED_SPREAD) for name in names]).T
        ratios, asked = np.exp(logs), _by_name(shares, names)
        wanted, learned = asked * ratios, _by_name(self.seconds, names)
        work = learned / ratios  # each engine's part of the labelled text, in the baseline's time
        if not work.any():
            return Cost.stated(1.0), "No post-editing is timed, so all conditions count as MT."
        level = wanted.sum() * work.sum() / learned.sum()
        # The predictions differ between engines' texts already, which must not count twice.
        level *= work @ [*map(predicted, names)] / (work.sum() * predicted(shown))
        error = np.linalg.norm((wanted / wanted.sum() - learned / learned.sum()) * errors)
        labels = len(self.observed.times.seconds) if self.observed else 0
        cost = Cost.from_log(float(np.log(level)), float(error), labels)
        mix = in_words(shares) if len(shares) > 1 else next(iter(shares))
        note = f"It is for {mix}, at {cost.share:.0%} of the time that the model predicts."
        if unknown := [n for n, share in zip(names, asked, strict=True) if share and not found[n]]:
            note += f" Not yet measured, and so counted as post-editing: {', '.join(unknown)}."
        return cost, note

    @property
    def scratch_pace(self) -> float | None:
        return self.observed.scratch_pace() if self.observed else None

    @property
    def _baseline(self) -> str | None:
        """The engine with the most seconds, of those that were compared if any was."""
        compared = [n for n in self.seconds if self.observed and self.observed.condition(n)]
        return max(compared or self.seconds, key=self.seconds.__getitem__, default=None)

    def _ratio(self, name: str) -> tuple[float, float] | None:
        """Return the log of a condition's time over the baseline's, and its standard error."""
        if (baseline := self._baseline) is None:
            return None
        if condition_key(name) == condition_key(baseline):
            return 0.0, 0.0
        if not self.observed:
            return None
        # Beside scratch alone, the times of the only engine need no condition.
        is_unnamed = len(self.seconds) == 1 and not self.observed.condition(baseline)
        ratio = self.observed.log_ratio(name, None if is_unnamed else baseline)
        return (ratio.value, ratio.margin / ndtri(UPPER_QUANTILE)) if ratio else None


def _by_name(values: Mapping[str, float], names: list[str]) -> Floats:
    """Return the sum of the values under each name, however it is spelled."""
    keys = [condition_key(name) for name in names]
    places = np.array([keys.index(condition_key(name)) for name in values], dtype=np.intp)
    return np.bincount(places, list(values.values()), len(names)).astype(float)
