"""The four tasks of Basili's slides: with the slides' kernels alone, and with gpal's others.

As on the slides, a kernel feeds an SVM. Its decays are those that `gpal.gram` starts from. The sum
of kernels and the SVM's C are chosen by cross-validation inside each split's training rows.
"""

import argparse
import csv
from collections import Counter
from itertools import product

import numpy as np
from joblib import Memory
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from benchmarks.common import DATA, print_table
from benchmarks.text_kernels import shown
from gpal import TextClassifier, gram
from gpal.learning.models.catalogue import SOFT_VIEWS, TEXT_KERNELS

PENALTIES = 1, 10
INNER_FOLDS = KFold(3)
ROWS = "commonest", "words", "slides", "best"


def read(path, label="label"):
    """Return the rows in a seeded order, so that the first few are a sample."""
    with (DATA / path).open(encoding="utf-8", newline="") as file:
        rows = [row | {"label": row[label]} for row in csv.DictReader(file, delimiter="\t")]
    return [rows[place] for place in np.random.default_rng(0).permutation(len(rows))]


def labels(rows):
    return np.array([row["label"] for row in rows])


def texts(rows, columns):
    return [[row[column] for column in columns] for row in rows]


def held_out(rows, column, value):
    return [r for r in rows if r[column] != value], [r for r in rows if r[column] == value]


def commonest(train, test):
    return "commonest class", [Counter(labels(train)).most_common(1)[0][0]] * len(test)


def bag_of_words(*columns):
    def predict(train, test):
        if len(set(labels(train))) == 1:
            return commonest(train, test)
        known, new = (list(map(" ".join, texts(rows, columns))) for rows in (train, test))
        model = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))
        return "linear SVM on TF-IDF", model.fit(known, labels(train)).predict(new)

    return predict


def gp(model, *columns, **options):
    def predict(train, test):
        fitted = TextClassifier(model, **options).fit(texts(train, columns), labels(train))
        return model, fitted.predict(texts(test, columns))

    return predict


def matrices(name, known, new, options):
    return [gram(name, *rows, **options).astype(np.float32) for rows in ([known], [new, known])]


def kernel(options, name, *columns, **settings):
    """Return a function from a split to its training and test matrices."""
    compute = Memory(options.cache, verbose=0).cache(matrices)
    if TEXT_KERNELS[name].view in {"embedding", *SOFT_VIEWS}:
        settings["encoder"] = options.encoder
    return lambda train, test: compute(name, texts(train, columns), texts(test, columns), settings)


def svm(known, classes, new, penalty):
    if len(set(classes)) == 1:
        return np.full(len(new), classes[0])
    return SVC(C=penalty, kernel="precomputed").fit(known, classes).predict(new)


def inner_accuracy(matrix, classes, penalty):
    right = [
        svm(matrix[np.ix_(a, a)], classes[a], matrix[np.ix_(b, a)], penalty) == classes[b]
        for a, b in INNER_FOLDS.split(classes)
    ]
    return np.concatenate(right).mean()


def best_of(kernels, *sums, most=None):
    """Predict by the best of these sums of `kernels`, from the first `most` training rows."""

    def predict(train, test):
        train, names = train[:most], {name for each in sums for name in each.split("+")}
        found, classes = {name: kernels[name](train, test) for name in names}, labels(train)

        def total(each, part):
            return sum(found[name][part] for name in each.split("+"))

        best, penalty = max(
            product(sums, PENALTIES), key=lambda x: inner_accuracy(total(x[0], 0), classes, x[1])
        )
        return best, svm(total(best, 0), classes, total(best, 1), penalty)

    return predict


def compare(splits, printed, options, **ways):
    """Print each way's accuracy over the test rows of all the splits, with its standard error."""
    truth, table = np.concatenate([labels(test) for _, test in splits]), []
    for name, predict in {"commonest": commonest, **ways}.items():
        if name not in options.rows:
            continue
        models, found = zip(*(predict(*split) for split in splits), strict=True)
        share = np.mean(np.concatenate(found) == truth)
        accuracy = f"{100 * share:.1f} ± {100 * np.sqrt(share * (1 - share) / len(truth)):.1f}"
        used = "; ".join(f"{model} ({count})" for model, count in Counter(models).most_common())
        table.append(shown(name, used, accuracy, printed.get(name, "–")))
    print_table(["Row", "Model (splits)", f"Accuracy on {len(truth):,}, %", "Slides"], table)


def paraphrase(options):
    pair = "sentence1", "sentence2"
    kernels = {
        "words": kernel(options, "pair-string", *pair, order_weights=[1]),
        "csptk": kernel(options, "pair-csptk", *pair, parser=options.parser),
    }
    compare(
        [held_out(read("pairs/mrpc.tsv"), "split", "test")],
        {"commonest": 65.4, "slides": 75.3},
        options,
        words=bag_of_words(*pair),
        slides=best_of(kernels, "csptk", "words+csptk", most=options.kernel_pairs),
        best=gp("aligned", *pair, encoder=options.encoder, source_lang="en", target_lang="en"),
    )


def metaphor(options):
    """The slides' figures are of other data."""
    rows, trees = read("metaphor/moh-x.tsv"), ("ptk", "csptk", "csptk-subspace")
    kernels = {name: kernel(options, name, "text", parser=options.parser) for name in trees}
    kernels["embeddings"] = kernel(options, "embeddings", "word", "text")
    compare(
        [held_out(rows, "fold", fold) for fold in sorted({row["fold"] for row in rows})],
        {"words": 71.3, "slides": 75.3},
        options,
        words=bag_of_words("text"),
        slides=best_of(kernels, *trees),
        best=best_of(kernels, "embeddings", *(f"{name}+embeddings" for name in trees)),
    )


def roles(options):
    """Each frame has a classifier of its own, as on the slides. They had fifty times the data."""
    rows, parts = read("roles/framenet.tsv", "role"), ("predicate", "argument")
    frames = [held_out(rows, "frame", frame)[1] for frame in sorted({r["frame"] for r in rows})]
    kernels = {name: kernel(options, name, "tree") for name in ("ptk", "sptk")}
    kernels["embeddings"] = kernel(options, "embeddings", *parts)
    compare(
        [held_out(frame, "split", "test") for frame in frames],
        {"slides": 88.9},
        options,
        words=bag_of_words(*parts),
        slides=best_of(kernels, "ptk", "sptk"),
        best=best_of(kernels, "ptk+embeddings", "sptk+embeddings", "+".join(kernels)),
    )


def questions(options):
    kernels = {
        "csptk": kernel(options, "csptk", "clct"),
        "string": kernel(options, "string", "text"),
        "embeddings": kernel(options, "embeddings", "text"),
    }
    compare(
        [[read(f"questions/{part}.tsv", "coarse") for part in ("train", "test")]],
        {"words": 86.3, "slides": 95.6},
        options,
        words=bag_of_words("text"),
        slides=best_of(kernels, "csptk"),
        best=best_of(kernels, "csptk+string", "csptk+embeddings", "+".join(kernels)),
    )


if __name__ == "__main__":
    tasks = {f.__name__: f for f in (paraphrase, metaphor, roles, questions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="+", choices=tasks)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--parser", default="en_core_web_sm", help="a spaCy pipeline or its folder")
    parser.add_argument(
        "--kernel-pairs", type=int, default=1000, help="that the SVMs on paraphrases learn from"
    )
    parser.add_argument("--cache", help="a folder that keeps the kernels' matrices between runs")
    arguments = parser.parse_args()
    for task in arguments.tasks:
        tasks[task](arguments)
