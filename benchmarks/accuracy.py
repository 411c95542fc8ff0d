"""Ten-fold accuracy on the thesis's own folds, beside its best figures and the baselines."""

import argparse

import numpy as np

from benchmarks.common import labelled_pool, print_table
from benchmarks.studies import QT21, unseen
from gpal.learning.evaluation.cross_validation import cross_validate

# NLPD, MAE and r: the best of the 15 models in Table 5.2 of Beck's thesis, figure by figure.
THESIS = {
    "en-es": (1.271, 0.790, 0.385),
    "fr-en": (0.751, 0.482, 0.323),
    "en-de": (1.566, 1.058, 0.369),
}
MODELS = {
    "all": ("default", "all", None),
    "text": ("default", "text", "none"),
    "aligned": ("aligned", "text", "none"),
    "ridge": ("ridge", "all", None),
    "svr": ("svr", "all", None),
}


def cells(summary):
    return [
        "–" if mean is None else f"{mean:.3f} ± {error:.3f}"
        for mean, error in zip(summary.mean.values(), summary.error.values(), strict=True)
    ]


def rows(name, models, jobs, most=None):
    pool = labelled_pool(name)
    if most:
        pool = pool.take(np.sort(np.random.default_rng(0).permutation(len(pool))[:most]))
    for model, features, prior in map(MODELS.get, models):
        choice = unseen(name, model, features=features, prior=prior)
        evaluation = cross_validate(choice, pool, jobs=jobs)
        yield name, str(choice), *cells(evaluation.model)
    yield name, "constant", *cells(evaluation.baseline)
    if name in THESIS:
        yield name, "thesis, best of 15", *(f"{figure:.3f}" for figure in THESIS[name]), "–"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pools", nargs="+", choices=[*THESIS, QT21], default=list(THESIS))
    parser.add_argument("--rows", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--jobs", type=int, default=1, help="folds to fit at once")
    parser.add_argument("--most", type=int, help="use a seeded sample of so many rows")
    options = parser.parse_args()
    for name in options.pools:
        headers = "Pool", "Model", "NLPD", "MAE", "r", "80% coverage"
        print_table(headers, rows(name, options.rows, options.jobs, options.most))


if __name__ == "__main__":
    main()
