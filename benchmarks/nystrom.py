"""What inducing inputs cost in accuracy, and the time and memory that 50,000 labels take."""

import argparse
import resource
import time

import numpy as np

from benchmarks.common import labelled_pool, languages, mean_and_error, print_table, spliced
from gpal.gp.posterior import condition
from gpal.learning.evaluation.cross_validation import splits
from gpal.learning.evaluation.metrics import score
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.fitted import FittedModel
from gpal.service.estimating import datasets

POOL = "en-de"
CHOICE = ModelChoice(prior="none", **languages(POOL))
INDUCING = (None, 2000, 1000, 500, 100)


def accuracy(options):
    pool, nlpds = labelled_pool(POOL), []
    for split in splits(pool, None, 0)[: options.folds]:
        model, train, test = split.fit(CHOICE, pool, 0), *map(pool.take, split[1:])
        known, new = model.posterior.inputs, model.featuriser.transform(test.sentences)
        posteriors = (condition(model.gp, known, train.rates, m) for m in INDUCING)
        nlpds.append([score(each.predict(new), test.rates).nlpd for each in posteriors])
    rows = (
        (size or "exact", f"{own.mean():.3f}", mean_and_error(own - np.array(nlpds)[:, 0], 4))
        for size, own in zip(INDUCING, np.array(nlpds).T, strict=True)
    )
    print_table(["Inducing inputs", "NLPD", "Cost"], rows)


def scale(options):
    """From raw text to a posterior. The sentences are spliced, and their times synthetic."""
    pool = datasets.from_file(spliced(POOL, options.labels)).pool
    start = time.perf_counter()
    model = FittedModel.fit(CHOICE, pool.sentences, pool.rates)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    row = f"{model.posterior.size:,}", f"{seconds:.0f}", f"{peak / 2**20:.2f}"
    print_table(["Labels", "Seconds", "Peak GB"], [row])


if __name__ == "__main__":
    parts = {"scale": scale, "accuracy": accuracy}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--labels", type=int, default=50_000)
    parser.add_argument("--folds", type=int, default=10)
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else parts:
        parts[part](arguments)
