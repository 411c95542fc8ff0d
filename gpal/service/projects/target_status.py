"""Each target of a rating project: its scores and its averages, as JSON and in words."""

import math
from dataclasses import dataclass
from typing import Any

from gpal.service.projects.averages import Average, GroupAverages, TargetAverages
from gpal.service.projects.curves import METRICS, Curves
from gpal.targets import Target


@dataclass(frozen=True)
class TargetStatus:
    target: Target
    curves: Curves | None
    averages: TargetAverages | None

    @property
    def metrics(self) -> tuple[str, ...]:
        return ("accuracy",) if self.target.classes else METRICS

    def scores(self, of: str = "model") -> dict[str, float | None]:
        """Return the last scores of the `model` or the `baseline`."""
        return {metric: (self.curves or Curves()).last(metric, of) for metric in self.metrics}

    def to_json(self) -> dict[str, Any]:
        """Return its entry in the status. A figure that is not known yet is null."""
        by = self.averages.by if self.averages else {}
        return {
            **self.scores(),
            **self._figures(self.averages),
            "evaluated": self.curves.evaluated if self.curves else 0,
            "constant": self.scores("baseline"),
            **{
                f"by_{division}": {
                    name: self._figures(group) | {"texts": group.texts}
                    for name, group in groups.items()
                }
                for division, groups in by.items()
            },
        }

    def _figures(self, group: GroupAverages | None) -> dict[str, Any]:
        if group is None:
            names = ("shares", "intervals") if self.target.classes else ("mean", "low", "high")
            return {**dict.fromkeys(names), "rated": 0}
        if not self.target.classes:
            (own,) = group.averages
            return {"mean": own.value, "low": own.low, "high": own.high, "rated": group.rated}
        by_class = dict(zip(self.target.classes, group.averages, strict=True))
        return {
            "shares": {name: own.value for name, own in by_class.items()},
            "intervals": {name: [own.low, own.high] for name, own in by_class.items()},
            "rated": group.rated,
        }

    def number(self, value: float) -> str:
        """Return a share as a percentage, or a mean to about a thousandth of its scale."""
        if self.target.classes:
            return f"{value:.1%}"
        digits = math.ceil(2.5 - math.log10(self.target.high - self.target.low))
        return f"{value:z,.{max(digits, 0)}f}"

    def interval(self, average: Average) -> str:
        if average.low == average.high:
            return "exact"
        return f"{self.number(average.low)} to {self.number(average.high)}"

    def in_words(self, group: GroupAverages) -> str:
        """Return the mean, or each class's share, with its interval."""
        return ", ".join(
            f"{name} {self.number(each.value)} ({self.interval(each)})"
            for name, each in zip(self.target.classes or ["mean"], group.averages, strict=True)
        )
