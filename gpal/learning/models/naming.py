"""A fitted GP's hyperparameters under plain names, such as "source tokens: gap decay"."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, TypeAlias

from gpal.gp import kernels
from gpal.gp.fitting import AnyGP
from gpal.gp.model import GP
from gpal.gp.multitask import LowRank
from gpal.gp.noise import ConstantNoise, LengthNoise, ScaledNoise
from gpal.gp.parameters import Parameter, parameters
from gpal.gp.tasks import TaskNoise
from gpal.gp.warps import Tanh

NamedValues: TypeAlias = dict[str, float | list[float] | list[list[float]]]

#: The names of the string and tree kernels' fields.
DECAYS: dict[type, dict[str, str]] = {
    kernels.Subsequence: {"gap": "gap decay", "match": "match decay", "orders": "order weights"},
    kernels.SubsetTree: {"decay": "decay", "alpha": "alpha"},
    kernels.PartialTree: {"gap": "gap decay", "depth": "depth decay"},
}
_KERNELS: dict[type, str] = {
    kernels.Linear: "linear",
    kernels.Polynomial: "polynomial",
    kernels.SquaredExponential: "se",
    kernels.Matern32: "matern32",
    kernels.Matern52: "matern52",
}
_OTHERS: dict[type, dict[str, str]] = {
    GP: {"mean": "mean"},
    kernels.Bias: {"variance": "level: variance"},
    kernels.Offsets: {"variance": "raters: variance"},
    ConstantNoise: {"level": "noise: variance"},
    LengthNoise: {"base": "noise: variance", "short": "noise: variance over tokens"},
    ScaledNoise: {"slopes": "noise: slopes on the features"},
    TaskNoise: {"scales": "noise: translators' factors"},
    Tanh: {"a": "warp: heights", "b": "warp: steepnesses", "c": "warp: shifts"},
}


def named_values(gp: AnyGP, features: Sequence[str]) -> NamedValues:
    """Return each learned hyperparameter once. ARD's lengthscales are named for the `features`."""
    paths = {p: path for path, p in reversed(parameters(gp).items())}
    found: NamedValues = {}
    for parameter in dict.fromkeys(parameters(gp).values()):
        if parameter.fixed or not parameter.value.size:
            continue
        for name, value in _entries(gp, paths[parameter].split("."), parameter, features):
            numbered = (f"{name} {n}" if n > 1 else name for n in range(1, len(found) + 2))
            found[next(each for each in numbered if each not in found)] = value
    return found


def _entries(
    gp: AnyGP, path: list[str], parameter: Parameter, features: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    owner, name, value = _at(gp, path[:-1]), _name(gp, path), parameter.value
    if path[-1] == "lengthscale" and value.ndim:
        yield from zip((f"{name} of {each}" for each in features), value.tolist(), strict=True)
    elif isinstance(owner, kernels.SubsetTree) and owner.symbols:
        symbols = *owner.symbols, "other symbols"
        yield from zip((f"{name} of {each}" for each in symbols), value.tolist(), strict=True)
    else:
        yield name, value.item() if value.size == 1 else value.tolist()


def _name(gp: AnyGP, path: list[str]) -> str:
    owner, field = _at(gp, path[:-1]), path[-1]
    kind = type(owner)
    if kind is kernels.Bias and "factors" in path:  # it scales the kernel that it multiplies
        return f"{_title(_at(gp, path[:-2])[1])}: variance"
    if kind in _OTHERS:
        return _OTHERS[kind][field]
    if kind is LowRank:
        covariance = "signal" if path[0] == "between" else "noise"
        return f"{covariance}: {'loadings' if field == 'loadings' else 'variance'}"
    if kind is kernels.Coregional:
        whose = "translators' deviations" if "factors" in path else "translators' offsets"
        return f"{whose}: {'loadings' if field == 'loadings' else 'variance'}"
    return f"{_title(owner)}: {DECAYS.get(kind, {}).get(field, field)}"


def _title(kernel: Any) -> str:
    if isinstance(kernel, kernels.Normalised):
        return _title(kernel.kernel)
    if isinstance(kernel, kernels.BetweenPairs | kernels.WithinPairs):
        return "between pairs" if isinstance(kernel, kernels.BetweenPairs) else "within pairs"
    column = kernel.column.replace("_", " ")
    return f"{_KERNELS[type(kernel)]} on {column}" if type(kernel) in _KERNELS else str(column)


def _at(node: Any, path: Sequence[str]) -> Any:
    return reduce(lambda x, step: x[int(step)] if step.isdigit() else getattr(x, step), path, node)
