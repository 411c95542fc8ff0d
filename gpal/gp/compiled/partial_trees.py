"""Common partial trees (Moschitti, 2006), with nodes that may match by degrees.

Where two nodes match by σ, Δ = μ σ (λ² + Σ λ^(children skipped) ∏ Δ), summed over all pairs of
equally long subsequences of their children. That sum is the string kernel's, over every order at
once, so it takes time in proportion to the pairs of children. Derivatives with respect to λ and μ
are carried forward beside the values.
"""

import numpy as np

from gpal.gp.arrays import Floats, Ints
from gpal.gp.compiled.nodes import NONE, chain, compiled, link, longest, unchain
from gpal.gp.structures import Pack


@compiled
def compare(
    a: Pack,
    b: Pack,
    similarity: Floats,
    keys: tuple[Ints, Ints],
    gap: float,
    depth: float,
    leaf_weight: float,
    weights: Floats,
    derive: bool,
    values: Floats,
    columns: Ints,
) -> Floats:
    """`gap` is λ and `depth` is μ. Returns Σ weights ∘ ∂K/∂λ, and the same for μ."""
    keys_a, keys_b = keys
    (offsets_a, children_a), (offsets_b, children_b) = link(a.arities), link(b.arities)
    first = np.full(len(keys_a) + len(keys_b), NONE)
    following = np.empty(len(keys_b), np.intp)
    # Along the last axis: a value, its derivative by λ, and by μ.
    delta = np.empty((longest(a.starts), longest(b.starts), 3))
    prefixes = np.empty((longest(b.starts), 3))
    by_leaves = leaf_weight ** (np.arange(3) / 2)
    totals = np.zeros(2)

    def subsequences(i: int, j: int, top: int, left: int) -> tuple[float, float, float]:
        total = total_gap = total_depth = 0.0
        for place in range(b.arities[j]):
            prefixes[place, 0] = prefixes[place, 1] = prefixes[place, 2] = 0.0
        for child in range(offsets_a[i], offsets_a[i + 1]):
            x = children_a[child]
            corner = corner_gap = corner_depth = run = run_gap = run_depth = 0.0
            for place in range(b.arities[j]):
                y = children_b[offsets_b[j] + place]
                run, run_gap, run_depth = gap * run, gap * run_gap + run, gap * run_depth
                if keys_a[x] == keys_b[y]:
                    own = delta[x - top, y - left, 0]
                    ending = own * (1 + corner)
                    ending_gap = delta[x - top, y - left, 1] * (1 + corner) + own * corner_gap
                    ending_depth = delta[x - top, y - left, 2] * (1 + corner) + own * corner_depth
                    total, run = total + ending, run + ending
                    total_gap, run_gap = total_gap + ending_gap, run_gap + ending_gap
                    total_depth, run_depth = total_depth + ending_depth, run_depth + ending_depth
                corner, corner_gap = prefixes[place, 0], prefixes[place, 1]
                corner_depth = prefixes[place, 2]
                prefixes[place, 0] = gap * corner + run
                prefixes[place, 1] = gap * corner_gap + corner + run_gap
                prefixes[place, 2] = gap * corner_depth + run_depth
        return total, total_gap, total_depth

    for column in columns:
        left = b.starts[column]
        chain(keys_b, left, b.starts[column + 1], first, following)
        for row in range(len(weights)):
            if weights[row, column] == 0:
                continue
            top = a.starts[row]
            value = by_gap = by_depth = 0.0
            for i in range(top, a.starts[row + 1]):
                j = first[keys_a[i]]
                while j != NONE:
                    leaves = int(a.arities[i] == 0) + int(b.arities[j] == 0)
                    match = similarity[a.senses[i], b.senses[j]] * by_leaves[leaves]
                    below = (0.0, 0.0, 0.0) if leaves else subsequences(i, j, top, left)
                    inner = gap * gap + below[0]
                    delta[i - top, j - left, 0] = match * depth * inner
                    delta[i - top, j - left, 1] = match * depth * (2 * gap + below[1])
                    delta[i - top, j - left, 2] = match * (inner + depth * below[2])
                    value += delta[i - top, j - left, 0]
                    by_gap += delta[i - top, j - left, 1]
                    by_depth += delta[i - top, j - left, 2]
                    j = following[j]
            values[row, column] = value
            if derive:
                totals[0] += weights[row, column] * by_gap
                totals[1] += weights[row, column] * by_depth
        unchain(keys_b, left, b.starts[column + 1], first)
    return totals
