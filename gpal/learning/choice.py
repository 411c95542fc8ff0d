"""Which model a user asked for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from gpal.errors import InputError
from gpal.extras import Extra, require
from gpal.learning.text_parts import DENSE_VIEWS, PARTS, SOFT_VIEWS, TREE_FORMS, TREE_VIEWS, View

DEFAULT = "default"
GP_MODELS = (DEFAULT, "thesis", "constant")
TEXT_ALONE = "text alone"  # the base of a model that names none
BASELINES = ("ridge", "svr")  # from scikit-learn: they can be evaluated, but cannot pick
MODELS = (*GP_MODELS, *BASELINES)
KERNELS = ("se", "matern32", "matern52", "linear", "polynomial", "normalised-polynomial")
WARPS = ("none", "log", "tanh1", "tanh2", "tanh3", "log-tanh1", "log-tanh2", "log-tanh3")
Features = Literal["text", "given", "all"]
FEATURE_SETS: tuple[Features, ...] = get_args(Features)

MAX_RANK = 10
_MAX_KERNEL_PARTS = 8


def parse_kernel(kernel: str) -> list[list[str]]:
    """The terms of a sum such as `matern52+se*linear`, each as the names of its factors."""
    terms = [[name.strip() for name in term.split("*")] for term in str(kernel).split("+")]
    if sum(map(len, terms)) > _MAX_KERNEL_PARTS:
        raise InputError(f"A kernel can have at most {_MAX_KERNEL_PARTS} parts.")
    for term in terms:
        for name in term:
            _check("kernel", name, KERNELS, ", or join them with + and *")
    return terms


def parse_warp(warp: str) -> tuple[bool, int]:
    """Whether the warp starts with a logarithm, and how many tanh terms follow."""
    _check("warp", warp, WARPS)
    return warp.startswith("log"), int(warp[-1]) if "tanh" in warp else 0


def _check(kind: str, name: str, known: Sequence[str], hint: str = "") -> None:
    if name not in known:
        raise InputError(
            f"There is no {kind} called {name!r}. Choose from: {', '.join(known)}{hint}."
        )


@dataclass(frozen=True)
class ModelChoice:
    """A named recipe, and the parts of it that are overridden. None leaves a part as it is.

    The name is a base model, kernels on the text, or both, joined by +: `thesis+sstk`.
    """

    name: str = DEFAULT
    kernel: str | None = None
    warp: str | None = None
    ard: bool | None = None
    features: Features | None = None
    source_lang: str | None = None
    target_lang: str | None = None
    #: Of the coregionalisation between translators. At 0, their deviations are independent.
    rank: int | None = None
    encoder: str | None = None  # of sentences: a name on the Hugging Face hub, or a folder
    vectors: str | None = None  # of words: a GloVe or word2vec text file
    parser: str | None = None  # a spaCy pipeline, or the source's and the MT's with a comma between
    tree_form: str | None = None  # of the trees that a parser makes

    def __post_init__(self) -> None:
        self._check_name()
        if self.features not in (None, *FEATURE_SETS):
            raise InputError(f"The features must be text, given or all, not {self.features!r}.")
        if self.kernel is not None:
            parse_kernel(self.kernel)
        if self.warp is not None:
            parse_warp(self.warp)
        if self.base in BASELINES and (self.kernel or self.warp or self.ard):
            raise InputError(f"The model {self.name} has no kernel, warp or ARD to choose.")
        if self.base == "constant" and (self.kernel or self.ard):
            raise InputError("The model constant has no kernel or ARD to choose.")
        if self.rank is not None and not self.knows_translators:
            raise InputError(f"The model {self.name} has no rank to choose.")
        if self.rank is not None and (type(self.rank) is not int or not 0 <= self.rank <= MAX_RANK):
            raise InputError(f"The rank is a whole number from 0 to {MAX_RANK}, not {self.rank!r}.")

    @property
    def parts(self) -> list[str]:
        """The kernels on the text."""
        return [name for name in self.name.split("+") if name in PARTS]

    @property
    def base(self) -> str:
        """Kernels on the text stand alone, unless features or a kernel on them are chosen."""
        first = self.name.partition("+")[0]
        if first in MODELS:
            return first
        return DEFAULT if self.features or self.kernel or self.ard else TEXT_ALONE

    @property
    def views(self) -> set[View]:
        return {PARTS[part].view for part in self.parts}

    @property
    def knows_translators(self) -> bool:
        return self.base in (DEFAULT, TEXT_ALONE)

    def check_installed(self, *, given_trees: bool) -> None:
        """Refuses at once what would otherwise fail at the first fit."""
        needs: dict[Extra, object] = {
            "kernels": self.views - DENSE_VIEWS,
            "embeddings": "embedding" in self.views
            or (self.views & SOFT_VIEWS and not self.vectors),
            "parse": self.views & TREE_VIEWS and (self.parser or not given_trees),
        }
        for extra in filter(needs.get, needs):
            require(extra, f"The model {self.name}")
        if self.vectors and not os.path.isfile(self.vectors):
            raise InputError(f"There is no file of word vectors at {self.vectors}.")
        if self.encoder and os.path.isabs(self.encoder) and not os.path.isdir(self.encoder):
            raise InputError(f"There is no folder with a sentence encoder at {self.encoder}.")

    def _check_name(self) -> None:
        names = str(self.name).split("+")
        _check("model", names[0], [*MODELS, *PARTS], ", or join them with +")
        for name in names[1:]:
            _check("kernel on the text", name, list(PARTS))
        if len(set(names)) < len(names) or len(names) > _MAX_KERNEL_PARTS:
            raise InputError(f"A model has at most {_MAX_KERNEL_PARTS} parts, each named once.")
        if self.parts and self.base in BASELINES:
            raise InputError(f"The model {self.base} takes no kernel on the text.")
        if self.tree_form is not None:
            _check("tree form", self.tree_form, TREE_FORMS)
        for given, views, lacks in (
            (self.encoder, SOFT_VIEWS | {"embedding"}, "sentence encoder"),
            (self.vectors, SOFT_VIEWS, "word vectors"),
            (self.parser or self.tree_form, TREE_VIEWS, "trees"),
        ):
            if given and not self.views & views:
                raise InputError(f"The model {self.name} uses no {lacks}.")

    def __str__(self) -> str:
        ard = {None: None, True: "ARD", False: "isotropic"}[self.ard]
        warp = self.warp and f"{self.warp} warp"
        features = self.features and f"{self.features} features"
        rank = None if self.rank is None else f"rank {self.rank}"
        sources = self.encoder, self.vectors, self.parser, self.tree_form
        changes = ", ".join(filter(None, (self.kernel, warp, ard, features, rank, *sources)))
        return f"{self.name} ({changes})" if changes else self.name
