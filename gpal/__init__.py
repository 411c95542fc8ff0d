"""Active learning on texts, for ratings and post-editing times, with Gaussian Processes."""

from importlib import import_module
from typing import TYPE_CHECKING

from gpal.version import __version__ as __version__

if TYPE_CHECKING:
    from gpal.learning.active import ActiveLearner
    from gpal.learning.gram import gram
    from gpal.learning.regressor import GPRegressor
    from gpal.learning.risk import AsymmetricLinear, Linex
    from gpal.learning.text_estimators import TextClassifier, TextRegressor

__all__ = [
    "ActiveLearner",
    "AsymmetricLinear",
    "GPRegressor",
    "Linex",
    "TextClassifier",
    "TextRegressor",
    "gram",
]

# Loaded on first use: every command and worker imports this package, and few need scikit-learn.
_MODULES = {
    "ActiveLearner": "active",
    "AsymmetricLinear": "risk",
    "GPRegressor": "regressor",
    "Linex": "risk",
    "TextClassifier": "text_estimators",
    "TextRegressor": "text_estimators",
    "gram": "gram",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'gpal' has no attribute {name!r}")
    return getattr(import_module(f"gpal.learning.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
