"""The kernels on strings and trees, against listing every fragment, and against KeLP."""

import csv
from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gpal.gp.compositions import COMPOSITIONS
from gpal.gp.fitting import optimise
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import (
    BetweenPairs,
    Normalised,
    PartialTree,
    Subsequence,
    SubsetTree,
    WithinPairs,
)
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter
from gpal.gp.structures import Structure
from gpal.gp.warps import Identity
from gpal.trees import parse_tree
from tests.gp.models import VECTORS, post_order, random_tree, structure, structured_inputs

positive = Parameter.positive
RNG = np.random.default_rng(1)
TREES = [random_tree(RNG) for _ in range(14)]
FOREST = Inputs.of(x=[structure(post_order(tree)) for tree in TREES])


def parsed(texts):
    return Inputs.of(x=[Structure.of(t.labels, t.arities) for t in map(parse_tree, texts)])


def compose(name, head, modifier):
    if name == "subspace":
        support = np.isin(np.arange(6), np.argsort(head * modifier)[-2:])
        return np.concatenate([v * support / np.linalg.norm(v * support) for v in (head, modifier)])
    return {
        "additive": head + modifier,
        "multiplicative": head * modifier,
        "dilation": (head @ head) * modifier + (head @ modifier) * head,
    }[name]


def match(a, b, composition="additive"):
    if a[0] != b[0] or not a[1]:
        return float(a[0] == b[0])
    u, v = ([VECTORS[word] for word in node[1]] for node in (a, b))
    u, v = (compose(composition, *w) if len(w) == 2 else w[0] for w in (u, v))
    return u @ v / np.linalg.norm(u) / np.linalg.norm(v)


def subsequences(items, length):
    """Each with the number of items that it skips."""
    for places in combinations(range(len(items)), length):
        yield [items[place] for place in places], places[-1] - places[0] + 1 - length


def test_the_string_kernel_sums_over_every_pair_of_subsequences():
    strings = [[random_tree(RNG, 1) for _ in range(size)] for size in (0, 1, 3, 6, 7, 7)]
    gap, decay, orders = 0.6, 0.8, [1, 0.5, 2, 3]

    def listed(s, t):
        return sum(
            weight * decay ** (2 * length) * gap ** (m + n) * prod(map(match, u, v))
            for length, weight in enumerate(orders, 1)
            for (u, m), (v, n) in product(subsequences(s, length), subsequences(t, length))
        )

    inputs = Inputs.of(x=list(map(structure, strings)))
    kernel = Subsequence("x", positive(gap), positive(decay), positive(orders))
    assert_allclose(kernel(inputs, inputs), [[listed(s, t) for t in strings] for s in strings])


def subset_trees(node, decays, alphas):
    """Each fragment that expands `node`, with its weight."""
    label, _, children = node
    choices = [
        [(("cut", c[0]), alphas.get(label, alphas[""])), *subset_trees(c, decays, alphas)]
        if c[2]
        else [(("leaf", c[0]), 1)]
        for c in children
    ]
    for chosen in product(*choices) if children else ():
        parts, weights = zip(*chosen, strict=True)
        yield (label, parts), decays.get(label, decays[""]) * prod(weights)


@pytest.mark.parametrize(
    ("decays", "alphas"),
    [
        ({"": 0.7}, {"": 0.0}),
        ({"": 0.7}, {"": 0.4}),
        ({"A": 0.3, "B": 0.9, "": 0.6}, {"A": 1.2, "B": 0.0, "": 0.5}),
    ],
    ids=["subtree", "sstk", "sasstk"],
)
def test_the_subset_tree_kernel_sums_over_every_common_fragment(decays, alphas):
    listed = [[f for n in post_order(t) for f in subset_trees(n, decays, alphas)] for t in TREES]
    expected = [[sum(w for f, w in a for g, _ in b if f == g) for b in listed] for a in listed]
    values = (Parameter.real(list(each.values())) for each in (decays, alphas))
    assert_allclose(SubsetTree("x", *values, tuple(decays)[:-1])(FOREST, FOREST), expected)


def partial_trees(node, gap, depth, leaf):
    """Each fragment rooted at `node`: its shape, its nodes, and the root of its weight."""
    yield (), [node], np.sqrt(depth) * gap * (1 if node[2] else np.sqrt(leaf))
    for length in range(1, len(node[2]) + 1):
        for children, skipped in subsequences(node[2], length):
            for chosen in product(*(list(partial_trees(c, gap, depth, leaf)) for c in children)):
                shapes, nodes, weights = zip(*chosen, strict=True)
                below = [each for part in nodes for each in part]
                yield shapes, [node, *below], np.sqrt(depth) * gap**skipped * prod(weights)


