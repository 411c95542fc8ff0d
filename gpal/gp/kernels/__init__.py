"""Covariance functions. A leaf kernel names the column that it reads."""

from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.kernels.composite import Normalised, Product, Sum
from gpal.gp.kernels.coregional import Coregional, Offsets
from gpal.gp.kernels.drift import Drift
from gpal.gp.kernels.linear import Bias, Linear, Polynomial
from gpal.gp.kernels.paired import BetweenPairs, WithinPairs
from gpal.gp.kernels.stationary import Matern32, Matern52, SquaredExponential, Stationary
from gpal.gp.kernels.strings import Subsequence
from gpal.gp.kernels.structural import Structural
from gpal.gp.kernels.trees import PartialTree, SubsetTree

__all__ = [
    "BetweenPairs",
    "Bias",
    "Coregional",
    "Drift",
    "Kernel",
    "Linear",
    "Matern32",
    "Matern52",
    "Normalised",
    "Offsets",
    "Pairs",
    "PartialTree",
    "Polynomial",
    "Product",
    "SquaredExponential",
    "Stationary",
    "Structural",
    "Subsequence",
    "SubsetTree",
    "Sum",
    "WithinPairs",
]
