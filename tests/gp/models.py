"""Small synthetic inputs and a model that uses every kind of column."""

import numpy as np
from scipy import sparse

from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Bias, Linear, Matern52, Sum
from gpal.gp.model import GP
from gpal.gp.noise import LengthNoise
from gpal.gp.parameters import Parameter, with_values
from gpal.gp.structures import Structure
from gpal.gp.warps import Chain, Identity, Log, Rescaled, Tanh

prior = Parameter.log_normal


def tanh(a, b, c):
    return Tanh(Parameter.positive(a), Parameter.positive(b), Parameter.real(c))


WARPS = {
    "rescaled": Rescaled(Log(), 0.3, 1.7),
    "none": Identity(),
    "log": Log(),
    "tanh1": tanh([2], [0.8], [-0.5]),
    "tanh3": tanh([2, 0.5, 1], [0.8, 6, 2], [0.3, -1, -2]),
    "log then tanh": Chain((Log(), tanh([1, 0.4], [2, 5], [0.5, -0.3]))),
    "rescaled then tanh": Chain((Rescaled(Log(), 0.3, 1.7), tanh([1], [2], [-0.5]))),
}


def random_inputs(size, seed=0):
    rng = np.random.default_rng(seed)
    present = rng.random((size, 200)) < np.geomspace(0.9, 0.005, 200)
    return Inputs.of(
        x=rng.normal(size=(size, 3)),
        grams=sparse.csr_array(present * rng.random((size, 200)) / 3),
        tokens=rng.integers(1, 30, size).astype(float),
        task=rng.choice(["joy", "fear", "anger", "awe", "pride", ""], size),
        time=rng.normal(size=(size, 1)),
    )


def _unit_vectors(words, size):
    rows = np.random.default_rng(0).normal(size=(len(words), size))
    return dict(zip(words, rows / np.linalg.norm(rows, axis=1, keepdims=True), strict=True))


VECTORS = _unit_vectors("pqrs", 6)


def random_tree(rng, depth=3):
    """Nested (label, sense, children). Nodes labelled W mean a word, and C two."""
    label = str(rng.choice(list("AABWC")))
    sense = tuple(map(str, rng.choice(list(VECTORS), {"W": 1, "C": 2}.get(label, 0))))
    arity = rng.choice([0, 1, 1, 2, 2, 3]) if depth > 1 else 0
    return label, sense, tuple(random_tree(rng, depth - 1) for _ in range(arity))


def post_order(tree):
    return [node for child in tree[2] for node in post_order(child)] + [tree]


def structure(nodes):
    labels, senses, children = zip(*nodes, strict=True) if nodes else ((), (), ())
    return Structure.of(labels, list(map(len, children)), senses, VECTORS)


def structured_inputs(size, seed=0):
    """With trees and strings as well."""
    rng = np.random.default_rng(seed)
    trees = [structure(post_order(random_tree(rng))) for _ in range(2 * size)]
    strings = [[random_tree(rng, 1) for _ in range(rng.integers(7))] for _ in range(size)]
    plain = random_inputs(size, seed).columns
    return Inputs.of(
        **plain, tree=trees[:size], other=trees[size:], string=list(map(structure, strings))
    )


def random_rates(inputs, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.3, len(inputs))
    return np.exp(np.sin(inputs["x"][:, 0]) + noise)


def example_gp(kernel=None):
    terms = (Bias(prior(0.7)), Matern52("x", prior(0.8), prior(1.3)), Linear("grams", prior(0.2)))
    noise = LengthNoise("tokens", prior(0.1), prior(0.5))
    return GP(kernel or Sum(terms), noise, Log(), Parameter.real(0.3))


def textbook(gp, inputs, rates, test):
    """The latent mean and variance by a general solver, sharing no code with the posteriors."""
    covariance = gp.kernel(inputs, inputs) + np.diag(gp.noise_variance(inputs))
    cross = gp.kernel(inputs, test)
    solved = np.linalg.solve(covariance, cross)
    mean = gp.mean.value + (np.log(rates) - gp.mean.value) @ solved
    return mean, np.diag(gp.kernel(test, test) - cross.T @ solved)


def finite_difference(function, model, parameter, step=1e-6):
    slopes = np.zeros_like(parameter.value)
    for index in np.ndindex(slopes.shape):
        change = np.zeros_like(slopes)
        change[index] = step
        above = function(with_values(model, {parameter: parameter.value + change}))
        below = function(with_values(model, {parameter: parameter.value - change}))
        slopes[index] = (above - below) / (2 * step)
    return slopes
