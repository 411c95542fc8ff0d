"""Common subsequences, weighted by their gaps, in time proportional to order × |s| × |t|.

With g the gap decay, and S the match of two symbols, the subsequences of length l that end at
symbols i and j weigh

    E_l[i, j] = S[i, j] P_{l-1}[i-1, j-1],   P_l[i, j] = Σ_{i′≤i, j′≤j} g^(i-i′ + j-j′) E_l[i′, j′]

with P_0 = 1. Only one row of each P is kept. E is zero between two matches, so there P is a
scaled copy of the powers of g: a loop that the processor runs several entries at a time.
Derivatives with respect to g are carried forward beside the values.
"""

import numpy as np

from gpal.gp.arrays import Floats, Ints
from gpal.gp.compiled.nodes import NONE, chain, compiled, longest, unchain
from gpal.gp.structures import Pack


@compiled
def compare(
    a: Pack,
    b: Pack,
    similarity: Floats,
    keys: tuple[Ints, Ints],
    gap: float,
    coefficients: Floats,
    weights: Floats,
    derive: bool,
    values: Floats,
    columns: Ints,
) -> Floats:
    """k = Σ coefficients[l] k_l. Returns Σ weights ∘ k_l for each l, then Σ weights ∘ ∂k/∂gap."""
    keys_a, keys_b = keys
    order, width = len(coefficients), longest(b.starts)
    first = np.full(len(keys_a) + len(keys_b), NONE)
    following = np.empty(len(keys_b), np.intp)
    powers = np.zeros((2, width + 1))
    for power in range(width + 1):
        powers[0, power] = gap**power
        powers[1, power] = power * gap ** max(power - 1, 0)
    prefixes, slopes = np.empty((order, width + 1)), np.empty((order, width + 1))
    places, matches = np.empty(width + 1, np.intp), np.empty(width)
    sums, totals = np.empty((2, order)), np.zeros(order + 1)

    for column in columns:
        start, stop = b.starts[column], b.starts[column + 1]
        chain(keys_b, start, stop, first, following)
        for row in range(len(weights)):
            if weights[row, column] == 0:
                continue
            prefixes[0], prefixes[1:], slopes[:], sums[:] = 1.0, 0.0, 0.0, 0.0
            for i in range(a.starts[row], a.starts[row + 1]):
                count, j = 0, first[keys_a[i]]
                while j != NONE:
                    places[count], matches[count] = j - start, similarity[a.senses[i], b.senses[j]]
                    count, j = count + 1, following[j]
                places[count] = stop - start
                _advance(prefixes, slopes, places, matches, count, powers, derive, sums)
            value = 0.0
            for level in range(order):
                value += coefficients[level] * sums[0, level]
                totals[level] += weights[row, column] * sums[0, level]
                totals[order] += weights[row, column] * coefficients[level] * sums[1, level]
            values[row, column] = value
        unchain(keys_b, start, stop, first)
    return totals


@compiled
def _advance(
    prefixes: Floats,
    slopes: Floats,
    places: Ints,
    matches: Floats,
    count: int,
    powers: Floats,
    derive: bool,
    sums: Floats,
) -> None:
    """Take in one symbol of s, which matches `count` places of t. prefixes[l, j] is P_l[i, j-1]."""
    order, gap = len(prefixes), powers[0, 1]
    # Unsigned indices spare the test for negative ones, which would keep the loops scalar.
    one, index = np.uintp(1), np.uintp
    for level in range(order - 1, -1, -1):  # downwards, since each reads the last row of the next
        kept = level + 1 < order
        if kept:
            for k in range(index(places[0] + 1)):
                if derive:
                    slopes[level + 1, k] = gap * slopes[level + 1, k] + prefixes[level + 1, k]
                prefixes[level + 1, k] *= gap
        carried = carried_slope = 0.0
        for match in range(count):
            place, span = index(places[match]), index(places[match + 1] - places[match])
            ending = matches[match] * prefixes[level, place]
            ending_slope = matches[match] * slopes[level, place]
            sums[0, level] += ending
            sums[1, level] += ending_slope
            if not kept:
                continue
            carried += ending
            carried_slope += ending_slope
            if derive:
                for step in range(span):
                    j = place + step + one
                    added = carried_slope * powers[0, step] + carried * powers[1, step]
                    slopes[level + 1, j] = (
                        gap * slopes[level + 1, j] + prefixes[level + 1, j] + added
                    )
            for step in range(span):
                j = place + step + one
                prefixes[level + 1, j] = gap * prefixes[level + 1, j] + carried * powers[0, step]
            carried_slope = carried_slope * powers[0, span] + carried * powers[1, span]
            carried *= powers[0, span]
