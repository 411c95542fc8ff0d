import pytest

from gpal.tags import tag_problems
from gpal.text.tokens import tokenize

SOURCE = "⟦1⟧a ⟦2⟧b⟦/2⟧⟦/1⟧⟦3/⟧"


def test_tags_are_not_tokens():
    assert tokenize("⟦1⟧H⟦/1⟧ello⟦2/⟧world⟦3/⟧!") == ["Hello", "world", "!"]


@pytest.mark.parametrize(
    ("post_edit", "problems"),
    [
        ("⟦3/⟧⟦2⟧b⟦/2⟧ ⟦1⟧a⟦/1⟧", []),
        (SOURCE + "⟦4/⟧", []),
        ("⟦1⟧a ⟦2⟧b⟦/2⟧⟦/1⟧", ["⟦3/⟧ is missing"]),
        (SOURCE + "⟦3/⟧⟦9/⟧", ["⟦3/⟧ is repeated", "⟦9/⟧ is not in the source"]),
        ("⟦1⟧a ⟦2⟧b⟦/1⟧⟦/2⟧⟦3/⟧", ["⟦/1⟧ is out of order"]),
    ],
)
def test_problems(post_edit, problems):
    assert tag_problems(SOURCE, "⟦4/⟧", post_edit) == problems
