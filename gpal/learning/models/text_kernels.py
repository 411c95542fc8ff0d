"""The kernels on the text that a model adds to its base, and their staged fit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gpal.gp import kernels
from gpal.gp.arrays import Floats
from gpal.gp.fitting import AnyGP, SameGP, optimise
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Kernel
from gpal.gp.parameters import Parameter, parameters, rewrite
from gpal.learning.models.catalogue import DENSE_VIEWS, PAIR, TEXT_KERNELS, View, column_of
from gpal.learning.models.text_views import SIMILARITY, TextViews
from gpal.learning.models.translators import TeamKernel
from gpal.learning.sampling import capped_sample

_VARIANCE = 0.04  # of the log rate, for each term
# Decays are learnt from so many labels, divided by the nodes in one. Comparing two structures
# costs more the more of their nodes match.
_NODE_BUDGETS: dict[View, int] = {
    "tokens": 30_000,
    "soft tokens": 7_000,
    "letters": 25_000,
    "syntax": 70_000,
    "lexical tree": 25_000,
    "soft tree": 20_000,
    "phrase tree": 20_000,
}
_DECAY_LABELS = 200, 1000


@dataclass(frozen=True)
class WithText(kernels.Sum):
    """The base model's kernel, and then the terms on the text (Beck, Eq. 5.5 and 5.6)."""


def text_terms(names: Sequence[str], text_views: TextViews) -> tuple[Kernel, ...]:
    return tuple(term for name in names for term in _terms(name, text_views))


def split(model: SameGP) -> tuple[SameGP, tuple[Kernel, ...]]:
    """The base model, and the terms on the text."""
    kernel = model.kernel.shared if isinstance(model.kernel, TeamKernel) else model.kernel
    terms = kernel.terms[1:] if isinstance(kernel, WithText) else ()
    return rewrite(model, WithText, lambda whole: whole.terms[0]), terms


def join(base: SameGP, terms: tuple[Kernel, ...]) -> SameGP:
    if not terms:
        return base
    if isinstance(team := base.kernel, TeamKernel):
        return replace(base, kernel=TeamKernel((WithText((team.shared, *terms)), *team.terms[1:])))
    return replace(base, kernel=WithText((base.kernel, *terms)))


def fit_in_stages(
    model: SameGP, inputs: Inputs, labels: Floats, fit_base: Callable[[SameGP], SameGP], seed: int
) -> SameGP:
    """Fit the base model, then the kernels' decays, then the rest again (after Beck, §5.4).

    Decays are learnt on a sample, since each step compares every two structures afresh. Once they
    are held, one comparison serves the whole of the last stage. ARD's lengthscales stay as the
    first stage leaves them.
    """
    base, terms = split(model)
    model = join(fit_base(base), terms)
    if not terms:
        return model
    if structural := _structural(model):
        rows = capped_sample(len(inputs), _decay_labels(structural, inputs), seed)
        arrays = [p for p in parameters(split(model)[0]).values() if p.value.ndim]
        model = optimise(model, inputs.take(rows), labels[rows], held=arrays)
    held = [p for kernel in _structural(model) for p in parameters(kernel).values()]
    held += [p for name, p in parameters(model).items() if "lengthscale" in name and p.value.ndim]
    return optimise(model, inputs, labels, held=held)


def _structural(model: AnyGP) -> list[kernels.Structural]:
    found: list[kernels.Structural] = []
    rewrite(model, kernels.Structural, found.append)
    return found


def _decay_labels(structural: Sequence[kernels.Structural], inputs: Inputs) -> int:
    def affordable(column: str) -> float:
        budget = next(b for view, b in _NODE_BUDGETS.items() if column.partition(" ")[2] == view)
        return budget / max(1.0, float(np.mean([len(each.labels) for each in inputs[column]])))

    return int(np.clip(min(affordable(kernel.column) for kernel in structural), *_DECAY_LABELS))


def _terms(name: str, text_views: TextViews) -> Iterator[Kernel]:
    view = TEXT_KERNELS[name].view
    columns = {side: column_of(side, view) for side in text_views.sides}
    if view in DENSE_VIEWS:
        for column in columns.values():
            if view == "embedding":  # two unrelated sentences are about 1.3 apart
                yield kernels.Matern52(column, _variance(2), Parameter.log_normal(1.5))
            else:
                yield kernels.Linear(column, _variance(5))
        if view == "embedding" and text_views.similarity:
            yield kernels.Linear(SIMILARITY, _variance(0.25))
    elif name.startswith(PAIR):
        first, second = columns.values()
        shared = _shape(name.removeprefix(PAIR), first, ())
        for on_pairs in (kernels.BetweenPairs, kernels.WithinPairs):
            yield kernels.Product((kernels.Bias(_variance()), on_pairs(shared, first, second)))
    else:
        for side, column in columns.items():
            shape = _shape(name, column, tuple(text_views.symbols[side]))
            yield kernels.Product((kernels.Bias(_variance()), shape))


def _shape(name: str, column: str, symbols: tuple[str, ...]) -> Kernel:
    family, _, composition = name.partition("-")
    kernel: Kernel
    if name.endswith("string"):
        orders = np.ones(5 if family == "char" else 3)
        kernel = kernels.Subsequence(column, _decay(0.5), _decay(0.5), Parameter.log_normal(orders))
    elif family.endswith("ptk"):
        composition = composition or "additive"
        kernel = kernels.PartialTree(column, _decay(0.4), _decay(0.4), composition=composition)
    else:
        symbols = symbols if name == "sasstk" else ()
        ones = np.ones(len(symbols) + 1)
        alpha = Parameter.real(0, fixed=True) if name == "subtree" else _decay(0.5, ones)
        kernel = kernels.SubsetTree(column, _decay(0.2, ones), alpha, symbols)
    return kernels.Normalised(kernel)


def _variance(times: float = 1.0) -> Parameter:
    return Parameter.log_normal(times * _VARIANCE)


def _decay(median: float, shape: Floats | float = 1.0) -> Parameter:
    """Return a decay of at most one, so that no fragment weighs more than a part of it."""
    return Parameter.log_normal(median * shape, most=1.0)
