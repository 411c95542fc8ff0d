"""The labels that conditions are compared on, from files or from a project."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gpal.conditions import SCRATCH, UNNAMED, condition_key
from gpal.learning.comparisons.design import source_features
from gpal.learning.comparisons.ratios import Ratios
from gpal.learning.comparisons.regression import LogRatio
from gpal.learning.comparisons.times import ComparedTimes, Factor
from gpal.names import name_key
from gpal.normal_forms import canonical
from gpal.service.comparisons import has_engines
from gpal.service.files.times import Time, Times
from gpal.service.projects.bands import MT, NO_MT
from gpal.text.markup import without_markup

#: Of the scratch condition, for a pace.
MIN_PACE_LABELS = 10

_OF_THE_SOURCE = re.compile(r"feat_(src|source)_")


@dataclass(frozen=True, eq=False)
class Observations:
    """The times of all conditions. A label is what the import makes of the same rows."""

    name: str
    #: With those that are `too_long`, which only a check of the result uses.
    every: ComparedTimes
    too_long: NDArray[np.bool_]
    #: How many other labels were left out, by the reason in words.
    left_out: Counter[str]
    synthetic: bool
    source_lang: str | None
    warnings: Sequence[str]

    @classmethod
    def of(cls, times: Times) -> Self:
        needs_name = has_engines({time.condition for time in times.every})
        reasons = [_why_left_out(time, needs_name) for time in times.every]
        kept = [time for time, reason in zip(times.every, reasons, strict=True) if not reason]
        return cls(
            times.name,
            _compared(kept),
            np.array([not time.is_plausible for time in kept], dtype=bool),
            Counter(filter(None, reasons)),
            any(time.synthetic for time in kept),
            times.source_lang,
            times.warnings,
        )

    @cached_property
    def times(self) -> ComparedTimes:
        return self.every.take(~self.too_long)

    def condition(self, spelling: str | None) -> str | None:
        """Return the name that the times have for a condition, or None if none is of it."""
        names = {condition_key(name): name for name in self.times.condition.names}
        return names.get(condition_key(spelling or UNNAMED))

    def ratios(self, baseline: str, *, with_flagged: bool = False) -> Ratios:
        times = self.every if with_flagged else self.times
        return Ratios(times, baseline, source_features(times, self.source_lang))

    def log_ratio(self, condition: str | None, baseline: str | None) -> LogRatio | None:
        """Return the condition's total hours over the baseline's, or None if it is not measured.

        None names an MT of no named engine.
        """
        own, base = self.condition(condition), self.condition(baseline)
        if own is None or base is None:
            return None
        if own == base:
            return LogRatio(0.0, 0.0, np.inf)
        ratios = self.ratios(base)
        return None if ratios.obstacle(own) else ratios.total(own)

    def scratch_pace(self) -> float | None:
        """Return the source words an hour from scratch, or None if too few were timed."""
        times = self.times
        if SCRATCH not in times.condition.names:
            return None
        rows = times.condition.codes == times.condition.names.index(SCRATCH)
        pace = float(3600 * times.words[rows].sum() / times.seconds[rows].sum())
        return pace if rows.sum() >= MIN_PACE_LABELS and pace else None


def _why_left_out(time: Time, needs_name: bool) -> str | None:
    if time.band not in (MT, NO_MT):
        return "that began with a repeat or a match"
    if time.verdict == "excluded":
        return "excluded"
    if time.flag in ("zero", "no-tokens"):
        return "with no time or no words"
    return None if time.condition or (time.mt and not needs_name) else "with no condition"


def _compared(kept: Sequence[Time]) -> ComparedTimes:
    features = [time.segment.features or {} for time in kept]
    return ComparedTimes(
        np.array([time.seconds for time in kept], dtype=float),
        _spelled_alike([time.condition or UNNAMED for time in kept]),
        _spelled_alike([time.translator for time in kept]),
        Factor.of([canonical(without_markup(time.segment.source)) for time in kept]),
        Factor.of([f"{time.file}\n{time.segment.document or ''}" for time in kept]),
        np.array([time.order or np.nan for time in kept], dtype=float),
        {
            name: np.array([own.get(name, np.nan) for own in features])
            for name in sorted({n for own in features for n in own if _OF_THE_SOURCE.match(n)})
        },
    )


def _spelled_alike(names: Sequence[str]) -> Factor:
    """Return the names, each in its first spelling."""
    first: dict[str, str] = {}
    spellings = {name: first.setdefault(name_key(name), name) for name in dict.fromkeys(names)}
    return Factor.of([spellings[name] for name in names])
