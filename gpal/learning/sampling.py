"""Caps on how much data an expensive step sees."""

import numpy as np

from gpal.gp.arrays import Ints


def capped_sample(size: int, cap: int, seed: int) -> Ints:
    """All of `range(size)`, or a seeded `cap` of them, in order."""
    return np.sort(np.random.default_rng(seed).choice(size, min(size, cap), replace=False))
