"""Comparing conditions: Green's studies, savings planted in real times, and speed.

python -m benchmarks.comparisons [green] [planted] [speed] [--trials N]
"""

import argparse
import time
from dataclasses import replace

import numpy as np
import statsmodels.api as sm
from scipy.special import expit

from benchmarks.common import print_table, read_pool, spliced
from gpal.learning.comparisons.design import source_features
from gpal.learning.comparisons.ratios import Ratios
from gpal.learning.comparisons.times import Factor
from gpal.service.comparisons.computing import compare
from gpal.service.comparisons.observations import Observations
from gpal.service.comparisons.wording import in_figures
from gpal.service.files.times import Times

PLANTED = 0.75
#: A pool, how many of its sentences, and whether each keeps all its people or only one.
SETTINGS = [
    ("en-es", 858, False),
    ("fr-en", 2496, False),
    ("en-de", 2825, False),
    ("en-es-team", 1046, False),
    ("en-es-team", 1046, True),
    ("en-es-team", 60, False),
]


def green(_):
    rows = []
    for pair in ("en-ar", "en-de", "en-fr"):
        observed = Observations.of(Times.of_files([read_pool(f"green-{pair}")]))
        (found,) = compare(observed, "scratch").conditions
        ratios = found.total, found.with_flagged or found.total, found.geometric
        rows.append([pair, observed.too_long.sum(), *map(in_figures, ratios)])
    print_table(["Study", "Flagged", "Total hours", "With flagged times", "Geometric mean"], rows)


def planted(trials):
    rows = []
    for number, (name, size, overlap) in enumerate(SETTINGS):
        pool = Observations.of(Times.of_files([read_pool(name)], find_repeats=False)).times
        features, rng = source_features(pool), np.random.default_rng(number)
        found = [_trial(pool, features, size, overlap, rng) for _ in range(trials)]
        labels, raw, value, margin = np.array(found).T
        # A saving multiplies the times and the estimate alike, so one fit serves with and without.
        errors, inside = PLANTED * (np.exp(value) - 1), abs(value) <= margin
        rows.append(
            [
                name,
                f"{labels.mean():,.0f}",
                f"{PLANTED * raw.mean():.2f}",
                f"{PLANTED + errors.mean():.3f}",
                f"{abs(errors).mean():.3f}",
                f"{inside.mean():.0%}",
                f"{(value + margin < 0).mean():.0%}",
            ]
        )
    headers = ["Unadjusted", "Mean estimate", "Mean absolute error", "Coverage", "False savings"]
    print_table(["Pool", "Labels", *headers], rows)


def _trial(pool, features, size, overlap, rng):
    """Give one condition more often to slow people and long sentences, and compare."""
    sentences, people = pool.sentence.codes, pool.person.codes
    rows = rng.permutation(len(pool))
    if not overlap:
        rows = rows[np.unique(sentences[rows], return_index=True)[1]]
    rows = rows[np.isin(sentences[rows], rng.permutation(len(features))[:size])]
    pace = np.log(np.bincount(people, pool.seconds) / np.bincount(people, pool.words))
    leaning = _standard(pace[people]) + _standard(np.log1p(pool.words))
    is_new = rng.random(len(rows)) < expit(0.8 * leaning[rows])
    seconds = pool.seconds[rows] * np.where(is_new, PLANTED, 1)
    condition = Factor(is_new.astype(np.intp), ["old", "new"])
    times = replace(pool.take(rows), seconds=seconds, condition=condition)
    total = Ratios(times, "old", features[np.unique(sentences[rows])]).total("new")
    raw = seconds[is_new].mean() / seconds[~is_new].mean() / PLANTED
    return len(rows), raw, total.value - np.log(PLANTED), total.margin


def _standard(values):
    return (values - values.mean()) / (values.std() if np.ptp(values) else 1)


def speed(_, size=50_000, people=20):
    """On synthetic times, beside statsmodels' Poisson regression on the same columns."""
    file, rng = spliced("en-de", size), np.random.default_rng(0)
    records = [
        record._replace(document=f"d{n // 1000}", labels=(label,))
        for n, record in enumerate(file.records)
        for mt in [record.mts[0]._replace(engine=str(rng.choice(["a", "b", "c"])))]
        for work in [{"translator": f"t{n % people}", "order": n // people + 1}]
        for label in [record.labels[0]._replace(mt=mt, compared=True, **work)]
    ]
    rows = []

    def timed(title, work):
        start = time.process_time()
        result = work()
        rows.append([title, f"{time.process_time() - start:.1f}"])
        return result

    observed = timed(
        "Labels", lambda: Observations.of(Times.of_files([replace(file, records=records)]))
    )
    timed("The whole comparison", lambda: compare(observed, "a"))
    ratios, times = observed.ratios("a"), observed.times
    timed("One regression", lambda: ratios.total("b"))
    factors = times.condition, times.person, times.document
    dummies = [np.eye(len(each.names))[each.codes, 1:] for each in factors]
    columns = np.column_stack(
        [np.ones(len(times)), *dummies, ratios.features[times.sentence.codes]]
    )
    peer = sm.GLM(times.seconds, columns, family=sm.families.Poisson())
    timed("One regression in statsmodels", lambda: peer.fit(cov_type="HC0"))
    print_table([f"{size:,} labels", "CPU seconds"], rows)


if __name__ == "__main__":
    parts = {"green": green, "planted": planted, "speed": speed}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--trials", type=int, default=200)
    arguments = parser.parse_args()
    for part in arguments.parts or parts:
        parts[part](arguments.trials)
