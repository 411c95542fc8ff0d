"""Quotes against true totals: from random and chosen labels, in real order, and with glances."""

import argparse
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from benchmarks.common import print_table
from benchmarks.studies import QT21, study, unseen
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Kernel, Linear
from gpal.gp.linalg import inner_products
from gpal.gp.parameters import Parameter, rewrite
from gpal.learning.estimating.quote import quote
from gpal.learning.estimating.shares import shares_so_far
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.columns import edited_by
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.hyperparameters import refit_due
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.trivial import picked_last
from gpal.learning.sentences import ANYONE

POOLS = ("en-es", "fr-en", "en-de")
GREEN = ("green-en-ar", "green-en-de", "green-en-fr")
EVALUATION_SHARE = 0.25


class Products:
    def __init__(self, column):
        self.table = inner_products(column, column)

    def __call__(self, a, b):
        return self.table[np.ix_(a, b)]


@dataclass(frozen=True)
class Tabulated(Kernel):
    """A linear kernel whose inner products are looked up: the same numbers, sooner."""

    products: Products
    variance: Parameter

    def matrix(self, pairs):
        return self.variance.value * self._look_up(pairs)

    def diagonal(self, inputs):
        return self.variance.value * self.products.table.diagonal()[inputs["row"]]

    def gradient(self, pairs, weights):
        yield self.variance, float(np.vdot(weights, self._look_up(pairs)))

    def _look_up(self, pairs):
        return pairs.compare(self.products, "row")


