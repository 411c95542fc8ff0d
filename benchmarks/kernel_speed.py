"""The string kernel beside the thesis's matrix form, and a large tree kernel with its gradient."""

import time

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import print_table, read_pool
from gpal.gp.compiled import nodes
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Pairs, Subsequence, SubsetTree
from gpal.gp.parameters import Parameter
from gpal.gp.structures import Structure
from gpal.trees import parse_tree

SIZE, LENGTH, ORDER, GAP, MATCH = 100, 100, 5, 0.5, 0.8
positive = Parameter.positive


def best_of(runs, work):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def matrix_form(texts):
    """Beck's Eq. 3.38–3.43, a row of the Gram matrix at a time, and each pair only once."""
    codes = np.array([list(map(ord, text)) for text in texts])
    distances = np.arange(LENGTH) - np.arange(LENGTH)[:, None] - 1
    decay = np.triu(GAP ** distances.clip(0), 1)
    gram = np.zeros((len(texts), len(texts)))
    for row, code in enumerate(codes):
        matches = MATCH**2 * (code[:, None] == codes[row:, None, :])
        ending = matches
        for order in range(ORDER):
            gram[row, row:] += ending.sum(axis=(1, 2))
            if order + 1 < ORDER:
                ending = matches * (decay.T @ ending @ decay)
    return gram + np.triu(gram, 1).T


def strings(records):
    texts = [r.source[:LENGTH] for r in records if len(r.source) >= LENGTH][:SIZE]
    inputs = Inputs.of(x=list(map(Structure.of, texts)))
    kernel = Subsequence("x", positive(GAP), positive(MATCH), positive(np.ones(ORDER)))
    threads, nodes.THREADS = nodes.THREADS, 1
    with threadpool_limits(1):
        ours, found = best_of(5, lambda: kernel(inputs, inputs))
        theirs, expected = best_of(3, lambda: matrix_form(texts))
    nodes.THREADS = threads
    np.testing.assert_allclose(found, expected)
    row = f"{ours:.3f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"
    print_table(["gpal, s", "Matrix form, s", "Ratio"], [row])


def trees(records):
    parsed = [parse_tree(record.mts[0].tree or "") for record in records]
    inputs = Inputs.of(x=[Structure.of(tree.labels, tree.arities) for tree in parsed])
    kernel, weights = SubsetTree("x", positive(0.4), positive(0.8)), np.ones((len(inputs),) * 2)

    def both():
        pairs = Pairs(inputs, inputs)
        return kernel.matrix(pairs), list(kernel.gradient(pairs, weights))

    row = f"{len(inputs):,}", nodes.THREADS, f"{best_of(2, both)[0]:.1f}"
    print_table(["Trees", "Threads", "SSTK and its gradient, s"], [row])


if __name__ == "__main__":
    pool = read_pool("en-de").records
    strings(pool)
    trees(pool)
