"""Replays active learning on a pool whose times are known, to compare models and strategies.

`workers.simulate` runs a plan and `summary.summarise` judges it. They are not imported here, so
that a page can describe a plan without loading the numerical libraries.
"""

from gpal.learning.simulation.plan import Curve, Plan

__all__ = ["Curve", "Plan"]
