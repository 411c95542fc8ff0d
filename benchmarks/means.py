"""How well a pool's mean is known from a few ratings: python -m benchmarks.means [TRIALS] [POOL…]

A trial follows the live loop: one rating in four is of the evaluation sample, ten more are random,
and the project's default strategy picks the rest. To save time, the hyperparameters are fitted
once, to 200 random ratings, and the kernel is tabulated. The truth is the mean of all the ratings.
"""

import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from benchmarks.common import DATA, print_table
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Kernel, Offsets, Sum
from gpal.gp.parameters import rewrite
from gpal.learning.estimating.averages import PoolRatings, PoolTexts, averages
from gpal.learning.estimating.means import Groups
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import TRANSLATOR, edited_by
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import label_matrix
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.names import default_strategy, reads_labels
from gpal.learning.sentences import ANYONE, Sentences
from gpal.service.importing.evaluation import EVALUATION_SHARE, MAX_EVALUATION
from gpal.service.trainer.reporting.averaging import SAMPLE
from gpal.targets import Target
from gpal.text.tokens import count_tokens

SIZES = (100, 200)
EMOTIONS = [f"{name}=0..100" for name in ("anger", "disgust", "fear", "joy", "sadness", "surprise")]
PAIR = ("source", "mt")
#: The file, its texts, its targets and the model.
POOLS = {
    "headlines": ("emotions/headlines", ("text",), EMOTIONS, "default"),
    "headlines-vectors": ("emotions/headlines", ("text",), EMOTIONS, "embeddings"),
    "ro-en-aligned": ("ratings/mlqe-ro-en", PAIR, ["da=0..100"], "aligned"),
    "ro-en": ("ratings/mlqe-ro-en", PAIR, ["da=0..100"], "default"),
    "en-de": ("ratings/mlqe-en-de", PAIR, ["da=0..100"], "default"),
    "ted": ("ratings/ted-en-de", PAIR, ["mqm=0..25"], "default"),
    "questions": ("questions/train", ("text",), ["coarse=ABBR,DESC,ENTY,HUM,LOC,NUM"], "default"),
}


@dataclass(frozen=True, eq=False)
class Tabulated(Kernel):
    """A kernel that is looked up by the inputs' row numbers."""

    table: np.ndarray

    def matrix(self, pairs):
        return self.table[np.ix_(pairs.a["row"], pairs.b["row"])].astype(float)

    def diagonal(self, inputs):
        return self.table.diagonal()[inputs["row"]].astype(float)

    def gradient(self, pairs, weights):
        yield from ()


@dataclass
class RatedPool:
    """A file in which every text has one rating."""

    model: FittedModel
    inputs: Inputs
    labels: np.ndarray
    raters: np.ndarray
    sources: np.ndarray
    wording: dict[int, tuple[str, str]]
    groups: Groups
    #: Of shape (texts, divisions).
    membership: np.ndarray
    divisions: list[str]

    @classmethod
    def read(cls, name):
        path, texts, targets, model = POOLS[name]
        table = pd.read_csv(DATA / f"{path}.tsv", sep="\t", keep_default_na=False)
        targets, choice = list(map(Target.parse, targets)), ModelChoice(model)
        first, second = [*(table[text].tolist() for text in texts), [""] * len(table)][:2]
        sentences = Sentences(first, second, table[texts[-1]].map(count_tokens).to_numpy())
        featuriser = Featuriser.for_model(choice, sentences, timed=False)
        divisions = [column for column in ("condition", "document") if column in table]
        keys = [(column, name) for column in divisions for name in table[column].unique()]
        membership = np.array(
            [[keys.index((c, name)) for name in table[c]] for c in divisions], dtype=int
        ).reshape(len(divisions), len(table))
        of_division = np.array([divisions.index(column) for column, _ in keys], dtype=int)
        return cls(
            FittedModel.untrained(choice, featuriser, targets),
            featuriser.transform(sentences),
            label_matrix(targets, table.to_dict("records")),
            table["rater"].to_numpy(str) if "rater" in table else np.full(len(table), ANYONE),
            pd.factorize(table[texts[0]])[0],
            dict(enumerate(zip(first, second, strict=True))),
            Groups(len(table), np.bincount(membership.ravel()), of_division),
            membership.T,
            divisions,
        )

    def tabulated(self):
        rows = np.arange(len(self.labels))
        model = self.model.refit(*self.rated(np.random.default_rng(0).permutation(rows)[:200]))
        gp, offsets = model.any_gp, []
        rewrite(gp.kernel, Offsets, offsets.append)
        blocks = (self.inputs.take(some) for some in np.array_split(rows, 8))
        table = np.vstack([gp.kernel(some, self.inputs).astype(np.float32) for some in blocks])
        gp = replace(gp, kernel=Sum((Tabulated(table), *offsets)))
        inputs = Inputs.of(row=rows, **{TRANSLATOR: self.inputs[TRANSLATOR]})
        return replace(self, model=replace(model, estimator=gp, labels=None), inputs=inputs)

    def rated(self, rows):
        return edited_by(self.inputs.take(rows), self.raters[rows].tolist()), self.labels[rows]

    def plain_means(self, rows):
        """The pool's and then each group's. A group with no row gets the pool's."""
        values = self.labels[rows]
        values = (values + 1) / 2 if self.model.targets[0].classes else values
        inside = [(self.membership[rows] == g).any(axis=1) for g in range(len(self.groups.sizes))]
        parts = [values, *(values[own] if own.any() else values for own in inside)]
        return np.array([part.mean(axis=0) for part in parts])


