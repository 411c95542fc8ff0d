"""Quotes as post-editing for jobs whose MT is withheld, against the quotes with it."""

import argparse

import numpy as np

from benchmarks.common import languages, print_table, read_pool
from gpal.formats import write_table
from gpal.learning.models.choice import ModelChoice
from gpal.service.estimating.quotes import computing
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload

POOLS = "en-es", "fr-en", "en-de", "matos-en-fr", "wmt13-en-es", "qt21-en-de"


def table(name, records, columns):
    rows = ([r.source, r.mt, r.labels[0].seconds][:columns] for r in records)
    return [Upload(name, write_table(".jsonl", ["source", "mt", "seconds"][:columns], rows))]


def ratios(pool, labels, jobs):
    """For each job, the quote without its MT over the quote with it."""
    times = FileRequest(files=table("times.jsonl", labels, 3)) if labels else None

    def seconds(job, columns):
        request = QuoteRequest(files=table("job.jsonl", job, columns), as_post_editing=True)
        quoter = computing.prepare(request, ModelChoice(**languages(pool)), times)
        return quoter.quick_quote().seconds

    return [seconds(job, 1) / seconds(job, 2) for job in jobs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pools", nargs="+", default=POOLS)
    rows = []
    for pool in parser.parse_args().pools:
        records = read_pool(pool).records
        order = [records[row] for row in np.random.default_rng(0).permutation(len(records))]
        labels, job = order[:100], order[100:400]
        by_length, third = sorted(job, key=lambda record: len(record.source)), len(job) // 3
        found = ratios(pool, [], [job])
        found += ratios(pool, labels, [job, by_length[:third], by_length[-third:]])
        rows.append([pool, *(f"{ratio - 1:+.1%}" for ratio in found)])
    print_table(["Pool", "No labels", "100 labels", "Shortest third", "Longest third"], rows)


if __name__ == "__main__":
    main()