class Trials:
    """A pool as a project would hold it: all its text is known, and none of its times."""

    def __init__(self, name, pool=None, choice=None):
        self.pool = pool = pool or study(name).pool
        choice, text = choice or unseen(name), replace(pool.sentences, translator=None, order=None)
        model = FittedModel.untrained(choice, Featuriser.for_model(choice, text))
        full, ngrams = model.featuriser.transform(text), model.featuriser.ngrams

        def tabulate(kernel):
            if kernel.column not in ngrams:
                return kernel
            return Tabulated(Products(full[kernel.column]), kernel.variance)

        self.picked_last = cache(partial(picked_last, text))
        self.model = replace(model, estimator=rewrite(model.gp, Linear, tabulate))
        dense = {key: column for key, column in full.columns.items() if key not in ngrams}
        self.inputs = Inputs.of(**dense, row=np.arange(len(full)))
        few, same = full.take(slice(50)), self.inputs.take(slice(50))
        assert np.allclose(model.gp.kernel(few, few), self.model.gp.kernel(same, same))

    def choose(self, strategy, size, rng):
        """Return rows and their weights, and the last model.

        As in a project: a quarter go to evaluation, ten more are random, and the rest are picks.
        """
        order, model = rng.permutation(len(self.pool)), self.model
        if strategy == "random":
            return order[:size], np.ones(size), model
        aside = round(EVALUATION_SHARE * size)
        rows, reserved = order[:FIRST_FIT], order[-min(300, len(order) // 10) :]
        while len(rows) < size - aside:
            model = model.refit(self.inputs.take(rows), self.pool.rates[rows])
            learner = Learner(
                model.gp,
                self.inputs,
                strategy,
                seed=int(order[0]),
                deferred=self.picked_last(strategy),
            )
            learner.teach(*model.labels)
            sizes = range(len(rows), size - aside)
            until = next((n for n in sizes if refit_due(len(rows), n)), size - aside)
            free = np.isin(np.arange(len(order)), [*rows, *reserved], invert=True)
            rows = np.concatenate([rows, learner.pick(until - len(rows), free).rows])
        weights = np.arange(size) < aside + FIRST_FIT
        return np.concatenate([reserved[:aside], rows]), weights, model

    def fit(self, rows, weights=None, model=None, *, names=None, order=None, seconds=None):
        inputs = edited_by(self.inputs.take(rows), names or [ANYONE] * len(rows), order, weights)
        seconds = self.pool.seconds if seconds is None else seconds
        return (model or self.model).refit(inputs, seconds[rows] / self.pool.sentences.tokens[rows])

    def judge(self, model, rest, shares=None, seconds=None):
        """Return the quote's mean, low and high, and the flat rate's total, over the truth."""
        (inputs, rates), posterior = model.labels, model.posterior
        job = self.inputs.take(rest)
        total = quote(posterior, job.take, len(job), shares or shares_so_far(posterior)).total
        flat = np.average(rates, weights=inputs["tokens"]) * job["tokens"].sum()
        truth = (self.pool.seconds if seconds is None else seconds)[rest].sum()
        return np.array([total.seconds, *total.quantile([0.05, 0.95]), flat]) / truth

    def rest(self, model):
        """Return the rows of the sentences that have no label."""
        groups = self.pool.sentences.groups
        return np.flatnonzero(~np.isin(groups, groups[model.labels[0]["row"]]))


HEADERS = "Trials", "Covered", "High / low", "Error (bias)", "A flat rate's"


def summary(runs):
    mean, low, high, flat = np.transpose(runs)
    return (
        len(runs),
        f"{np.mean((low <= 1) & (high >= 1)):.0%}",
        f"{np.mean(high / low):.2f}",
        *(f"{abs(each - 1).mean():.1%} ({each.mean() - 1:+.1%})" for each in (mean, flat)),
    )


def sampled(options):
    """Labels with no order, chosen at random or by a strategy."""

    def rows():
        for name in options.pools:
            trials = Trials(name)
            for strategy in options.strategies:
                seeds = (np.random.default_rng([options.seed, n]) for n in range(options.trials))
                models = (trials.fit(*trials.choose(strategy, options.labels, s)) for s in seeds)
                yield name, strategy, *summary([trials.judge(m, trials.rest(m)) for m in models])

    print_table(["Pool", "Labels", *HEADERS], rows())


def in_order(options):
    """A person's first labels in the file, taken to be their order of work, and then the rest."""
    team = study("en-es-team").pool
    names = np.array(team.sentences.translator)
    people = [(f"en-es-team, {p}", "en-es-team", team.take(names == p)) for p in np.unique(names)]
    first, runs, rows = np.arange(options.labels), [], []
    for title, name, pool in [*((name, name, None) for name in POOLS), *people]:
        trials = Trials(name, pool)
        models = trials.fit(first, order=first + 1), trials.fit(first)
        runs.append([trials.judge(model, trials.rest(model)) for model in models])
        rows.append([title, *("{:.2f} ({:.2f}–{:.2f})".format(*run) for run in runs[-1])])
    print_table(["Quote over the truth (90%)", "With the order", "Without"], rows)
    both = zip(("With the order", "Without"), np.swapaxes(runs, 0, 1), strict=True)
    print_table(["", *HEADERS], [[title, *summary(each)] for title, each in both])


def green(options):
    """The first half of everyone's post-edits, in recorded order, and then each one's second."""
    runs = {True: [], False: []}
    for name in GREEN:
        trials = Trials(name)
        names, order = np.array(trials.pool.sentences.translator), trials.pool.sentences.order
        first = np.flatnonzero(order <= [np.median(order[names == each]) for each in names])
        for ordered, found in runs.items():
            places = order[first] if ordered else None
            model = trials.fit(first, names=names[first].tolist(), order=places)
            for person in np.unique(names):
                if len(rest := np.setdiff1d(np.flatnonzero(names == person), first)):
                    found.append(trials.judge(model, rest, {person: 1.0}))
    print_table(
        ["Green's people", *HEADERS],
        [["With the order", *summary(runs[True])], ["Without", *summary(runs[False])]],
    )


def glances(options):
    """A tenth of all sentences are accepted at a glance; 300 are labelled."""
    rows = []
    for name in options.pools:
        trials = Trials(name)
        for glance in (0.01, 0.5):
            runs = []
            for trial in range(max(options.trials // 20, 1)):
                rng = np.random.default_rng([options.seed, trial])
                seconds = np.where(rng.random(len(trials.pool)) < 0.1, glance, trials.pool.seconds)
                model = trials.fit(rng.permutation(len(seconds))[:300], seconds=seconds)
                runs.append(trials.judge(model, trials.rest(model), seconds=seconds))
            rows.append([name, f"{glance} s", *summary(runs)])
    print_table(["Pool", "A glance", *HEADERS], rows)


PARTS = {"sampled": sampled, "in-order": in_order, "green": green, "glances": glances}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--pools", nargs="+", default=(*POOLS, QT21))
    parser.add_argument("--strategies", nargs="+", default=("random", "uncertainty"))
    parser.add_argument("--labels", type=int, default=100)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for part in arguments.only:
        PARTS[part](arguments)
