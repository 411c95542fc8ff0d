import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from gpal.errors import InputError
from gpal.gp.inputs import Inputs
from tests.gp.models import random_inputs


@pytest.mark.parametrize("rows", [[], [3, 3, 0], (1, 2), slice(2, 5), np.arange(6) % 2 == 0])
def test_taken_and_joined_rows_keep_their_content_and_keys(rows):
    inputs = random_inputs(6)
    joined = Inputs.concatenate([inputs.take(rows), inputs])
    index = [*np.arange(6)[list(rows) if isinstance(rows, tuple) else rows], *range(6)]
    assert_array_equal(joined["grams"].toarray(), inputs["grams"].toarray()[index])
    assert_array_equal(joined["x"], inputs["x"][index])
    assert_array_equal(joined.keys, Inputs.of(**joined.columns).keys)


def test_rows_share_a_key_only_if_equal_in_every_column():
    keys = Inputs.of(
        x=[1.0, 1.0, 2.0, 1.0, 1.0],
        grams=sparse.csr_array([[1, 0], [1, 0], [1, 0], [0, 1], [1, 0]]),
        name=["a", "a", "a", "a", "b"],
    ).keys
    assert keys[0] == keys[1]
    assert len(set(keys)) == 4


def test_columns_of_different_lengths_are_refused():
    with pytest.raises(InputError, match="one length"):
        Inputs.of(x=[1.0], tokens=[1.0, 2.0])
