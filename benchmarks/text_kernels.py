"""Kernels on the text, beside the figures of Beck's thesis and Basili's slides."""

import argparse
import sys
import time

import numpy as np

from benchmarks.common import DATA, labelled_pool, languages, mean_and_error, print_table
from gpal import formats
from gpal.learning.evaluation.cross_validation import Fold, cross_validate, splits
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.fitted import FittedModel
from gpal.service.lab.targets import from_table

ENGLISH_ENCODER = "sentence-transformers/all-mpnet-base-v2"
EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise")

# Tables 5.6 and 5.7 as printed: NLPD, MAE and r on one split.
TREES = {
    "en-es": {
        "thesis": "1.275 / 0.784 / 0.441",
        "sstk": "1.346 / 0.824 / 0.324",
        "sasstk": "1.340 / 0.836 / 0.313",
        "thesis+sstk": "1.256 / 0.777 / 0.450",
        "thesis+sasstk": "1.280 / 0.824 / 0.362",
    },
    "fr-en": {"thesis": "0.805 / 0.489 / 0.397", "thesis+sstk": "0.787 / 0.479 / 0.387"},
    "en-de": {"thesis": "1.558 / 1.069 / 0.438", "thesis+sstk": "1.529 / 1.030 / 0.472"},
}
# Table 4.2, with GloVe vectors.
HEADLINES = {
    "linear": (ModelChoice("word-average", rank=0), "4.09 / 11.03 / 0.539"),
    "string": (ModelChoice("soft-string", rank=0), "4.06 / 10.53 / 0.586"),
    "independent": (
        ModelChoice("embeddings", rank=0, encoder=ENGLISH_ENCODER),
        "4.00 / 9.81 / 0.635",
    ),
    "multi-task": (ModelChoice("embeddings", encoder=ENGLISH_ENCODER), "4.02 / 9.85 / 0.640"),
    "multi-task, usual encoder": (ModelChoice("embeddings"), "–"),
}
# Each model's column of trees, and the slides' accuracy.
QUESTIONS = {
    "ptk": ("lct", "90.3%"),
    "sptk": ("lct", "92.2%"),
    "csptk": ("clct", "95.6%"),
    "csptk-multiplicative": ("clct", "94.6%"),
    "csptk-dilation": ("clct", "94.2%"),
    "csptk-subspace": ("clct", "93.3%"),
}
CHOOSING = 2000, 1500  # training questions that a kernel learns from, and is chosen on


def shown(*row):
    """On standard error at once, since a table takes long."""
    print(*row, f"({time.process_time():.0f} s)", sep="  ", file=sys.stderr)
    return row


def against_the_first(name, choices, folds, printed=None):
    pool, first = labelled_pool(name), None
    for choice in choices:
        parts = splits(pool, None, 0)[:folds]
        scores = np.array([[*Fold.run(choice, pool, s, 0).scores.values()][:3] for s in parts])
        first = scores if first is None else first
        ours = " / ".join(f"{mean:.3f}" for mean in scores.mean(axis=0))
        gains = ("–" if scores is first else mean_and_error(gain) for gain in (scores - first).T)
        yield shown(name, choice, folds, ours, *gains, printed[choice.name] if printed else "–")


def print_comparison(rows):
    headers = "Pool", "Model", "Folds", "NLPD / MAE / r", "Δ NLPD", "Δ MAE", "Δ r", "Thesis"
    print_table(headers, list(rows))


def trees(options):
    for name in options.pools or TREES:
        choices = [ModelChoice(model, ard="thesis" in model or None) for model in TREES[name]]
        print_comparison(against_the_first(name, choices, options.folds, TREES[name]))


def added_to_default(part, names, folds):
    for name in names:
        models = "default", f"default+{part}"
        choices = [
            ModelChoice(model, features="all", prior="none", **languages(name)) for model in models
        ]
        print_comparison(against_the_first(name, choices, folds))


def default_trees(options):
    added_to_default("sstk", options.pools or TREES, options.folds)


def embeddings(options):
    added_to_default("embeddings", options.pools or ["fr-en"], options.folds)


def examples(path, text, wanted):
    table = formats.read_table(path, (DATA / path).read_bytes())
    return from_table(table, [text], wanted).pool


def headlines(options):
    pool, rows = examples("emotions/headlines.tsv", "text", EMOTIONS), []
    for name in options.rows or HEADLINES:
        choice, printed = HEADLINES[name]
        found = cross_validate(choice, pool).model
        cells = (f"{found.mean[m]:.3f} ± {found.error[m]:.3f}" for m in ("nlpd", "mae", "r"))
        rows.append(shown(name, choice, *cells, printed))
    print_table(["Row", "Model", "NLPD", "MAE", "r", "Thesis"], rows)


def questions(options):
    """The best smoothed kernel is the one that does best inside the training questions."""

    def accuracy(choice, train, test):
        model = FittedModel.fit(choice, train.sentences, train.labels, targets=train.targets)
        (found,) = model.by_target(model.predict(test.sentences))
        return f"{found.accuracy(test.labels):.1%}"

    rows = []
    for name in options.rows or QUESTIONS:
        column, printed = QUESTIONS[name]
        choice = ModelChoice(name, encoder=None if name == "ptk" else options.encoder)
        train, test = (
            examples(f"questions/{p}.tsv", column, ["coarse"]) for p in ("train", "test")
        )
        order = np.random.default_rng(0).permutation(len(train))
        inner = accuracy(choice, *map(train.take, np.split(order, np.cumsum(CHOOSING))[:2]))
        outer = "–" if options.no_test else accuracy(choice, train, test)
        rows.append(shown(name, column, inner, outer, printed))
    print_table(["Model", "Trees", "Inside the training questions", "Test", "Slides"], rows)


if __name__ == "__main__":
    parts = {f.__name__: f for f in (trees, default_trees, embeddings, headlines, questions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--pools", nargs="+", choices=TREES)
    parser.add_argument("--folds", type=int, default=10, help="the first so many of a pool's ten")
    parser.add_argument("--rows", nargs="+", choices=[*HEADLINES, *QUESTIONS])
    parser.add_argument("--encoder", help="for the questions' word vectors")
    parser.add_argument("--no-test", action="store_true", help="leave the test questions unscored")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
