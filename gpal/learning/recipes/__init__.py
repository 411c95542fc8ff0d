"""Named models: how each is built, fitted and stored."""

from gpal.learning.recipes.default import TYPICAL_RATE
from gpal.learning.recipes.named import (
    FIRST_FIT,
    build,
    choice_of,
    fit,
    fit_encoder,
    from_json,
    prepare,
    refit_due,
    to_json,
)
from gpal.learning.recipes.parts import dense_gp, fit_dense
from gpal.learning.recipes.trained import Trained, train

__all__ = [
    "FIRST_FIT",
    "TYPICAL_RATE",
    "Trained",
    "build",
    "choice_of",
    "dense_gp",
    "fit",
    "fit_dense",
    "fit_encoder",
    "from_json",
    "prepare",
    "refit_due",
    "to_json",
    "train",
]
