"""Tables 4.3, 4.4, 4.6, 5.3 and 5.8 and Figure 4.2 of Beck (2017)."""

import argparse

import numpy as np
import pandas as pd

from benchmarks.common import DATA, labelled_pool, languages, print_table
from benchmarks.text_kernels import EMOTIONS, shown
from gpal import TextRegressor
from gpal.learning.evaluation.metrics import score
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.fitted import FittedModel
from gpal.learning.sampling import capped_sample

WMT14_TRAINING = 650
# Pearson's r for each of EMOTIONS, in Tables 4.3 and 4.6, by the nearest model and its rank.
BY_EMOTION = {
    ("word-average", 0): (0.588, 0.464, 0.679, 0.531, 0.633, 0.336),
    ("soft-string", 0): (0.628, 0.508, 0.705, 0.569, 0.683, 0.423),
    ("embeddings", 0): (0.688, 0.573, 0.746, 0.636, 0.722, 0.445),
    ("embeddings", 2): (0.687, 0.578, 0.748, 0.638, 0.722, 0.466),
}
# Table 4.4: the gap decay, the match decay and the first three order weights.
SURPRISE = 7.36e-7, 0.0918, 12.37, 33.73, 154.51
# Table 5.8, for en-es, fr-en and en-de.
TREE_VALUES = {
    "matern52 on features: variance": (0.658, 15.208, 0.451),
    "source syntax: variance": (0.037, 0.146, 0.051),
    "mt syntax: variance": (0.008, 0.225, 0.086),
    "source syntax: decay": (9.9e-6, 2.5e-6, 1.8e-6),
    "source syntax: alpha": (0.504, 1.041, 0.625),
    "mt syntax: decay": (0.005, 0.568, 0.044),
    "mt syntax: alpha": (0.035, 0.411, 3.442),
}


def wmt14(options):
    """Table 5.3. A sentence's time is its median rate times its tokens."""
    pool = labelled_pool("en-es")
    train, test = map(pool.take, np.split(np.arange(len(pool)), [WMT14_TRAINING]))
    unaided = {"prior": "none", "features": "all", **languages("en-es")}
    choices = {
        ModelChoice("thesis", kernel="se", warp="tanh3", ard=True): "17.86 / 26.74",
        ModelChoice("thesis", kernel="matern32", warp="tanh3", ard=True): "17.64 / 26.47",
        ModelChoice("thesis", kernel="matern52", warp="tanh3", ard=True): "17.90 / 26.78",
        ModelChoice("thesis"): "–",
        ModelChoice("default", **unaided): "–",
        ModelChoice("aligned", **unaided): "16.77 / 26.17, the task's winner",
    }

    def row(name, rates, printed):
        errors = rates * test.sentences.tokens - test.seconds
        scores = f"{np.abs(errors).mean():.2f} / {np.sqrt((errors**2).mean()):.2f}"
        return shown(name, scores, printed)

    table = [row("The median rate", np.median(train.rates), "21.49 / 34.28, the task's baseline")]
    for choice, printed in choices.items():
        model = FittedModel.fit(choice, train.sentences, train.rates)
        table.append(row(choice, model.predict(test.sentences).median(), printed))
    print_table(["Model", "MAE / RMSE", "Table 5.3"], table)


def emotions(options):
    """Tables 4.3 and 4.6 and Figure 4.2. At rank 0 the emotions share only their kernel."""
    table = headlines()
    parts = table.fold % options.folds
    splits = [(table[parts != part], table[parts == part]) for part in range(options.folds)]
    errors = [(test[[*EMOTIONS]] - train[[*EMOTIONS]].median()).abs() for train, test in splits]
    maes = np.mean([each.mean() for each in errors], axis=0)
    rows, correlations = [shown("The median", *(f"– / {mae:.2f} / –" for mae in maes))], []
    for (name, rank), printed in BY_EMOTION.items():
        scores = []
        for train, test in splits:
            model = TextRegressor(name, rank=rank).fit(train.text, train[[*EMOTIONS]])
            found = model.predict_distribution(test.text)
            scores.append(list(map(score, found, test[[*EMOTIONS]].to_numpy(float).T)))
            if rank:
                correlations.append(model.correlations_)
        means = zip(np.mean(scores, axis=0), printed, strict=True)
        cells = (f"{nlpd:.2f} / {mae:.2f} / {r:.3f} ({theirs})" for (nlpd, mae, r), theirs in means)
        rows.append(shown(f"{name}, rank {rank}", *cells))
    print_table(["NLPD / MAE / r (the thesis's r)", *EMOTIONS], rows)
    lines = zip(EMOTIONS, np.mean(correlations, axis=0).round(2), strict=True)
    print_table(["Correlation", *EMOTIONS], [(name, *line) for name, line in lines])


def string_values(options):
    """Table 4.4, from all the headlines. Its match decay and weights depend on GloVe's lengths."""
    table = headlines()
    found = TextRegressor("soft-string").fit(table.text, table.surprise).hyperparameters_
    names = "gap decay", "match decay", "order weights"
    learned = np.hstack([found[f"source soft tokens: {name}"] for name in names])
    rows = {"gpal": learned, "Table 4.4": SURPRISE}
    print_table(
        ["Surprise", "Gap decay", "Match decay", "μ₁", "μ₂", "μ₃"],
        [(name, *(f"{x:.3g}" for x in values)) for name, values in rows.items()],
    )


def headlines():
    return pd.read_csv(DATA / "emotions" / "headlines.tsv", sep="\t")


def tree_values(options):
    """Table 5.8."""
    names, found = ("en-es", "fr-en", "en-de"), []
    for name in names:
        pool = labelled_pool(name)
        pool = pool.take(capped_sample(len(pool), options.labels, seed=0))
        model = FittedModel.fit(ModelChoice("thesis+sstk", ard=True), pool.sentences, pool.rates)
        found.append(model.named_hyperparameters)
        shown(name, len(pool), *(f"{found[-1][key]:.3g}" for key in TREE_VALUES))
    rows = [
        (key, *(f"{ours[key]:.3g} ({theirs:g})" for ours, theirs in zip(found, row, strict=True)))
        for key, row in TREE_VALUES.items()
    ]
    print_table(["Learned (Table 5.8)", *names], rows)


if __name__ == "__main__":
    parts = {f.__name__: f for f in (wmt14, emotions, string_values, tree_values)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--folds", type=int, default=2, choices=[2, 5, 10], help="of the headlines")
    parser.add_argument("--labels", type=int, default=600, help="of each pool, for Table 5.8")
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments)
