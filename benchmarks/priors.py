"""Scores each study with no labels and its family left out. --write rebuilds the built-in prior."""

import argparse
from importlib.resources import files

import numpy as np

from benchmarks.common import mean_and_error, print_table
from benchmarks.studies import FAMILIES, prior_without, study, unseen
from benchmarks.totals import POOLS, Trials
from gpal.learning.estimating.quote import quote
from gpal.learning.models import priors
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.sentences import ANYONE, Sentences


def score(name, model):
    pool, choice = study(name, model).pool, unseen(name, model)
    job = Sentences(pool.sentences.source, pool.sentences.mt, pool.sentences.tokens)
    blank = FittedModel.untrained(choice, Featuriser.for_model(choice, job))
    inputs = blank.featuriser.transform(job)
    rates = blank.predict(inputs)
    total = quote(blank.posterior, inputs.take, len(job), {ANYONE: 1.0}).total
    return (
        len(pool),
        np.corrcoef(np.log(rates.median()), np.log(pool.rates))[0, 1],
        np.mean(np.abs(rates.cdf(pool.rates) - 0.5) <= 0.4),
        *(np.array([total.seconds, *total.quantile([0.05, 0.95])]) / pool.seconds.sum()),
    )


def few_labels(repeats):
    """r of the rate on up to 1,000 other sentences, from raw text and random labels."""
    columns = [
        ("default", "none", (25, 200)),
        ("default", None, (25,)),
        ("aligned", None, (25, 200)),
    ]
    rows = []
    for name in POOLS:
        rows.append([name])
        for model, prior, sizes in columns:
            trials = Trials(name, choice=unseen(name, model, features="text", prior=prior))
            for size in sizes:
                found = []
                for repeat in range(repeats):
                    order = np.random.default_rng(repeat).permutation(len(trials.pool))
                    test = order[max(200, len(order) - 1000) :]
                    medians = trials.fit(order[:size]).predict(trials.inputs.take(test)).median()
                    found.append(np.corrcoef(medians, trials.pool.rates[test])[0, 1])
                rows[-1].append(mean_and_error(found))
    titles = [f"{m}{', no prior' * bool(p)}: {n}" for m, p, sizes in columns for n in sizes]
    print_table(["Pool", *titles], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=("default", "aligned"), default="default")
    parser.add_argument("--write", action="store_true", help="first rebuild it from all studies")
    parser.add_argument("--few", type=int, metavar="REPEATS", help="score a few labels instead")
    options = parser.parse_args()
    if options.few:
        few_labels(options.few)
        return
    if options.write:
        path = files(priors) / f"{options.model}.json"
        path.write_bytes(prior_without(None, options.model).to_file())
    scores = {name: score(name, options.model) for name in FAMILIES}
    print_table(
        ["Data set", "Labels", "r of the log rate", "80% coverage", "Quote over the truth (90%)"],
        [
            [
                name,
                f"{size:,}",
                f"{r:.3f}",
                f"{covered:.0%}",
                "{:.2f} ({:.2f}–{:.2f})".format(*total),
            ]
            for name, (size, r, covered, *total) in scores.items()
        ],
    )
    sizes, _, covered, *_ = np.transpose(list(scores.values()))
    print(f"Covered: {np.average(covered, weights=sizes):.1%} of all, {covered.mean():.1%} by set.")


if __name__ == "__main__":
    main()
