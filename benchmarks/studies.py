"""The public studies by family, and priors that have not seen a given one."""

from dataclasses import replace
from functools import cache

from benchmarks.common import labelled_pool, languages
from gpal.learning.models.choice import ModelChoice
from gpal.learning.prior_fitting import Study, fit_prior

#: Neural MT. It has no `feat_*` columns, and no figures in the thesis.
QT21 = "qt21-en-de"
# The files of a family share sentences.
FAMILIES = {
    **dict.fromkeys(("en-es", "en-es-team", "wmt13-en-es", "pet-en-es"), "wmt"),
    **dict.fromkeys(("green-en-ar", "green-en-de", "green-en-fr"), "green"),
    **dict.fromkeys(("en-de", QT21), "en-de"),
    **{name: name for name in ("fr-en", "schwartz-es-en", "matos-en-fr")},
}


@cache
def study(name, model="default"):
    return Study.of(FAMILIES[name], labelled_pool(name), ModelChoice(model, **languages(name)))


@cache
def prior_without(family, model="default"):
    studies = [study(name, model) for name in FAMILIES if FAMILIES[name] != family]
    return fit_prior(f"{len(studies)} public data sets", studies)


def unseen(name, model="default", **options):
    """The model for a pool, with a prior built without that pool's family."""
    choice = ModelChoice(model, **languages(name), **options)
    if choice.prior_in_force is None:
        return choice
    return replace(choice, prior=prior_without(FAMILIES[name], choice.base))
