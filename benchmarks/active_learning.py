"""Figure 5.8 of the thesis over repeats, whether `default` needs half the thesis's labels, and the
error of a job's total for the hours spent."""

import argparse
import shutil
from dataclasses import dataclass, replace

import numpy as np
from joblib import Parallel, delayed
from plotly.subplots import make_subplots

from benchmarks.common import labelled_pool, mean_and_error, print_table
from benchmarks.studies import study, unseen
from benchmarks.totals import Trials
from gpal.gp.kernels import Kernel
from gpal.gp.posterior import condition
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import WEIGHT
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.names import strategies_for
from gpal.learning.simulation.plan import SimulationPlan
from gpal.learning.simulation.summary import summarise
from gpal.learning.simulation.workers import simulate

FIGURE_WARPS = {"en-es": "log", "fr-en": "tanh1", "en-de": "tanh1"}
COLOURS = {"uncertainty": "31,119,180", "observed-variance": "230,120,20", "random": "90,90,90"}
METRICS = {"nlpd": "NLPD", "mae": "MAE", "r": "r"}
#: What `total` can compare: its strategy, and whether the pool is shuffled first.
PICKERS = {
    **{strategy: (strategy, False) for strategy in strategies_for(())},
    "total-shuffled": ("total", True),
}
RANDOM_LABELS, QUEUE, TRIALS_A_FIT = 100, 10, 50


def run(options, name, model, strategies, budget, repeats):
    """Each strategy's curves, in the order of their repeats."""
    plan = SimulationPlan(
        (model,), strategies, 50, budget, options.repeats or repeats, options.seed
    )
    curves = sorted(simulate(labelled_pool(name), plan, jobs=options.jobs), key=lambda c: c.repeat)
    return {strategy: [c for c in curves if c.strategy == strategy] for strategy in strategies}


def at(curves, field, labels):
    """A fit that predicts one rate for all has no r, and counts as 0."""
    return np.array([getattr(curve, field)[curve.labels.index(labels)] or 0.0 for curve in curves])


def series_of(runs):
    return summarise(curve for curves in runs.values() for curve in curves)


def figure(options):
    rows, series = [], {}
    for name in options.pools:
        model = ModelChoice("thesis", warp=FIGURE_WARPS[name])
        runs = run(options, name, model, tuple(COLOURS), budget=500, repeats=10)
        series[name] = series_of(runs)
        for strategy, curves in runs.items():
            nlpds = [f"{at(curves, 'nlpd', labels).mean():.3f}" for labels in (50, 100, 200, 500)]
            gains = [at(curves, m, 500) - at(runs["random"], m, 500) for m in METRICS]
            against = ["–" if strategy == "random" else mean_and_error(gain) for gain in gains]
            r, hours = at(curves, "r", 500).mean(), at(curves, "seconds", 500).mean() / 3600
            rows.append([name, strategy, *nlpds, f"{r:.3f}", f"{hours:.1f}", *against])
    at_sizes = ["NLPD at 50", "100", "200", "500", "r at 500", "Hours"]
    print_table(["Pool", "Strategy", *at_sizes, *(f"Δ {m}" for m in METRICS.values())], rows)
    print_verdicts(series)
    if options.png:
        draw(series, options.png)


def half(options):
    rows, costs, series = [], [], {}
    for name in options.pools:
        model, strategies = unseen(name), ("per-second", "random")
        runs = run(options, name, model, ("variance-reduction", *strategies), 200, repeats=20)
        thesis = run(options, name, ModelChoice("thesis"), ("uncertainty",), 200, repeats=20)
        for metric in ("nlpd", "mae"):
            ours = at(runs["variance-reduction"], metric, 100)
            theirs = at(thesis["uncertainty"], metric, 200)
            means = f"{ours.mean():.3f}", f"{theirs.mean():.3f}"
            met = "yes" if ours.mean() <= theirs.mean() else "no"
            rows.append([name, METRICS[metric], *means, mean_and_error(ours - theirs), met])
        quick, random = (at(runs[strategy], "seconds", 200) / 3600 for strategy in strategies)
        gaps = (
            at(runs["per-second"], m, 200) - at(runs["random"], m, 200) for m in ("nlpd", "mae")
        )
        hours = f"{quick.mean():.2f}", f"{random.mean():.2f}", mean_and_error(random - quick, 2)
        costs.append([name, *hours, *map(mean_and_error, gaps)])
        series[name] = series_of(runs)
    print_table(["Pool", "Score", "default at 100", "thesis at 200", "Difference", "Met"], rows)
    print_table(["Pool", "Hours, per-second", "Hours, random", "Saved", "Δ NLPD", "Δ MAE"], costs)
    print_verdicts(series)


@dataclass(frozen=True, eq=False)
class Gram(Kernel):
    """A kernel at fixed hyperparameters, looked up by the rows of its pool."""

    table: np.ndarray

    def matrix(self, pairs):
        return self.table[pairs.a["row"]][:, pairs.b["row"]]

    def diagonal(self, inputs):
        return self.table.diagonal()[inputs["row"]]

    def gradient(self, pairs, weights):
        yield from ()


def pick_for(seconds, gp, inputs, pool, last, picker, seed):
    """Return the rows and weights of ten random labels and then picks, to fill `seconds`."""
    (strategy, shuffled), size = picker, len(pool)
    order = np.random.default_rng(seed).permutation(size)
    if strategy == "random":
        return order, np.ones(size)
    arranged = order if shuffled else np.arange(size)
    learner = Learner(gp, inputs.take(arranged), strategy, seed, deferred=last[arranged])
    rows, weights = order[:FIRST_FIT], np.ones(FIRST_FIT)
    new = rows
    while pool.seconds[rows].sum() < seconds:
        learner.teach(inputs.take(new), pool.rates[new])
        picks = learner.pick(QUEUE, np.isin(arranged, rows, invert=True))
        new = arranged[picks.rows]
        rows, weights = np.append(rows, new), np.append(weights, picks.weights)
    return rows, weights


