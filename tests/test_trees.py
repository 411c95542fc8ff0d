import pytest

from gpal.errors import InputError
from gpal.trees import MAX_TREE_DEPTH, MAX_TREE_NODES, Tree, parse_tree


@pytest.mark.parametrize(
    "text",
    ["(S (N dogs) (V bark))", "(S(N(dogs))(V(bark)))", "( (S\n  ( N dogs )\n  (V bark)) )\n"],
)
def test_notations_read_alike(text):
    assert parse_tree(text) == Tree(("dogs", "N", "bark", "V", "S"), (0, 1, 0, 1, 2))


@pytest.mark.parametrize("text", ["", " ", "()", "( )"])
def test_no_text_has_no_nodes(text):
    assert parse_tree(text) == Tree((), ())


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("(S (N dogs)", "'S' is never closed"),
        ("(S (N dogs)))", "outside its brackets, at character 13"),
        ("dogs bark", "outside its brackets, at character 1"),
        ("(S a) (S b)", "outside its brackets, at character 7"),
        ("(S ((N dogs)))", "character 4 has no label"),
        ("(S " * (MAX_TREE_DEPTH + 1), "levels deep"),
        ("(S" + " x" * MAX_TREE_NODES + ")", "2,000 nodes"),
    ],
    ids=range(7),
)
def test_a_malformed_tree_is_refused_with_the_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        parse_tree(text)
