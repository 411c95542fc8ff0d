"""Are a kernel's hyperparameters found again from labels that it drew? (Beck, §3.2.2 and §3.3.2)

The true values are the thesis's. Each fit is by maximum likelihood, from a random start. The
thesis goes up to 1,000 labels, with 20 repeats.
"""

import argparse
from string import ascii_lowercase

import numpy as np

from benchmarks.common import labelled_pool, print_table
from benchmarks.text_kernels import shown
from gpal.gp.fitting import log_evidence, optimise
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Subsequence, SubsetTree
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter, rewrite
from gpal.gp.structures import Structure
from gpal.gp.warps import Identity
from gpal.trees import parse_tree

positive = Parameter.positive
NOISE = 0.01
KERNELS = {
    "string": Subsequence("x", positive(0.01), positive(0.2), positive([1, 0.5, 0.25])),
    "sstk": SubsetTree("x", positive(0.01), positive(0.5)),
    "sasstk": SubsetTree(
        "x", positive([0.2, 0.1, 0.5, 0.01]), positive([0.6, 0.8, 0.9, 0.5]), ("NP", "VP", "PP")
    ),
}


def structures(kernel, size, rng):
    """Random strings of 40 letters, or the English trees of en-de."""
    if isinstance(kernel, Subsequence):
        return [Structure.of(rng.choice(list(ascii_lowercase), 40)) for _ in range(size)]
    trees = map(parse_tree, labelled_pool("en-de").sentences.trees["source"][:size])
    return [Structure.of(tree.labels, tree.arities) for tree in trees]


def values(gp):
    """A string's match decay and order weights count only through their products, so those too."""
    kernel, found = gp.kernel, {"noise": gp.noise.level.value}
    if isinstance(kernel, Subsequence):
        match, orders = kernel.match.value, enumerate(kernel.orders.value, 1)
        found |= {"gap": kernel.gap.value, "match": match}
        return found | {f"μ{n} match^{2 * n}": order * match ** (2 * n) for n, order in orders}
    for name, parameter in (("λ", kernel.decay), ("α", kernel.alpha)):
        names = [f"{name} {symbol}" for symbol in kernel.symbols]
        found |= dict(zip([*names, name], parameter.value.ravel(), strict=True))
    return found


def recovered(truth, size, repeats):
    """Yield each fit's values, and its log likelihood less the truth's: below zero, it is stuck.

    The inputs stay, and the labels are drawn afresh.
    """
    rng = np.random.default_rng(0)
    inputs = Inputs.of(x=structures(truth.kernel, size, rng))
    factor = np.linalg.cholesky(truth.kernel(inputs, inputs) + NOISE * np.eye(size))

    def random(parameter):
        return (
            parameter if parameter.fixed else positive(rng.uniform(0.01, 1, parameter.value.shape))
        )

    for _ in range(repeats):
        start, labels = rewrite(truth, Parameter, random), factor @ rng.normal(size=size)
        found = optimise(start, inputs, labels)
        gain = log_evidence(found, inputs, labels) - log_evidence(truth, inputs, labels)
        yield [*values(found).values(), gain]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", nargs="+", choices=KERNELS, default=list(KERNELS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[20, 200])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("Medians over the repeats, with the quartiles.\n")
    for name in options.kernels:
        noise, mean = ConstantNoise(positive(NOISE)), Parameter.real(0, fixed=True)
        truth = GP(KERNELS[name], noise, Identity(), mean)
        rows = [("true", *(f"{value:.2g}" for value in values(truth).values()), 0)]
        for size in options.sizes:
            found = list(recovered(truth, size, options.repeats))
            quartiles = np.quantile(found, [0.5, 0.25, 0.75], axis=0).T
            rows.append(shown(size, *("{:.2g} ({:.2g}–{:.2g})".format(*q) for q in quartiles)))
        print_table([f"{name}: labels", *values(truth), "gain, nats"], rows)


if __name__ == "__main__":
    main()
