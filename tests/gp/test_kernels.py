import importlib
import inspect
import pkgutil
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.metrics.pairwise import cosine_similarity

from gpal.gp import kernels
from gpal.gp.gram import Gram
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import (
    BetweenPairs,
    Bias,
    Coregional,
    Drift,
    Kernel,
    Linear,
    Matern32,
    Matern52,
    Normalised,
    Offsets,
    Pairs,
    PartialTree,
    Polynomial,
    Product,
    SquaredExponential,
    Subsequence,
    SubsetTree,
    Sum,
    WithinPairs,
    linear,
)
from gpal.gp.kernels.drift import Spells
from gpal.gp.linalg import inner_products
from gpal.gp.parameters import Parameter, parameters
from gpal.gp.tasks import Tasks
from tests.gp import models
from tests.gp.models import finite_difference, prior, random_inputs

structured_inputs = cache(models.structured_inputs)

TIED = prior(0.4)
TASKS = Tasks("task", ["joy", "fear", "never met"])
LOADINGS = Parameter.real([[1.0, 0.2], [-0.7, 0.5], [0.1, -0.9]])
PARTIAL = PartialTree("tree", prior(0.6), prior(0.5), leaf_weight=3)
KERNELS = {
    "bias": Bias(prior(0.7)),
    "dense linear": Linear("x", prior(0.3)),
    "sparse linear": Linear("grams", prior(0.3)),
    "matern52": Matern52("x", prior(0.8), prior(1.3)),
    "matern32": Matern32("x", prior(0.8), prior(1.3)),
    "se": SquaredExponential("x", prior(0.8), prior(1.3)),
    "matern52 ard": Matern52("x", prior(0.8), prior([0.7, 1.3, 4])),
    "matern32 ard": Matern32("x", prior(0.8), prior([0.7, 1.3, 4])),
    "se ard": SquaredExponential("x", prior(0.8), prior([0.7, 1.3, 4])),
    "polynomial": Polynomial("x", prior(0.3), prior(0.6), degree=3),
    "product": Product((Linear("grams", TIED), Matern32("x", prior(1), TIED), Bias(prior(2)))),
    "normalised": Normalised(Sum((Polynomial("x", TIED, prior(1)), Linear("grams", prior(2))))),
    "drift": Drift("time", "task", prior(1.3), 0.4, 0.7, Spells(0.5, 0.8, 1.0)),
    "offsets": Offsets("task", prior(0.6)),
    "coregional": Coregional(TASKS, LOADINGS, prior([0.3, 0.1, 0.6])),
    "coregional of rank 0": Coregional(TASKS, Parameter.real(np.zeros((3, 0))), prior(0.3)),
    "sum with a tie": Sum((Bias(TIED), Matern52("x", TIED, prior(2)), Linear("x", prior(1)))),
    "string": Subsequence("string", prior(0.6), prior(0.8), prior([1, 0.5, 2])),
    "subtree": SubsetTree("tree", prior(0.6), Parameter.real(0.0)),
    "sasstk": Normalised(SubsetTree("tree", prior([0.6, 0.3]), prior([0.4, 1.1]), ("A",), True)),
    "csptk": PARTIAL,
    "between pairs": BetweenPairs(Normalised(PARTIAL), "tree", "other"),
    "within pairs": WithinPairs(Normalised(PARTIAL), "tree", "other"),
}
every_kernel = pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)


def test_every_kernel_class_is_tested():
    modules = pkgutil.walk_packages(kernels.__path__, f"{kernels.__name__}.")
    classes = {
        member
        for module in modules
        for _, member in inspect.getmembers(importlib.import_module(module.name), inspect.isclass)
        if issubclass(member, Kernel) and not inspect.isabstract(member)
    }
    assert classes == {type(kernel) for kernel in KERNELS.values()}


@every_kernel
def test_gradient_matches_finite_differences(kernel):
    a, b = structured_inputs(150), structured_inputs(460, seed=1)  # more than one block of rows
    weights = np.random.default_rng(0).normal(size=(len(a), len(b)))
    weights.flags.writeable = False
    gradient = list(kernel.gradient(Pairs(a, b), weights))
    for parameter in parameters(kernel).values():
        expected = finite_difference(lambda k: np.vdot(weights, k(a, b)), kernel, parameter)
        assert_allclose(sum(g for p, g in gradient if p is parameter), expected, rtol=1e-5)


@every_kernel
def test_gram_matrix_is_a_covariance_with_the_stated_diagonal(kernel):
    inputs = structured_inputs(30).take([*range(30), 0, 1])
    gram = kernel(inputs, inputs)
    assert_allclose(gram, gram.T, atol=1e-12)
    assert_allclose(gram.diagonal(), kernel.diagonal(inputs), atol=1e-12)
    assert np.linalg.eigvalsh(gram).min() > -1e-10
    assert_allclose(kernel(inputs.take([4]), inputs), gram[[4]], atol=1e-12)


@every_kernel
def test_tiles_give_the_whole_matrix_and_gradient_time_after_time(kernel):
    inputs = structured_inputs(331)  # three bands of unequal size
    rng = np.random.default_rng(0)
    alpha, inverse = rng.normal(size=331), np.cov(rng.normal(size=(331, 5)))
    whole = list(kernel.gradient(Pairs(inputs, inputs), (np.outer(alpha, alpha) - inverse) / 2))
    gram = Gram(inputs)
    for _ in range(2):
        assert_allclose(np.tril(gram.lower(kernel)), np.tril(kernel(inputs, inputs)), atol=1e-12)
        tiled = list(gram.gradient(kernel, alpha, np.tril(inverse)))
        for parameter in parameters(kernel).values():
            found, expected = (sum(g for p, g in gs if p is parameter) for gs in (tiled, whole))
            assert_allclose(found, expected, rtol=1e-9)


def test_inner_products_are_computed_once_for_all_tiles_and_hyperparameters(monkeypatch):
    calls = []
    monkeypatch.setattr(linear, "inner_products", lambda a, b: calls.append(1) or a @ b.T)
    gram = Gram(random_inputs(200))
    for variance in (1, 2):
        gram.lower(Linear("x", prior(variance)))
    assert len(calls) == 1


def test_a_normalised_linear_kernel_is_the_cosine_even_with_an_empty_row():
    x = np.array([[3.0, 4.0], [0.0, 0.0], [-1.0, 2.0]])
    inputs, kernel = Inputs.of(x=x), Normalised(Linear("x", prior(7)))
    assert_allclose(kernel(inputs, inputs), cosine_similarity(x))
    assert_allclose(kernel.diagonal(inputs), [1, 0, 1])
    slopes = [slope for _, slope in kernel.gradient(Pairs(inputs, inputs), np.ones((3, 3)))]
    assert sum(slopes) == pytest.approx(0)


@pytest.mark.parametrize("sizes", [(1, 90), (90, 3), (60, 90)])
def test_sparse_products_equal_dense_ones(sizes):
    a, b = (random_inputs(size, seed=size)["grams"] for size in sizes)
    assert_allclose(inner_products(a, b), a.toarray() @ b.toarray().T, atol=1e-13)


@pytest.mark.parametrize("size", [1, 30, 90])
def test_an_index_changes_no_product(size):
    rows = random_inputs(size, seed=1)["grams"].toarray()
    rows[0] = 0
    few, pool = Inputs.of(grams=sparse.csr_array(rows)), random_inputs(70, seed=2)
    found = Linear("grams", prior(2))(few, pool.indexed())
    assert_allclose(found, 2 * rows @ pool["grams"].toarray().T, atol=1e-13)
