"""The curves of one model and strategy, side by side."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from gpal.gp.arrays import Floats, Ints
from gpal.learning.simulation.plan import LearningCurve


class Repeats:
    """Curves at the steps that all have: a budget cut to the training rows differs by repeat."""

    def __init__(self, curves: Sequence[LearningCurve]) -> None:
        self._curves = curves
        self.labels: Ints = reduce(np.intersect1d, (np.array(curve.labels) for curve in curves))
        self._steps = [np.searchsorted(curve.labels, self.labels) for curve in curves]
        self.hours = self["seconds"] / 3600
        self.is_timed = not np.isnan(self.hours).any()
        self.has_classes = curves[0].accuracy is not None
        self.has_totals = all(curve.total_error for curve in curves)
        known = [curve.correlations for curve in curves if curve.correlations]
        self.correlations = np.mean(known, axis=0).tolist() if known else None

    def loss(self, score: str) -> Floats:
        """Return a score such that lower is better. An undefined r counts as 0."""
        return 1 - np.nan_to_num(self[score]) if score in ("r", "accuracy") else self[score]

    def __getitem__(self, field: str) -> Floats:
        """Return a field of the curves, of shape (repeats, steps); NaN where undefined."""
        rows = (np.array(getattr(curve, field), dtype=float) for curve in self._curves)
        return np.array([row[steps] for row, steps in zip(rows, self._steps, strict=True)])

    def __len__(self) -> int:
        return len(self._curves)
