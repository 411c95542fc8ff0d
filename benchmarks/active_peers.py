"""scikit-activeml's and small-text's curves and steps on given splits. Run by `benchmarks.peers`.

Scales are predicted by ridge regression with its penalty tuned at every step, and classes by a
linear model. small-text has no regression.
"""

import json
import sys
import time
import warnings

import numpy as np
import small_text
from scipy import sparse
from skactiveml import pool as strategies
from skactiveml.classifier import SklearnClassifier
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.svm import LinearSVC

warnings.simplefilter("ignore")  # of classes that have no label yet
HERDING_CANDIDATES = 1500  # each of its picks costs their square

data = np.load(sys.argv[1])
vectors = sparse.csr_matrix((data["data"], data["indices"], data["indptr"]))
labels, sizes, has_classes = data["labels"], data["sizes"], bool(data["has_classes"])
classes = labels.argmax(axis=1)


def densely():
    """Dense rows with the same inner products, for scikit-activeml. The narrower form is used."""
    if vectors.shape[1] <= vectors.shape[0]:
        return vectors.toarray()
    common = vectors.getnnz(axis=0) > vectors.shape[0] / 20
    block, rare = vectors[:, common].toarray(), vectors[:, ~common]
    gram = block @ block.T + (rare @ rare.T).toarray()
    return np.linalg.cholesky(gram + 1e-8 * np.eye(len(gram))).astype(np.float32)


dense = densely()


class ActiveML:
    """`step` labels rows and returns the next picks; `score` is that of the labels so far."""

    def __init__(self, name, train, seed):
        self.X, self.truth, self.name = dense[train], labels[train], name
        self.y = np.full(len(train), np.nan)
        self.order = np.random.default_rng(seed).permutation(len(train))
        self.strategy = {
            "margin": lambda **o: strategies.UncertaintySampling("margin_sampling", **o),
            "MaxHerding": lambda **o: strategies.MaxHerding(metric_dict={"gamma": 0.5}, **o),
            "GreedySamplingX": strategies.GreedySamplingX,
        }[name](random_state=seed)
        self.is_label_free = name != "margin"

    def teach(self, rows):
        self.y[rows] = self.truth[rows].argmax(axis=1)
        if has_classes:
            model = LogisticRegression(C=30, tol=1e-3)
            self.model = SklearnClassifier(model, classes=np.arange(labels.shape[1]))
            self.model.fit(self.X[~np.isnan(self.y)], self.y[~np.isnan(self.y)])

    def query(self, count):
        options = {} if self.is_label_free else {"clf": self.model, "fit_clf": False}
        if self.name == "MaxHerding":
            options["candidates"] = self.order[np.isnan(self.y[self.order])][:HERDING_CANDIDATES]
        return self.strategy.query(self.X, self.y, batch_size=count, **options)

    def score(self, test):
        if has_classes:
            return np.mean(self.model.predict(dense[test]) == classes[test])
        known = ~np.isnan(self.y)
        ridge = RidgeCV(np.logspace(-1.5, 1.5, 7)).fit(self.X[known], self.truth[known])
        found = ridge.predict(dense[test]).reshape(len(test), -1)
        return np.mean([np.corrcoef(*x)[0, 1] for x in zip(found.T, labels[test].T, strict=True)])


class SmallText:
    is_label_free = False

    def __init__(self, name, train, seed):
        np.random.seed(seed)  # noqa: NPY002 (small-text draws from the global generator)
        self.truth, self.started = classes[train], False
        svm = small_text.ConfidenceEnhancedLinearSVC()
        factory = small_text.SklearnClassifierFactory(svm, labels.shape[1])
        strategy = getattr(small_text, name)()
        self.learner = small_text.PoolBasedActiveLearner(factory, strategy, self.dataset(train))

    @staticmethod
    def dataset(rows):
        return small_text.SklearnDataset(vectors[rows], classes[rows], np.arange(labels.shape[1]))

    def teach(self, rows):
        if self.started:
            self.learner.update(self.truth[rows])
        else:
            self.learner.initialize_data(rows, self.truth[rows])
        self.started = True

    def query(self, count):
        return self.learner.query(count)

    def score(self, test):
        # Its own `predict` numbers the classes wrongly until each has a label.
        found = LinearSVC.predict(self.learner.classifier.model, vectors[test])
        return np.mean(found == classes[test])


def curve(learner, first, test):
    """The score at each size. Picks that no label can change are asked for at once."""
    learner.teach(first)
    scores = [learner.score(test)]
    ahead = list(learner.query(int(sizes[-1] - sizes[0]))) if learner.is_label_free else []
    for count in np.diff(sizes).tolist():
        learner.teach(ahead[:count] or learner.query(count))
        del ahead[:count]
        scores.append(learner.score(test))
    return list(map(float, scores))


def step_seconds(learner):
    start = time.process_time()
    for _ in range(3):
        learner.teach(learner.query(1))
    return (time.process_time() - start) / 3


RUNS = [
    ("scikit-activeml", ActiveML, "MaxHerding"),
    ("scikit-activeml", ActiveML, "GreedySamplingX"),
]
if has_classes:
    RUNS = [("scikit-activeml", ActiveML, "margin"), ("small-text", SmallText, "BreakingTies")]
results = {}
for library, kind, name in RUNS:
    curves = []
    for repeat in range(data["repeats"]):
        train, first, test = (data[f"{part}{repeat}"] for part in ("train", "first", "test"))
        learner = kind(name, train, repeat)
        curves.append(curve(learner, first, test))
    results[f"{library}, {name}"] = {"curves": curves, "step": step_seconds(learner)}
print(json.dumps(results))
