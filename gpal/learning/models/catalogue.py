"""What every name in a model means. A new model is one entry in `RECIPES`.

Importing this loads no numerical library, so that menus and help texts can list the names.
"""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

#: gpal's features of the text, the `feat_*` columns, both of these, or QuEst's 17 from the text.
Features = Literal["text", "given", "all", "quest"]
Option = Literal["kernel", "warp", "ard", "features", "rank"]

FEATURE_SETS: tuple[Features, ...] = get_args(Features)
KERNELS = ("se", "matern32", "matern52", "linear", "polynomial", "normalised-polynomial")
WARPS = ("none", "log", "tanh1", "tanh2", "tanh3", "log-tanh1", "log-tanh2", "log-tanh3")

#: The labels that a model's first fit needs.
FIRST_FIT = 10
#: A model keeps each label's features in memory, so it learns from at most so many.
MAX_TRAINING_LABELS = 50_000


@dataclass(frozen=True)
class Recipe:
    """How a named model is built and fitted."""

    about: str
    #: The function in `gpal.learning.models` that builds it from a choice and a featuriser.
    builder: str
    #: What a user may change. A model with a rank tells translators apart.
    options: tuple[Option, ...]
    #: If not, it is from scikit-learn, and can be evaluated but cannot pick or quote.
    is_gp: bool = True
    #: Where these are "given" and a pool has no `feat_*` column, QuEst's stand in for them.
    features: Features = "all"
    ngrams: bool = False
    #: Features are only standardised: neither clipped nor taken per token.
    plain: bool = False
    restarts: int = 0
    #: Hyperparameters are fitted on a sample of at most so many labels.
    max_labels: int = 1500
    #: Its built-in prior, a file in `priors`. Such a model also follows the order of work.
    prior: str | None = None
    #: It has the features that compare the source with the MT through an encoder.
    aligned: bool = False


DEFAULT = "default"
TEXT_ALONE = "text alone"  # the base of a model whose name has only kernels on the text

RECIPES = {
    DEFAULT: Recipe(
        "A warped Gaussian Process that reads the text and needs no tuning.",
        "recipes:default_gp",
        get_args(Option),
        ngrams=True,
        prior="default",
    ),
    "aligned": Recipe(
        "The default, and a multilingual encoder that compares the MT with its source. It predicts "
        "better, and takes time to read each sentence.",
        "recipes:default_gp",
        get_args(Option),
        ngrams=True,
        prior="aligned",
        aligned=True,
    ),
    "thesis": Recipe(
        "Beck's Matérn 5/2 with a log warp. It reads your own feature columns or, with none, "
        "computes his 17 QuEst features.",
        "recipes:thesis_gp",
        ("kernel", "warp", "ard", "features"),
        features="given",
        plain=True,
        restarts=2,
        max_labels=3000,
    ),
    "constant": Recipe(
        "One rate for every sentence. The baseline for the others.",
        "recipes:constant_gp",
        ("warp",),
    ),
    "ridge": Recipe(
        "Ridge regression, from scikit-learn.", "baselines:ridge", ("features",), is_gp=False
    ),
    "svr": Recipe(
        "Support vector regression, from scikit-learn.", "baselines:svr", ("features",), is_gp=False
    ),
    TEXT_ALONE: Recipe(
        "Only kernels on strings, trees or embeddings, chosen under Advanced.",
        "recipes:constant_gp",
        ("warp", "rank"),
        features="text",
    ),
}
MODELS = tuple(name for name in RECIPES if name != TEXT_ALONE)
GP_MODELS = tuple(name for name in MODELS if RECIPES[name].is_gp)


def models_for(targets: Sized, texts: int = 2) -> tuple[str, ...]:
    """Return the models that can pick for these targets, or with none for editing times."""
    if not targets:
        return GP_MODELS
    return tuple(name for name in (DEFAULT, "aligned") if texts == 2 or not RECIPES[name].aligned)


#: A representation of a text. Its column in the inputs is named for the side and the view.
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
USUAL_ALIGNER = "sentence-transformers/LaBSE"
PAIR = "pair-"


class TextKernel(NamedTuple):
    """A kernel on the text, which a model's name adds with +."""

    view: View
    about: str


TEXT_KERNELS = {
    "embeddings": TextKernel("embedding", "Sentence embeddings, and how alike the two sides are"),
    "string": TextKernel("tokens", "Sequences of words, with gaps"),
    "soft-string": TextKernel("soft tokens", "Sequences of words of like meaning"),
    "char-string": TextKernel("letters", "Sequences of characters, with gaps"),
    "subtree": TextKernel("syntax", "Whole subtrees"),
    "sstk": TextKernel("syntax", "Subset trees"),
    "sasstk": TextKernel("syntax", "Subset trees, with the commonest symbols untied"),
    "ptk": TextKernel("lexical tree", "Partial trees"),
    "sptk": TextKernel("soft tree", "Partial trees with words of like meaning"),
    "csptk": TextKernel("phrase tree", "Partial trees with phrases, by adding words"),
    "csptk-multiplicative": TextKernel(
        "phrase tree", "Partial trees with phrases, by multiplying words"
    ),
    "csptk-dilation": TextKernel("phrase tree", "Partial trees with phrases, by dilation"),
    "csptk-subspace": TextKernel(
        "phrase tree", "Partial trees with phrases, in a support subspace"
    ),
    "word-average": TextKernel("word average", "A linear model of the average word vector"),
}
TEXT_KERNELS |= {
    PAIR + name: TextKernel(
        TEXT_KERNELS[name].view, f"{name} within and between pairs of sentences"
    )
    for name in ("string", "soft-string", "sstk", "ptk", "sptk", "csptk")
}


def column_of(side: str, view: View) -> str:
    return f"{side} {view}"
