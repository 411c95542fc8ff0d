"""Replays active learning on a pool whose times are known, to compare models and strategies."""

from gpal.learning.simulation.plan import Curve, Plan
from gpal.learning.simulation.summary import summarise
from gpal.learning.simulation.workers import simulate

__all__ = ["Curve", "Plan", "simulate", "summarise"]
