"""Fitting a catalogue model's hyperparameters, and when to fit them again."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp.arrays import Floats
from gpal.gp.fitting import AnyGP, SameGP
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.multitask import MultiTaskGP
from gpal.gp.parameters import Parameter, rewrite, with_values
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import FEATURES, TOKENS, TRANSLATOR
from gpal.learning.models.components import fit_dense
from gpal.learning.models.text_kernels import fit_in_stages
from gpal.learning.models.translators import team_among, with_people
from gpal.learning.sampling import capped_sample

REFIT_GROWTH = 1.25
# With fewer labels the warp is held: a step would close on them, or bend towards the prior's level.
_WARP_LABELS = 50


def fit_hyperparameters(
    choice: ModelChoice, gp: AnyGP, inputs: Inputs, labels: ArrayLike, seed: int = 0
) -> AnyGP:
    """Return `gp` with new hyperparameters, starting from its own."""
    gp.residuals(inputs, labels)  # so that a bad label is named by its place among them all
    labels = np.asarray(labels, dtype=float)
    if isinstance(gp, MultiTaskGP):
        return optimise_recipe(choice, gp, inputs, labels, seed)
    return _fit_times(choice, gp, inputs, labels, seed)


def _fit_times(choice: ModelChoice, gp: GP, inputs: Inputs, rates: Floats, seed: int) -> GP:
    """Fit a model of editing rates, with the translators' effects if it tells them apart."""
    if choice.knows_translators:
        people = team_among(inputs[TRANSLATOR].tolist())
        gp = with_people(gp, people, inputs[FEATURES].shape[1], choice.rank)
    if gp.trend and len(rates) < _WARP_LABELS:
        held = replace(gp, warp=rewrite(gp.warp, Parameter, lambda p: replace(p, fixed=True)))
        return replace(optimise_recipe(choice, held, inputs, rates, seed), warp=gp.warp)
    gp = optimise_recipe(choice, gp, inputs, rates, seed)
    if gp.trend is None:
        return gp
    # The prior and the drift are on the scale of the log rate, which the new warp has stretched.
    return with_values(gp, {gp.trend.unit: 1 / gp.warp.elasticity(rates, inputs[TOKENS])})


def optimise_recipe(
    choice: ModelChoice, model: SameGP, inputs: Inputs, labels: Floats, seed: int
) -> SameGP:
    """Optimise any model that has the recipe's kernel, on a capped, seeded sample of labels."""
    recipe = choice.recipe
    rows = capped_sample(len(inputs), recipe.max_labels, seed)
    sample = inputs.take(rows), labels[rows]

    def fit_base(base: SameGP) -> SameGP:
        if choice.text_kernels and not (choice.ard or recipe.restarts):
            return base  # its priors are start enough
        return fit_dense(base, *sample, ard=bool(choice.ard), restarts=recipe.restarts, seed=seed)

    return fit_in_stages(model, *sample, fit_base, seed)


def refit_due(fitted_on: int, labels: int) -> bool:
    """Whether a model last fitted when there were `fitted_on` labels (0: never) is out of date."""
    return labels >= max(FIRST_FIT, REFIT_GROWTH * fitted_on)
