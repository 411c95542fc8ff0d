"""Bracketed trees, in the Penn Treebank's notation or KeLP's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpal.errors import InputError

MAX_TREE_DEPTH = 200
MAX_TREE_NODES = 2000

_PIECE = re.compile(r"\(\s*([^\s()]*)|\)|[^\s()]+")


@dataclass(frozen=True)
class Tree:
    """The nodes in post-order, so that each follows its children."""

    labels: tuple[str, ...]
    arities: tuple[int, ...]


def parse_tree(text: str) -> Tree:
    """`(S (N dogs) (V bark))` and `(S(N(dogs))(V(bark)))` are one tree. No text has no nodes."""
    labels: list[str] = []
    arities: list[int] = []
    open_labels: list[str] = []
    counts = [0]  # of the children so far: at the top, then of each open node
    for piece in _PIECE.finditer(text):
        place = f"character {piece.start() + 1}"
        if not open_labels and (counts[0] or piece[1] is None):
            raise InputError(f"there is text outside its brackets, at {place}")
        if piece[1] is not None:
            if not piece[1] and open_labels:
                raise InputError(f"the bracket at {place} has no label")
            if len(open_labels) == MAX_TREE_DEPTH:
                raise InputError(f"it is more than {MAX_TREE_DEPTH} levels deep")
            open_labels.append(piece[1])
            counts.append(0)
            continue
        label, arity = (open_labels.pop(), counts.pop()) if piece[0] == ")" else (piece[0], 0)
        counts[-1] += 1
        if label or arity > 1:  # the Treebank puts a bare pair of brackets around each tree
            labels.append(label)
            arities.append(arity)
        if len(labels) > MAX_TREE_NODES:
            raise InputError(f"it has more than {MAX_TREE_NODES:,} nodes")
    if open_labels:
        raise InputError(f"the bracket of {open_labels[-1] or 'its root'!r} is never closed")
    return Tree(tuple(labels), tuple(arities))


def are_trees(texts: Sequence[str]) -> bool:
    """Return whether a column is meant as trees: most of its texts are in brackets."""
    return 2 * sum(text.strip()[:1] + text.strip()[-1:] == "()" for text in texts) > len(texts)


def check_tree(text: str, place: str) -> Tree:
    """`parse_tree`, with an error that names the place."""
    try:
        return parse_tree(text)
    except InputError as error:
        raise InputError(f"{place}: the tree cannot be read, because {error}.") from error
