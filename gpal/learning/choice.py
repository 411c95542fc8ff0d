"""Which model a user asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from gpal.errors import InputError

DEFAULT = "default"
GP_MODELS = (DEFAULT, "thesis", "constant")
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
    """A named recipe, and the parts of it that are overridden. None leaves a part as it is."""

    name: str = DEFAULT
    kernel: str | None = None
    warp: str | None = None
    ard: bool | None = None
    features: Features | None = None
    source_lang: str | None = None
    target_lang: str | None = None
    #: Of the coregionalisation between translators. At 0, their deviations are independent.
    rank: int | None = None

    def __post_init__(self) -> None:
        _check("model", self.name, MODELS)
        if self.features not in (None, *FEATURE_SETS):
            raise InputError(f"The features must be text, given or all, not {self.features!r}.")
        if self.kernel is not None:
            parse_kernel(self.kernel)
        if self.warp is not None:
            parse_warp(self.warp)
        if self.name in BASELINES and (self.kernel or self.warp or self.ard):
            raise InputError(f"The model {self.name} has no kernel, warp or ARD to choose.")
        if self.name == "constant" and (self.kernel or self.ard):
            raise InputError("The model constant has no kernel or ARD to choose.")
        if self.rank is not None and self.name != DEFAULT:
            raise InputError(f"The model {self.name} ignores translators, so it has no rank.")
        if self.rank is not None and (type(self.rank) is not int or not 0 <= self.rank <= MAX_RANK):
            raise InputError(f"The rank is a whole number from 0 to {MAX_RANK}, not {self.rank!r}.")

    def __str__(self) -> str:
        ard = {None: None, True: "ARD", False: "isotropic"}[self.ard]
        warp = self.warp and f"{self.warp} warp"
        features = self.features and f"{self.features} features"
        rank = None if self.rank is None else f"rank {self.rank}"
        changes = ", ".join(filter(None, (self.kernel, warp, ard, features, rank)))
        return f"{self.name} ({changes})" if changes else self.name
