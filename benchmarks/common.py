"""The public data, and results as Markdown tables."""

import os
import sys
from pathlib import Path

import numpy as np

from gpal import formats
from gpal.service.estimating import datasets

DATA = Path(os.environ.get("GPAL_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")


def pool_path(name):
    path = next(DATA.glob(f"*/{name}.tsv"), DATA / "post-editing" / f"{name}.tsv")
    if not path.is_file():
        sys.exit(f"{path} is missing. docs/research/benchmarks.md says where it comes from.")
    return path


def read_pool(name):
    path = pool_path(name)
    return formats.read_file(path.name, path.read_bytes())


def labelled_pool(name):
    return datasets.from_file(read_pool(name)).pool


def spliced(name, size, labelled=None):
    """A file of distinct segments, each the start of a real one and the end of another.

    The first `labelled` of them, or all, have synthetic times: the two real ones' mean.
    """
    real, rng = read_pool(name).records, np.random.default_rng(0)
    halves = [[_halves(text) for text in (record.source, record.mt)] for record in real]
    records = []
    for number, pair in enumerate(rng.choice(len(real) ** 2, size, replace=False).tolist()):
        a, b = divmod(pair, len(real))
        source, text = (f"{x[0]} {y[1]}" for x, y in zip(halves[a], halves[b], strict=True))
        mt, seconds = formats.MtRecord(text), sum(real[n].labels[0].seconds for n in (a, b)) / 2
        timed = labelled is None or number < labelled
        labels = (formats.LabelRecord(seconds, mt, synthetic=True),) * timed
        records.append(formats.Record(str(number), source, (mt,), labels))
    return formats.ParsedFile("spliced.tsv", records, 0, [])


def _halves(text):
    words = text.split()
    return " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])


def languages(name):
    """As options of a `ModelChoice`."""
    source, target = (part for part in name.split("-") if len(part) == 2)
    return {"source_lang": source, "target_lang": target}


def mean_and_error(values, digits=3):
    """The mean, with its standard error."""
    error = np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{np.mean(values):.{digits}f} ± {error:.{digits}f}"


def print_table(headers, rows):
    for row in (headers, ["---"] * len(headers), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
