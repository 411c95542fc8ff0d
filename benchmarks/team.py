"""What modelling translators gains on `en-es-team.tsv`: python -m benchmarks.team"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks.common import labelled_pool, languages, mean_and_error, print_table
from gpal.learning.choice import ModelChoice
from gpal.learning.evaluation import Fold, splits

POOL = "en-es-team"
SEED = 0


def one_label_each(pool):
    """For each sentence, the label of one of its translators, drawn at random."""
    order = np.random.default_rng(SEED).permutation(len(pool))
    _, first = np.unique(pool.groups[order], return_index=True)
    return pool.take(np.sort(order[first]))


def compare(title, pool, folds):
    """`default` with and without the names, on the first so many of the file's folds."""
    choice = ModelChoice(**languages(POOL))
    nameless = replace(pool, sentences=replace(pool.sentences, translator=None))
    parts = splits(pool, None, SEED)[:folds]
    without, named = (
        [Fold.of(split.fit(choice, each, SEED), each, split).scores for split in parts]
        for each in (nameless, pool)
    )
    rows = []
    for metric, name in (("nlpd", "NLPD"), ("mae", "MAE"), ("r", "r"), ("coverage80", "In 80%")):
        before, after = (np.array([getattr(s, metric) for s in x]) for x in (without, named))
        change = mean_and_error(after - before)
        rows.append((name, f"{before.mean():.3f}", f"{after.mean():.3f}", change))
    print(f"{title}: {len(pool):,} rows, {len(parts)} folds\n")
    print_table(("", "Without names", "With names", "Paired change"), rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--all-folds", type=int, choices=range(2, 11), default=10, help="folds scored on all rows"
    )
    folds = parser.parse_args().all_folds
    pool = labelled_pool(POOL)
    compare("One label per sentence", one_label_each(pool), 10)
    compare("All labels", pool, folds)


if __name__ == "__main__":
    main()
