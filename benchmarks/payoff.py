"""The forecast of what 100 more labels add, beside what they did add on held-out texts.

Ten labels are random, and the default strategy picks the rest, 25 at a time. Hyperparameters are
refitted at each size that is scored. As in a project, the forecast sees one evaluation label for
every three that train. The real fall is measured on other texts.
"""

import argparse

import numpy as np
import pandas as pd

from benchmarks.common import mean_and_error, print_table
from benchmarks.means import RatedPool
from benchmarks.studies import QT21
from benchmarks.totals import POOLS, Trials
from gpal.learning.estimating.payoff import MORE_LABELS, forecast
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.names import default_strategy

RATED = ("headlines", "mlqe-ro-en", "mlqe-en-de", "questions")
SIZES = (100, 200, 400)
MOST_HELD_OUT, MOST_CANDIDATES, BATCH = 1000, 1200, 25


def read(name):
    """Return an untrained model, the inputs, the labels, the rows to pick last, and sources."""
    if name in RATED:
        pool = RatedPool.read(name.removeprefix("mlqe-"))
        return pool.model, pool.inputs, pool.labels, np.zeros(len(pool.labels)), pool.sources
    times = Trials(name)
    last = times.picked_last(default_strategy(()))
    return times.model, times.inputs, times.pool.rates, last, times.pool.sentences.groups


def scores(model, inputs, labels):
    """Return the root mean square errors, and r or the accuracy.

    The errors are of the log rate, of each scale, or of one target's class scores together.
    """
    predicted = model.predict(inputs)
    if model.targets and model.targets[0].classes:
        error = np.sqrt(np.mean((predicted.latent_mean.T - labels) ** 2))
        return error, model.by_target(predicted)[0].accuracy(labels)
    if model.targets:
        found, truth = model.expected(predicted), labels.T
    else:
        found, truth = np.log([predicted.median()]), np.log([labels])
    r = np.mean([np.corrcoef(*pair)[0, 1] for pair in zip(found, truth, strict=True)])
    return np.sqrt(np.mean((found - truth) ** 2, axis=1)), r


def trial(model, inputs, labels, last, sources, seed):
    """Yield the forecast at each of `SIZES`, the real fall in the error, and the score's rise."""
    order = np.argsort(np.random.default_rng(seed).permutation(len(labels))[sources])
    held_out = order[: min(len(order) * 2 // 5, MOST_HELD_OUT)]
    reserved, test = np.split(held_out, [min(len(order) // 10, max(SIZES) // 3)])
    pool = order[~np.isin(sources[order], sources[held_out])][:MOST_CANDIDATES]
    strategy, candidates = default_strategy(model.targets), inputs.take(pool)
    taken, learner, found, said = list(range(FIRST_FIT)), None, {}, {}
    for size in sorted({FIRST_FIT, 50, *SIZES, *(size + MORE_LABELS for size in SIZES)}):
        while len(taken) < size:
            free = ~np.isin(np.arange(len(pool)), taken)
            picks = learner.pick(min(BATCH, size - len(taken)), free).rows
            learner.teach(candidates.take(picks), labels[pool[picks]])
            taken += picks.tolist()
        model = model.refit(candidates.take(taken), labels[pool[taken]])
        found[size] = scores(model, inputs.take(test), labels[test])
        if size <= max(SIZES):
            learner = Learner.of(model, candidates, strategy, seed, deferred=last[pool])
            learner.teach(*model.labels)
        if size in SIZES:
            rest, seen = inputs.take(np.delete(pool, taken)), reserved[: size // 3]
            said[size] = forecast(learner, rest, (inputs.take(seen), labels[seen]), size)
    for size in SIZES:
        (error, score), (later_error, later_score) = found[size], found[size + MORE_LABELS]
        real = 1 - np.mean(later_error / error)
        yield said[size]._asdict() | {"size": size, "real": real, "rise": later_score - score}


def cells(runs):
    forecast, real = 100 * runs.error_fall, 100 * runs.real
    return f"{forecast.mean():.1f}", mean_and_error(real, 1), f"{runs.rise.mean():.3f}"


def report(runs):
    headers = "Forecast, %", "Real fall, %", "Rise in r or accuracy"
    by_size = runs.groupby(["pool", "size"], sort=False)
    print_table(
        ["Pool", "Labels", *headers, "Stopped paying"],
        [[*key, *cells(own), f"{own.stopped_paying.mean():.0%}"] for key, own in by_size],
    )
    verdicts = runs.groupby([runs.pool.isin(RATED), "stopped_paying"])
    print_table(
        ["Ratings", "Stopped paying", "Forecasts", *headers],
        [[*key, len(own), *cells(own)] for key, own in verdicts],
    )
    means = by_size[["error_fall", "real"]].mean()
    print(f"Those means differ by {(means.error_fall - means.real).abs().mean():.1%} on average.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pools", nargs="+", default=(*POOLS, QT21, *RATED))
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--seed", type=int, default=2, help="the rule was chosen on 0 and 1")
    options, runs = parser.parse_args(), []
    for name in options.pools:
        data = read(name)
        for seed in range(options.seed, options.seed + options.trials):
            runs += [each | {"pool": name} for each in trial(*data, seed)]
    report(pd.DataFrame(runs))


if __name__ == "__main__":
    main()
