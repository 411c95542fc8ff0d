"""Covariance functions. A leaf kernel names the column that it reads."""

from gpal.gp.kernels.base import Kernel, Pairs, Sum
from gpal.gp.kernels.linear import Bias, Linear
from gpal.gp.kernels.stationary import Matern52

__all__ = ["Bias", "Kernel", "Linear", "Matern52", "Pairs", "Sum"]
