"""Covariance functions. A leaf kernel names the column that it reads."""

from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.kernels.composite import Normalised, Product, Sum
from gpal.gp.kernels.coregional import Coregional
from gpal.gp.kernels.linear import Bias, Linear, Polynomial
from gpal.gp.kernels.stationary import Matern32, Matern52, SquaredExponential, Stationary

__all__ = [
    "Bias",
    "Coregional",
    "Kernel",
    "Linear",
    "Matern32",
    "Matern52",
    "Normalised",
    "Pairs",
    "Polynomial",
    "Product",
    "SquaredExponential",
    "Stationary",
    "Sum",
]
