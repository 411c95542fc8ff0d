"""The kernels on the text itself that a model's name can add, and what each of them reads."""

from typing import Literal, NamedTuple

#: A way to see a text. Its column in the inputs is named for the side and the view.
View = Literal[
    "tokens",
    "soft tokens",
    "letters",
    "syntax",
    "lexical tree",
    "soft tree",
    "phrase tree",
    "embedding",
    "word average",
]
TREE_VIEWS = frozenset[View](("syntax", "lexical tree", "soft tree", "phrase tree"))
SOFT_VIEWS = frozenset[View](("soft tokens", "soft tree", "phrase tree", "word average"))
DENSE_VIEWS = frozenset[View](("embedding", "word average"))

TREE_FORMS = ("grct", "lct")
USUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAIR = "pair-"


class Part(NamedTuple):
    view: View
    about: str


PARTS = {
    "embeddings": Part("embedding", "Sentence embeddings, and how alike the two sides are"),
    "string": Part("tokens", "Sequences of words, with gaps"),
    "soft-string": Part("soft tokens", "Sequences of words of like meaning"),
    "char-string": Part("letters", "Sequences of characters, with gaps"),
    "subtree": Part("syntax", "Whole subtrees"),
    "sstk": Part("syntax", "Subset trees"),
    "sasstk": Part("syntax", "Subset trees, with the commonest symbols untied"),
    "ptk": Part("lexical tree", "Partial trees"),
    "sptk": Part("soft tree", "Partial trees with words of like meaning"),
    "csptk": Part("phrase tree", "Partial trees with phrases, by adding words"),
    "csptk-multiplicative": Part("phrase tree", "Partial trees with phrases, by multiplying words"),
    "csptk-dilation": Part("phrase tree", "Partial trees with phrases, by dilation"),
    "csptk-subspace": Part("phrase tree", "Partial trees with phrases, in a support subspace"),
    "word-average": Part("word average", "A linear model of the average word vector"),
}
PARTS |= {
    PAIR + name: Part(PARTS[name].view, f"{name} within and between pairs of sentences")
    for name in ("string", "soft-string", "sstk", "ptk", "sptk", "csptk")
}


def column_of(side: str, view: View) -> str:
    return f"{side} {view}"
