"""The labels that picks need to match 200 random ones on rating tasks, beside two peers'."""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import isotonic_regression
from threadpoolctl import threadpool_limits

from benchmarks import peers
from benchmarks.common import DATA, print_table
from gpal import formats
from gpal.gp.kernels import Linear
from gpal.gp.parameters import rewrite
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.names import RANDOM, default_strategy
from gpal.learning.simulation.plan import SimulationPlan
from gpal.learning.simulation.splitting import split
from gpal.learning.simulation.workers import simulate
from gpal.service.lab.targets import from_table

EMOTIONS = ["anger", "disgust", "fear", "joy", "sadness", "surprise"]
#: Each task's file, texts, targets and model.
TASKS = {
    "headlines": ("emotions/headlines.tsv", ["text"], EMOTIONS, "default"),
    "headlines-embeddings": ("emotions/headlines.tsv", ["text"], EMOTIONS, "embeddings"),
    "ro-en": ("ratings/mlqe-ro-en.tsv", ["source", "mt"], ["da"], "default"),
    "ro-en-aligned": ("ratings/mlqe-ro-en.tsv", ["source", "mt"], ["da"], "aligned"),
    "en-de": ("ratings/mlqe-en-de.tsv", ["source", "mt"], ["da"], "default"),
    "questions": ("questions/train.tsv", ["text"], ["coarse"], "default"),
}
FIRST, BUDGET, BATCH, TIMED_STEPS = 10, 200, 5, 64
SIZES = np.arange(FIRST, BUDGET + 1, BATCH)


def own_runs(pool, plan, model, inputs):
    """Each strategy's curves, and the processor time of a query and a label at the budget."""
    runs = {f"gpal, {strategy}": {"curves": []} for strategy in plan.strategies}
    for curve in simulate(pool, plan, jobs=1):
        runs[f"gpal, {curve.strategy}"]["curves"].append(curve.accuracy or curve.r)
    train = split(pool, plan, 0).train
    learner = Learner.of(model, inputs.take(train), plan.strategies[-1])
    labels, free = pool.labels[train], np.arange(len(train)) >= BUDGET
    learner.teach(learner.pool.take(~free), labels[~free])
    start = time.process_time()
    for _ in range(TIMED_STEPS):
        rows = learner.pick(1, free).rows
        learner.teach(learner.pool.take(rows), labels[rows])
        free[rows] = False
    runs[f"gpal, {learner.strategy}"]["step"] = (time.process_time() - start) / TIMED_STEPS
    return runs


def peer_runs(pool, plan, model, inputs):
    """The same from the peers. They get the model's columns, weighted as its priors weigh them."""
    terms = []
    rewrite(model.any_gp, Linear, terms.append)
    columns = [np.sqrt(term.variance.value) * inputs[term.column] for term in terms]
    vectors = sparse.hstack(list(map(sparse.csr_array, columns or [inputs["source embedding"]])))
    vectors = vectors.tocsr()[:, np.unique(vectors.tocsr().indices)]
    vectors = vectors / np.sqrt((vectors**2).sum() / len(pool))
    splits = {}
    for repeat in range(plan.repeats):
        own = vars(split(pool, plan, repeat))
        splits |= {f"{part}{repeat}": own[part] for part in ("train", "first", "test")}
    return peers.run(
        Path(__file__).with_name("active_peers.py"),
        peers.ACTIVE_LEARNERS,
        **{part: getattr(vectors, part) for part in ("data", "indices", "indptr")},
        **splits,
        labels=pool.labels,
        has_classes=pool.has_classes,
        sizes=SIZES,
        repeats=plan.repeats,
    )


def measure(task, repeats, with_peers):
    path, texts, targets, name = TASKS[task]
    pool = from_table(formats.read_table(path, (DATA / path).read_bytes()), texts, targets).pool
    choice, strategies = ModelChoice(name), (RANDOM, default_strategy(pool.targets))
    plan = SimulationPlan((choice,), strategies, FIRST, BUDGET, repeats, batch=BATCH)
    featuriser = Featuriser.for_model(choice, pool.sentences, timed=False)
    given = (
        FittedModel.untrained(choice, featuriser, pool.targets),
        featuriser.transform(pool.sentences),
    )
    runs = own_runs(pool, plan, *given) | (peer_runs(pool, plan, *given) if with_peers else {})

    means = {
        name: np.nan_to_num(np.array(run["curves"], float)).mean(axis=0)
        for name, run in runs.items()
    }
    rising = {name: isotonic_regression(mean).x for name, mean in means.items()}
    goal = rising[f"gpal, {RANDOM}"][-1]
    rows = []
    for name, run in runs.items():
        needed = SIZES[np.argmax(rising[name] >= goal)] if rising[name][-1] >= goal else "more"
        step = f"{1000 * run['step']:.1f}" if "step" in run else ""
        rows.append([task, name, f"{means[name][-1]:.3f}", needed, step])
    print_table(["Task", "Picks", "Score at 200", "Labels for random's", "A step, ms"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    with threadpool_limits(1):
        for each in options.tasks:
            measure(each, options.repeats, not options.no_peers)
