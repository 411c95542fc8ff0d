"""Build the thesis's three pools from a clone of github.com/beckdaniel/gp_tk_qe."""

import argparse
import csv
import io
import re
import sys
from pathlib import Path

import numpy as np

from benchmarks.common import DATA
from gpal.errors import InputError
from gpal.trees import check_tree

POOLS = "en-es", "fr-en", "en-de"
FILES = "time", "feats.17", "source.trees", "target.trees"
#: QuEst's 17 baseline features, in the order of `feats.17`.
FEATURES = (
    *("src_tokens", "mt_tokens", "src_token_length", "src_lm", "mt_lm", "mt_occurrences"),
    *("src_translations_02", "src_translations_001"),
    *(f"src_{n}gram_q{quartile}" for n in ("uni", "bi", "tri") for quartile in (1, 4)),
    *("src_seen", "src_punct", "mt_punct"),
)
HEADERS = (
    *("id", "source", "mt", "seconds", "mt_tokens", "fold"),
    *(f"feat_{name}" for name in FEATURES),
    *("source_tree", "mt_tree"),
)
#: The parsers' spellings of punctuation.
UNESCAPED = {"``": '"', "''": '"', "=LRB=": "(", "=RRB=": ")", "-LRB-": "(", "-RRB-": ")"}
UNESCAPED |= {"-LSB-": "[", "-RSB-": "]"}


def folds(size):
    """Return each row's fold: the thesis shuffles the rows with seed 1000, and cuts ten runs."""
    found = np.empty(size, dtype=int)
    for fold, rows in enumerate(np.array_split(np.random.RandomState(1000).permutation(size), 10)):
        found[rows] = fold
    return found


def leaves(text, place):
    check_tree(text, place)
    words = re.findall(r" ([^ ()]+)", text)  # a token such as 5 1/2 holds a no-break space
    return " ".join(UNESCAPED.get(word, word) for word in words)


def pool(folder):
    """Return the table of one folder of the repository's `data`."""
    columns = [(folder / name).read_text("utf-8").rstrip("\n").split("\n") for name in FILES]
    if len(set(map(len, columns))) > 1:
        raise InputError(f"The files in {folder} have different numbers of lines.")
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(HEADERS)
    rows = zip(folds(len(columns[0])), *columns, strict=True)
    for line, (fold, seconds, features, *trees) in enumerate(rows, start=1):
        place, features = f"{folder}, line {line}", features.split()
        if len(features) != len(FEATURES):
            raise InputError(f"{place}: there are {len(features)} features, not {len(FEATURES)}.")
        texts, tokens = [leaves(tree, place) for tree in trees], round(float(features[1]))
        writer.writerow([line, *texts, float(seconds), tokens, fold, *features, *trees])
    return table.getvalue()


def build(clone, data):
    """Write the pools under `data`, and return their paths. No file is overwritten."""
    tables = {data / "post-editing" / f"{name}.tsv": pool(clone / "data" / name) for name in POOLS}
    if existing := [path for path in tables if path.exists()]:
        raise InputError(f"{existing[0]} exists already.")
    for path, table in tables.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(table, "utf-8", newline="")
    return list(tables)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    try:
        print(*build(parser.parse_args().clone, DATA), sep="\n")
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
