import numpy as np
import pytest
from numpy.testing import assert_allclose

from gpal.devices import VARIABLE, device, on_device
from gpal.errors import InputError
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Normalised, Pairs, Subsequence
from gpal.gp.parameters import Parameter
from gpal.gp.structures import Structure

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def vectorised():
    pytest.importorskip("torch")
    from gpal.gp import vectorised

    return vectorised


def strings(seed, count, soft):
    """Of 0 to 40 symbols. If soft, letters match by their vectors, and digits only themselves."""
    rng = np.random.default_rng(seed)
    vectors = dict(zip("abcd", np.random.default_rng(0).normal(size=(4, 3)) / 2, strict=True))
    texts = [rng.choice(list("abcd12"), size) for size in (0, 1, *rng.integers(2, 40, count))]

    def structure(text):
        if not soft:
            return Structure.of(text)
        labels = ["" if symbol in vectors else symbol for symbol in text]
        return Structure.of(labels, None, [(s,) if s in vectors else () for s in text], vectors)

    return Inputs.of(x=list(map(structure, texts)))


def results(order, soft, normalised):
    kernel = Subsequence("x", *map(Parameter.positive, (0.6, 0.8, np.linspace(1, 2, order))))
    kernel = Normalised(kernel) if normalised else kernel
    a, b = strings(1, 40, soft), strings(2, 7, soft)
    found = [kernel.diagonal(a)]
    for pairs in (Pairs(a, a), Pairs(a, b)):
        weights = np.random.default_rng(3).normal(size=(len(pairs.a), len(pairs.b)))
        found += [kernel.matrix(pairs), *(slope for _, slope in kernel.gradient(pairs, weights))]
    return found


@pytest.mark.parametrize("order", [1, 2, 5])
@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize("normalised", [False, True])
def test_values_and_gradients_equal_the_compiled_kernels(order, soft, normalised):
    compiled = results(order, soft, normalised)
    with on_device("cpu"):
        for found, expected in zip(results(order, soft, normalised), compiled, strict=True):
            assert_allclose(found, expected, rtol=1e-9, atol=1e-9)


def test_no_batch_passes_the_bound(vectorised, monkeypatch):
    sizes, kernel = [], vectorised._kernel

    def watched(matches, *rest):
        sizes.append(matches.numel())
        return kernel(matches, *rest)

    monkeypatch.setattr(vectorised, "_kernel", watched)
    monkeypatch.setattr(vectorised, "_CPU_BATCH_ENTRIES", 20_000)
    monkeypatch.setenv(VARIABLE, "cpu")
    results(2, soft=False, normalised=False)
    assert 10_000 < max(sizes) <= 20_000


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "meta"])
def test_a_device_that_cannot_compute_is_refused_by_name(name):
    with pytest.raises(InputError, match=f"“{name}” cannot be used"), on_device(name):
        pass
    assert device() is None
