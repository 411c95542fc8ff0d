"""Common subset trees (Beck, Eq. 3.64), with the gradient by a backward pass.

Where two nodes have the same production, Δ = λ ∏ (α + Δ of each pair of children), over the
children that are not leaves. The backward pass costs the same for any number of λ and α.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpal.gp.arrays import Floats, Ints
from gpal.gp.compiled.nodes import NONE, chain, compiled, longest, unchain
from gpal.gp.structures import Hashes

_MIX = -7046029254386353131  # 2⁶⁴ over the golden ratio


class Forest(NamedTuple):
    starts: Ints
    keys: Ints  # of the productions
    offsets: Ints
    children: Ints


@compiled
def productions(
    labels: Hashes, arities: NDArray[np.int32], offsets: Ints, children: Ints
) -> Hashes:
    """A hash of each node's label, its children's labels, and which of them are leaves."""
    hashes = labels.copy()
    for node in range(len(labels)):
        for child in children[offsets[node] : offsets[node + 1]]:
            mixed = hashes[node] * _MIX
            hashes[node] = (mixed ^ (mixed >> 29)) + labels[child] + (arities[child] == 0)
    return hashes


@compiled
def compare(
    a: Forest,
    b: Forest,
    groups: Ints,
    decays: Floats,
    alphas: Floats,
    weights: Floats,
    derive: bool,
    values: Floats,
    columns: Ints,
) -> Floats:
    """`groups` says which λ and α each node of `a` has, or NONE if it starts no fragment.

    Returns Σ weights ∘ ∂K/∂λ, and below it the same for α.
    """
    first = np.full(len(a.keys) + len(b.keys), NONE)
    following = np.empty(len(b.keys), np.intp)
    # Read only where the keys are equal, so never cleared.
    delta = np.empty((longest(a.starts), longest(b.starts)))
    adjoint, factors, before = np.empty_like(delta), np.empty(len(delta)), np.empty(len(delta))
    totals = np.zeros((2, len(decays)))

    def product(i: int, j: int, top: int, left: int) -> float:
        """Return the product of Δ[i, j]'s factors. Keep each, and the product before it."""
        result = 1.0
        for place in range(a.offsets[i + 1] - a.offsets[i]):
            x, y = a.children[a.offsets[i] + place], b.children[b.offsets[j] + place]
            factor = 1.0
            if a.offsets[x + 1] > a.offsets[x]:
                factor = alphas[groups[i]]
                if a.keys[x] == b.keys[y]:
                    factor += delta[x - top, y - left]
            factors[place], before[place] = factor, result
            result *= factor
        return result

    for column in columns:
        left = b.starts[column]
        chain(b.keys, left, b.starts[column + 1], first, following)
        for row in range(len(weights)):
            weight, top, value = weights[row, column], a.starts[row], 0.0
            if weight == 0:
                continue
            for i in range(top, a.starts[row + 1]):
                j = NONE if groups[i] == NONE else first[a.keys[i]]
                while j != NONE:
                    delta[i - top, j - left] = decays[groups[i]] * product(i, j, top, left)
                    adjoint[i - top, j - left] = weight
                    value += delta[i - top, j - left]
                    j = following[j]
            values[row, column] = value
            if not derive:
                continue

            for i in range(a.starts[row + 1] - 1, top - 1, -1):
                j = NONE if groups[i] == NONE else first[a.keys[i]]
                while j != NONE:
                    totals[0, groups[i]] += adjoint[i - top, j - left] * product(i, j, top, left)
                    # The other factors are multiplied, not this one divided out: it may be zero.
                    after = adjoint[i - top, j - left] * decays[groups[i]]
                    for place in range(a.offsets[i + 1] - a.offsets[i] - 1, -1, -1):
                        x, y = a.children[a.offsets[i] + place], b.children[b.offsets[j] + place]
                        if a.offsets[x + 1] > a.offsets[x]:
                            totals[1, groups[i]] += before[place] * after
                            if a.keys[x] == b.keys[y]:
                                adjoint[x - top, y - left] += before[place] * after
                        after *= factors[place]
                    j = following[j]
        unchain(b.keys, left, b.starts[column + 1], first)
    return totals