def quote_after(seconds, gp, inputs, pool, rows, weights):
    """Return the relative error of the quote for the rest, and the labels that it took."""
    count = np.searchsorted(np.cumsum(pool.seconds[rows]), seconds) + 1
    known, rest = inputs.take(rows[:count]), np.setdiff1d(np.arange(len(pool)), rows[:count])
    known = replace(known, columns={**known.columns, WEIGHT: weights[:count]})
    posterior, job = condition(gp, known, pool.rates[rows[:count]]), inputs.take(rest)
    quoted = Calibration.of(posterior).moments(posterior.predict(job), job["tokens"])[0].sum()
    return quoted / pool.seconds[rest].sum() - 1, count


def total_errors(options, name):
    """Return an array of (trials, pickers, budgets, 2), for three quarters of the hours and all.

    So that there can be hundreds of trials, hyperparameters are held. Each fit serves several
    trials of every strategy, and is to a separate random sample.
    """
    pool = study(name).pool
    trials = Trials(name, pool := pool.take(~pool.flagged))
    inputs, last = trials.inputs, trials.picked_last
    hours, found = RANDOM_LABELS * pool.seconds.mean() * np.array([0.75, 1.0]), []
    pickers = [PICKERS[each] for each in ("random", *options.pickers)]
    for trial in range(options.repeats or 400):
        rng = np.random.default_rng([options.seed, trial])
        if trial % TRIALS_A_FIT == 0:
            gp = trials.fit(rng.permutation(len(pool))[:RANDOM_LABELS]).gp
            gp = replace(gp, kernel=Gram(gp.kernel(inputs, inputs)))
        seed, world = int(rng.integers(2**31)), (gp, inputs, pool)
        picked = (pick_for(hours[-1], *world, last(each[0]), each, seed) for each in pickers)
        found.append([[quote_after(spent, *world, *each) for spent in hours] for each in picked])
    return np.array(found)


def total(options):
    calls = (delayed(total_errors)(options, name) for name in options.pools)
    found = dict(zip(options.pools, Parallel(options.jobs, "multiprocessing")(calls), strict=True))
    found["All"] = np.concatenate(list(found.values()))
    rows = []
    for name, each in found.items():
        errors, labels = 100 * each[..., 0], each[..., -1, 1]
        random = np.abs(errors[:, 0, -1])
        for place, picker in enumerate(("random", *options.pickers)):
            sooner, error = np.abs(errors[:, place]).T
            gaps = [mean_and_error(error - random, 2) if place else "–"]
            gaps.append(mean_and_error(sooner - random, 2))
            bias, count = mean_and_error(errors[:, place, -1], 1), labels[:, place].mean()
            rows.append([name, picker, f"{count:.0f}", f"{error.mean():.2f}", bias, *gaps])
    against = ["Less random's", "The same, in three quarters of the hours"]
    print_table(["Pool", "Strategy", "Labels", "Error, %", "Bias, %", *against], rows)


def print_verdicts(series):
    for name, lines in series.items():
        for line in lines:
            if usual := next(iter(line.verdicts.values()), None):
                print(f"- {name}: {usual.text}")


def draw(series, path):
    from playwright.sync_api import sync_playwright

    shown = ("nlpd", "r")
    chart = make_subplots(len(shown), len(series), column_titles=list(series), shared_xaxes=True)
    for column, lines in enumerate(series.values(), start=1):
        for row, metric in enumerate(shown, start=1):
            for line in lines:
                x, band, colour = line.labels, line.scores[metric], COLOURS[line.strategy]
                place = {"mode": "lines", "row": row, "col": column}
                edge = {"x": x + x[::-1], "y": band.low + band.high[::-1], "line_width": 0}
                shade = {"fill": "toself", "fillcolor": f"rgba({colour},0.15)", "showlegend": False}
                chart.add_scatter(**edge, **shade, **place)
                look = {"line_color": f"rgb({colour})", "showlegend": row == column == 1}
                chart.add_scatter(x=x, y=band.mean, name=line.strategy, **look, **place)
            chart.update_yaxes(title=METRICS[metric], row=row, col=1)
        constant = lines[-1].labels, lines[-1].baseline["nlpd"]
        look = {"line": {"color": "black", "dash": "dot"}, "showlegend": column == 1}
        chart.add_scatter(x=constant[0], y=constant[1], name="constant", **look, row=1, col=column)
    chart.update_xaxes(title="Labels", row=len(shown))
    chart.update_layout(template="plotly_white", width=1100, height=560, margin={"t": 40, "b": 50})
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.set_content(chart.to_html(config={"staticPlot": True}))
        page.locator(".svg-container").screenshot(path=path)


if __name__ == "__main__":
    parts = {"figure": figure, "half": half, "total": total}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--pools", nargs="+", choices=FIGURE_WARPS, default=list(FIGURE_WARPS))
    parser.add_argument(
        "--repeats", type=int, help="instead of 10 (figure), 20 (half), 400 (total)"
    )
    parser.add_argument(
        "--pickers", nargs="+", choices=PICKERS, default=["total", "total-shuffled"]
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--png", help="where to draw the figure; needs Chromium")
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else parts:
        parts[part](arguments)
