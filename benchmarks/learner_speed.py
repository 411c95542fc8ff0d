"""A step of the active learner beside modAL's, and a whole simulation on one core."""

import argparse
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

import gpal
from benchmarks import peers
from benchmarks.common import labelled_pool, print_table
from benchmarks.studies import unseen
from gpal.learning.picking.names import UNCERTAINTY, strategies_for
from gpal.learning.simulation.plan import SimulationPlan
from gpal.learning.simulation.workers import simulate

LABELS, POOL, FEATURES = 1000, 10_000, 17
STEPS, PEER_STEPS = 130, 7  # enough for two rewrites of the reference rows


def timed(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def step(learner, answers):
    rows = learner.query(1)
    learner.teach(rows, answers[rows])


def steps(options):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(LABELS + POOL, FEATURES))
    rates = np.exp(np.sin(features[:, 0]) + features[:, 1] / 3 + rng.normal(0, 0.5, len(features)))
    (X, pool), (y, answers) = np.split(features, [LABELS]), np.split(rates, [LABELS])
    model = gpal.GPRegressor().fit(X, y)

    # The floor is timed between the steps, so that both meet the same load and the same caches.
    cache, row = rng.normal(size=(LABELS, POOL)), rng.normal(size=LABELS)
    means = {}
    for strategy in strategies_for(()):
        learner = gpal.ActiveLearner(model, pool, strategy)
        turns = [(timed(step, learner, answers), timed(np.dot, row, cache)) for _ in range(STEPS)]
        means[strategy] = np.mean(turns, axis=0)

    threads = max(library["num_threads"] for library in threadpool_info())
    print(f"Query and teach: {LABELS:,} labels, a pool of {POOL:,}, {threads} BLAS threads.\n")
    floor = means[UNCERTAINTY][1]
    rows = [(f"gpal, {strategy}", *times) for strategy, times in means.items()]
    rows.append(("One pass over the cache", floor, floor))
    if options.peer:
        script = Path(__file__).with_name("modal_step.py")
        modal = peers.run(script, X=X, y=y, pool=pool, answers=answers, steps=PEER_STEPS)
        rows.append(("modAL on scikit-learn, by the clock", np.mean(modal), floor))
    print_table(
        ["Step", "Mean processor ms", "Passes over the cache"],
        [[name, f"{1e3 * t:,.1f}", f"{t / one:.2f}"] for name, t, one in rows],
    )


def simulation(_):
    pool, model = labelled_pool("en-de"), unseen("en-de")
    rows = []
    for strategy in (UNCERTAINTY, "variance-reduction", "per-second", "total"):
        start, processor = time.perf_counter(), time.process_time()
        (curve,) = simulate(
            pool, SimulationPlan((model,), (strategy,), budget=500, repeats=1), jobs=1
        )
        seconds = time.perf_counter() - start, time.process_time() - processor
        rows.append([strategy, len(curve.labels), *(f"{each:.1f}" for each in seconds)])
    print("`default` on en-de from 50 labels to 500, on one core, encoding and refits included.\n")
    print_table(["Strategy", "Steps scored", "Seconds", "Processor seconds"], rows)


if __name__ == "__main__":
    parts = {"steps": steps, "simulation": simulation}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--peer", action=argparse.BooleanOptionalAction, default=True)
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else parts:
        parts[part](arguments)
