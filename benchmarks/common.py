"""The public data, and results as Markdown tables."""

import os
import sys
from pathlib import Path

import numpy as np

from gpal import formats
from gpal.service import pools

DATA = Path(os.environ.get("GPAL_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")


def pool_path(name):
    path = DATA / "post-editing" / f"{name}.tsv"
    if not path.is_file():
        sys.exit(f"{path} is missing. docs/benchmarks.md says where the data comes from.")
    return path


def read_pool(name):
    path = pool_path(name)
    return formats.read_file(path.name, path.read_bytes())


def labelled_pool(name):
    return pools.from_file(read_pool(name)).pool


def languages(name):
    """As options of a `ModelChoice`."""
    source, target = name.split("-")[:2]
    return {"source_lang": source, "target_lang": target}


def mean_and_error(values, digits=3):
    """The mean, with its standard error."""
    error = np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{np.mean(values):.{digits}f} ± {error:.{digits}f}"


def print_table(headers, rows):
    for row in (headers, ["---"] * len(headers), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