def trial(pool, seed):
    """Yield the arguments of `averages` after each of `SIZES` ratings."""
    rng, size = np.random.default_rng(seed), len(pool.labels)
    by_source = np.argsort(rng.permutation(size)[pool.sources], kind="stable")
    reserved = pool.sources[by_source[: min(int(EVALUATION_SHARE * size), MAX_EVALUATION)]]
    order = rng.permutation(size)
    is_reserved = np.isin(pool.sources[order], reserved)
    evaluation, candidates = order[is_reserved], order[~is_reserved][:SAMPLE]
    facts = pool.groups, pool.membership.tolist(), pool.sources, pool.inputs.take, pool.wording
    texts = PoolTexts(order[:SAMPLE], *facts)
    model, strategy = pool.model, default_strategy(pool.model.targets)
    taken = list(range(FIRST_FIT))
    learner = Learner.of(model, pool.inputs.take(candidates), strategy, seed)
    learner.teach(*pool.rated(candidates[taken]))
    for ratings in SIZES:
        while (left := ratings - min(ratings // 4, len(evaluation)) - len(taken)) > 0:
            count = min(left, 3) if reads_labels(strategy) else left
            picks = learner.pick(count, ~np.isin(np.arange(len(candidates)), taken)).rows
            learner.set_pending(pool.inputs.take([]))
            learner.teach(*pool.rated(candidates[picks]))
            taken += picks.tolist()
        rows = np.concatenate([candidates[taken], evaluation[: ratings // 4]])
        picked = np.isin(rows, candidates[taken[FIRST_FIT:]])
        yield model, PoolRatings(rows, pool.labels[rows], pool.raters[rows].tolist(), picked), texts


def table_rows(name, pool, found):
    """`found` has each trial's means at each size, for each target."""
    truth, rng = pool.plain_means(np.arange(len(pool.labels))), np.random.default_rng(0)
    parts = {"": [0]} | {
        f", by {division}": 1 + np.flatnonzero(pool.groups.divisions == number)
        for number, division in enumerate(pool.divisions)
    }
    figures = np.array([[np.concatenate([m[2:] for m in at], axis=-1) for at in t] for t in found])
    random = np.array(
        [
            [pool.plain_means(rng.choice(len(pool.labels), size, replace=False)) for size in SIZES]
            for _ in range(1000)
        ]
    )
    for part, rows in parts.items():
        value, low, high = figures[..., rows, :].transpose(2, 0, 1, 3, 4)
        covered = ((low <= truth[rows]) & (truth[rows] <= high)).mean(axis=(0, 2, 3))
        ours, theirs = (
            np.abs(x - truth[rows]).mean(axis=(0, 2)) for x in (value, random[:, :, rows])
        )
        ratios = (ours / theirs).mean(axis=-1)
        yield name + part, *(f"{c:.0%}, {r:.2f}" for c, r in zip(covered, ratios, strict=True))


def main(trials=60, *names):
    print("Coverage of 90% intervals, and mean error over that of as many random ratings")
    rows = []
    for name in names or POOLS:
        pool = RatedPool.read(name).tabulated()
        found = [[averages(*each) for each in trial(pool, seed)] for seed in range(int(trials))]
        rows += table_rows(name, pool, found)
    print_table(["Pool", *(f"{size} ratings" for size in SIZES)], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
