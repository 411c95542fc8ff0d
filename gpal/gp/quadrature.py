"""Moments of an increasing function of a Gaussian, accurate where the function bends sharply.

Gauss–Hermite quadrature assumes one polynomial over the whole line, and is off by some per cent
on a steep warp. This is Gauss–Legendre quadrature on panels that end at the bends.
"""

from collections.abc import Callable

import numpy as np

from gpal.gp.arrays import Floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(6)
_BELOW, _ABOVE = 8, 14  # standard deviations; an exponential moves the mass of its square upwards
_BLOCK_ROWS = 256


def gaussian_moments(
    function: Callable[[Floats], Floats], bends: Floats, mean: Floats, variance: Floats
) -> tuple[Floats, Floats]:
    """The mean and variance of function(z), for each z ~ N(mean, variance > 0)."""
    mean, variance = np.broadcast_arrays(mean, variance)
    centre, spread = mean.ravel(), np.sqrt(variance).ravel()
    # Gaussians of like width and place share their nodes, so `function` is seldom evaluated.
    width = 2 ** np.floor(np.log2(spread))
    cells, cell = np.unique(width + 1j * np.floor(centre / (8 * width)), return_inverse=True)

    first, second = np.empty((2, len(centre)))
    for number in range(len(cells)):
        members = np.flatnonzero(cell == number)
        low = (centre - _BELOW * spread)[members].min()
        high = (centre + _ABOVE * spread)[members].max()
        nodes, weights = _panels(np.arange(low, high, width[members[0]]), bends)
        values = function(nodes)
        for rows in np.split(members, range(_BLOCK_ROWS, len(members), _BLOCK_ROWS)):
            mass = weights * np.exp(-0.5 * ((nodes - centre[rows, None]) / spread[rows, None]) ** 2)
            mass /= mass.sum(axis=1, keepdims=True)
            first[rows] = mass @ values
            second[rows] = np.vecdot(mass, (values - first[rows, None]) ** 2)
    return first.reshape(mean.shape), second.reshape(mean.shape)


def _panels(edges: Floats, bends: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights for the span of `edges`, cut at each edge and each bend."""
    edges = np.union1d(edges, bends.clip(edges[0], edges[-1]))
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + _NODES)).ravel(), (half * _WEIGHTS).ravel()
