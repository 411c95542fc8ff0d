"""The matrix of any kernel on the text, for use outside a GP."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpal.devices import on_device
from gpal.errors import InputError
from gpal.gp import kernels
from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.parameters import Parameter, rewrite
from gpal.learning.models.catalogue import TEXT_KERNELS
from gpal.learning.models.naming import DECAYS
from gpal.learning.models.text_kernels import text_terms
from gpal.learning.models.text_views import TextViews
from gpal.learning.text_estimators import choice_of, sentences_of, text_rows
from gpal.trees import are_trees

_OPTIONS = "encoder", "vectors", "parser", "tree_form", "source_lang", "target_lang"
#: Each kind of kernel's fields, by their keywords.
_FIELDS: dict[type, dict[str, str]] = {
    kind: {name.replace(" ", "_"): field for field, name in names.items()}
    for kind, names in (DECAYS | {kernels.Matern52: {"lengthscale": "lengthscale"}}).items()
}


def gram(
    kernel: str, X: Any, Y: Any = None, *, device: str | None = None, **options: Any
) -> Floats:
    """Return the normalised kernel between each row of X and each of Y, or else of X.

    Rows are texts, pairs or bracketed trees. The `options` are hyperparameters, such as
    `gap_decay`, and those of `TextRegressor` that say how to read a text. Word vectors are centred
    on Y's words, so `gram(name, new, train)` agrees with `gram(name, train)`.
    """
    if str(kernel) not in TEXT_KERNELS:
        raise InputError(
            f"There is no kernel on the text called {kernel!r}. "
            f"Choose from: {', '.join(TEXT_KERNELS)}."
        )
    choice = choice_of(kernel, {name: options.pop(name, None) for name in _OPTIONS})
    rows = [text_rows(X)] if Y is None else [text_rows(X), text_rows(Y)]
    if not all(map(len, rows)):
        return np.zeros((len(rows[0]), len(rows[-1])))
    if rows[0].shape[1] != rows[-1].shape[1]:
        raise InputError("X and Y must both hold pairs, or both single texts.")
    have_trees = list(map(are_trees, rows[-1].T.tolist()))
    sides = [sentences_of(each, have_trees).canonical() for each in rows]
    choice.check_installed(given_trees=any(have_trees))
    with on_device(device):
        views = TextViews.fit(choice, sides[-1], [choice.source_lang, choice.target_lang])
        whole = _with(kernels.Sum(text_terms([kernel], views)), kernel, options)
        inputs = [Inputs.of(**views.columns(each)) for each in sides]
        return kernels.Normalised(whole)(inputs[0], inputs[-1])


def _with(whole: kernels.Kernel, name: str, values: dict[str, ArrayLike]) -> kernels.Kernel:
    known: list[str] = []

    def changed(part: Any) -> Any:
        own = _FIELDS[type(part)]
        known.extend(own)
        given = {key: own[key] for key in own.keys() & values}
        new = {f: _parameter(key, values[key], getattr(part, f)) for key, f in given.items()}
        return replace(part, **new)

    for kind in _FIELDS:
        whole = rewrite(whole, kind, changed)
    if unknown := sorted(values.keys() - known):
        has = ", ".join(dict.fromkeys(known)) or "none"
        raise InputError(f"{name} has no hyperparameter {unknown[0]!r}. It has {has}.")
    return whole


def _parameter(key: str, value: ArrayLike, usual: Parameter) -> Parameter:
    """Return a checked hyperparameter. The number of order weights sets the longest subsequence."""
    numbers = np.array(value, dtype=float)
    shape = (max(numbers.size, 1),) if key == "order_weights" else usual.value.shape
    fits = numbers.size == 1 or numbers.shape == shape
    if key == "lengthscale" and (numbers == 0).any():
        raise InputError("A lengthscale must be positive.")
    if not (fits and np.isfinite(numbers).all() and (numbers >= 0).all()):
        count = "one number" if np.prod(shape) == 1 else f"{np.prod(shape)} numbers"
        raise InputError(f"{key} needs {count}, finite and not negative, not {value!r}.")
    return Parameter.real(np.resize(numbers, shape))