@pytest.mark.parametrize("composition", COMPOSITIONS)
def test_the_partial_tree_kernel_sums_over_every_pair_of_fragments(composition):
    listed = [[f for n in post_order(t) for f in partial_trees(n, 0.6, 0.7, 3)] for t in TREES]

    def total(a, b):
        return sum(
            v * w * prod(match(x, y, composition) for x, y in zip(xs, ys, strict=True))
            for (shape, xs, v), (other, ys, w) in product(a, b)
            if shape == other and [x[0] for x in xs] == [y[0] for y in ys]
        )

    kernel = PartialTree("x", positive(0.6), positive(0.7), 3, composition=composition)
    expected = [[total(a, b) for b in listed] for a in listed]
    assert_allclose(kernel(FOREST, FOREST), expected, atol=1e-12)


def test_kernels_on_pairs_follow_their_formulas():
    inputs = structured_inputs(40)
    inner = PartialTree("tree", positive(0.6), positive(0.7))
    first, second = (Inputs.of(tree=inputs[column]) for column in ("tree", "other"))
    across = inner(first, second)
    expected = inner(first, first) * inner(second, second) + across * across.T
    assert_allclose(BetweenPairs(inner, "tree", "other")(inputs, inputs), expected, atol=1e-12)
    expected = np.outer(across.diagonal(), across.diagonal())
    assert_allclose(WithinPairs(inner, "tree", "other")(inputs, inputs), expected, atol=1e-12)


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize(
    ("name", "kernel"),
    [
        ("sstk", SubsetTree("x", positive(0.4), positive(1), leaves=True)),
        ("ptk", PartialTree("x", positive(0.4), positive(0.4), leaf_weight=5)),
    ],
)
def test_values_equal_those_of_kelp(shared_data, name, kernel):
    inputs = parsed(row["grct"] for row in table(shared_data / "questions/test.tsv"))
    rows = table(shared_data / "questions/expected_kernels.tsv")
    gram = Normalised(kernel)(inputs, inputs)
    found = [gram[int(row["test_row_a"]), int(row["test_row_b"])] for row in rows]
    assert len(rows) == 499
    assert_allclose(found, [float(row[name]) for row in rows], rtol=0, atol=1e-6)


def refitted(truth, start, inputs):
    """`start`, fitted to labels drawn from `truth` with a noise of 0.1."""
    covariance = truth(inputs, inputs) + 0.1 * np.eye(len(inputs))
    labels = np.linalg.cholesky(covariance) @ np.random.default_rng(0).normal(size=len(inputs))
    gp = GP(start, ConstantNoise(positive(1.0)), Identity(), Parameter.real(0, fixed=True))
    return optimise(gp, inputs, labels)


def test_the_decays_of_a_string_kernel_are_recovered_from_sampled_labels():
    rng = np.random.default_rng(0)
    inputs = Inputs.of(x=[Structure.of(rng.choice(list("abcdef"), 12)) for _ in range(400)])
    orders = positive([1, 0.5, 0.25], fixed=True)
    truth, start = (Subsequence("x", positive(g), positive(m), orders) for g, m in
                    ((0.5, 0.8), (0.9, 0.3)))  # fmt: skip
    gp = refitted(truth, start, inputs)
    found = [gp.kernel.gap.value, gp.kernel.match.value, gp.noise.level.value]
    assert_allclose(found, [0.5, 0.8, 0.1], rtol=0.2)


def test_the_decays_of_a_tree_kernel_are_recovered_from_sampled_labels():
    rng = np.random.default_rng(0)

    def grown(depth):
        below = (grown(depth - 1) for _ in range(rng.integers(1, 3))) if depth else rng.choice(2, 1)
        return f"({rng.choice(list('AB'))} {' '.join(map(str, below))})"

    inputs = parsed(grown(3) for _ in range(600))
    truth, start = (SubsetTree("x", positive(d), positive(a)) for d, a in ((0.3, 0.6), (0.05, 1.5)))
    gp = refitted(truth, start, inputs)
    assert_allclose([gp.kernel.decay.value, gp.kernel.alpha.value], [0.3, 0.6], rtol=0.25)


def test_counting_past_the_largest_number_is_an_error():
    inputs = parsed(["(S" + " (N x)" * 900 + ")"])
    with pytest.raises(np.linalg.LinAlgError, match="too many fragments"):
        SubsetTree("x", positive(2), positive(1))(inputs, inputs)
