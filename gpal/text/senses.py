"""Which nodes of a string or tree stand for words, and so may match by meaning."""

import re
from typing import NamedTuple

from gpal.tags import strip_tags
from gpal.text.tokens import tokenize
from gpal.trees import Tree

# Longer texts are cut, since a kernel's cost grows with the product of two lengths.
MAX_WORDS, MAX_CHARACTERS = 200, 500

_LEXEME = re.compile(r"LEX##(.+)::([^:]*)")
_PHRASE = re.compile(r"(COMP##[^<]*)<(.+?)::([^:,]*),(.+)::([^:]*)>")


class Meaning(NamedTuple):
    kind: str  # what must still be equal, such as the part of speech
    words: tuple[str, ...]  # none, a word, or a head and its modifier; in lower case


def word_string(text: str) -> Tree:
    words = tuple(token.lower() for token in tokenize(text)[:MAX_WORDS])
    return Tree(words, (0,) * len(words))


def character_string(text: str) -> Tree:
    characters = tuple(" ".join(strip_tags(text).lower().split())[:MAX_CHARACTERS])
    return Tree(characters, (0,) * len(characters))


def meanings(tree: Tree, *, phrases: bool = False) -> list[Meaning]:
    """Words are KeLP's LEX nodes, and plain leaves with a letter or a digit in them."""
    found = []
    for node, (label, arity) in enumerate(zip(tree.labels, tree.arities, strict=True)):
        if lexeme := _LEXEME.fullmatch(label):
            found.append(Meaning(f"LEX##::{lexeme[2]}", (lexeme[1].lower(),)))
        elif phrases and (phrase := _PHRASE.fullmatch(label)):
            relation, head, head_tag, modifier, tag = phrase.groups()
            pair = (modifier if head == "*" else head).lower(), modifier.lower()
            found.append(Meaning(f"{relation}<{head_tag},{tag}>", pair))
        elif arity == 0 and "##" not in label and any(map(str.isalnum, label)):
            tagged = tree.arities[node + 1 : node + 2] == (1,)
            tag = tree.labels[node + 1][:1].lower() if tagged else ""
            found.append(Meaning(f"LEX##::{tag}", (label.lower(),)))
        else:
            found.append(Meaning(label, ()))
    return found


def words_of(tree: Tree) -> str:
    """A tree's text, as near as it can be told."""
    return " ".join(meaning.words[0] for meaning in meanings(tree) if meaning.words)
