from dataclasses import replace

import numpy as np
import pytest

from gpal import formats
from gpal.learning.estimating.novelty import novelty
from gpal.service.estimating import datasets


@pytest.fixture(scope="module")
def text(shared_data):
    paths = (shared_data / "post-editing" / f"{name}.tsv" for name in ("en-es", "fr-en", "en-de"))
    files = (formats.read_file(path.name, path.read_bytes()) for path in paths)
    return [datasets.from_file(file).pool.sentences for file in files]


@pytest.mark.parametrize("labels", [20, 100, 500])
def test_silent_on_the_rest_of_a_pool_and_raised_for_another(text, labels):
    for pool in text:
        order = np.random.default_rng(labels).permutation(len(pool))
        known = pool.take(order[:labels])
        for size in (3, 200):
            assert novelty(known, pool.take(order[labels : labels + size])) == []
        for other in text:
            assert other is pool or novelty(known, other.take(slice(200)))


def test_raised_for_paragraphs_after_sentences(text):
    (warning,) = novelty(text[0], replace(text[0], tokens=10 * text[0].tokens))
    assert "much longer or shorter" in warning
