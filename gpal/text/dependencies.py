"""Trees from raw text: spaCy's dependencies, in the forms of Croce, Moschitti and Basili (2011)."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from gpal.errors import InputError
from gpal.extras import require
from gpal.languages import primary
from gpal.progress import Progress, silent
from gpal.text.cache import cached, fingerprint
from gpal.trees import Tree

#: Later tokens are left out, which keeps a tree within the limits of depth and size.
MAX_PARSED_TOKENS = 190


class Word(NamedTuple):
    lemma: str
    tag: str
    relation: str
    head: int  # its own position, for the root of a sentence

    @property
    def name(self) -> str:
        return f"{self.lemma}::{self.tag[:1].lower()}"


def usual_parser(language: str) -> str:
    code = primary(language)
    return f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_sm"


def parse(parser: str, texts: Sequence[str], progress: Progress = silent) -> list[list[Word]]:
    """Parse texts with the spaCy pipeline of that name, or in that folder."""
    state = fingerprint(parser)

    def compute(batch: list[str]) -> list[bytes]:
        pipeline = _load(parser, state)
        cut = (pipeline.make_doc(text)[:MAX_PARSED_TOKENS].as_doc() for text in batch)
        return [json.dumps(list(map(_word, doc))).encode() for doc in pipeline.pipe(cut)]

    found = cached(f"dependencies {state}", texts, compute, progress, "Parsing")
    return [[Word(*word) for word in json.loads(words)] for words in found]


def tree_of(words: Sequence[Word], form: str, *, compositional: bool = False) -> Tree:
    """Return a parse as a tree: a `grct` centres on grammatical relations, an `lct` on words.

    In the compositional forms, the central node also names the head and the modifier.
    """
    nodes: list[tuple[str, int]] = []

    def add(place: int) -> None:
        word = words[place]
        dependants = [at for at, other in enumerate(words) if other.head == place != at]
        head = "*::*" if word.head == place else words[word.head].name
        phrase = f"COMP##{word.relation}<{head},{word.name}>"
        lexeme, tag, relation = f"LEX##{word.name}", f"POS##{word.tag}", f"SYNT##{word.relation}"
        if form == "grct":
            for at in sorted([*dependants, place]):
                nodes.extend([(lexeme, 0), (tag, 1)]) if at == place else add(at)
            nodes.append((phrase if compositional else relation, len(dependants) + 1))
            return
        for at in dependants:
            add(at)
        leaves = [tag, relation, *[lexeme] * compositional]
        nodes.extend((label, 0) for label in leaves)
        nodes.append((phrase if compositional else lexeme, len(dependants) + len(leaves)))

    roots = [place for place, word in enumerate(words) if word.head == place]
    for root in roots:
        add(root)
    if len(roots) > 1:
        nodes.append(("SYNT##sentences", len(roots)))
    return Tree(tuple(label for label, _ in nodes), tuple(arity for _, arity in nodes))


def _word(token: Any) -> Word:
    lemma = (token.lemma_ or token.text).lower()
    return Word(lemma, token.tag_ or token.pos_, token.dep_.lower(), token.head.i)


@lru_cache(maxsize=2)
def _load(parser: str, state: str) -> Any:
    require("parse", "Making trees from raw text")
    import spacy

    try:
        pipeline = spacy.load(parser, exclude=["ner"])
    except Exception as error:  # a name may be any package or folder at all
        raise InputError(
            f"The spaCy pipeline “{parser}” cannot be loaded. Install it with: "
            f"python -m spacy download {parser}"
        ) from error
    if "parser" not in pipeline.pipe_names:
        raise InputError(f"The spaCy pipeline “{parser}” has no dependency parser.")
    return pipeline
