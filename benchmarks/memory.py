"""Near matches and the concordance in a large translation memory, beside a scan with rapidfuzz.

The memory and the queries are spliced from the en-de pool, so a query shares half its words with
many entries: a harder case than a real memory of this size.
"""

import argparse
import statistics
import tempfile
import time

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.common import print_table, spliced
from gpal import formats
from gpal.service import Database, importing
from gpal.service.editing import claims
from gpal.service.files.request import FileRequest
from gpal.service.references import matches, memories
from gpal.service.references.index import LOWEST
from gpal.text.searching import searchable
from gpal.text.tokens import words_of

QUERIES = 100


def timed(call, *arguments):
    """Return the call's seconds on the processor, and its result."""
    start = time.process_time()
    result = call(*arguments)
    return time.process_time() - start, result


def each(call, queries):
    times = sorted(1000 * timed(call, query)[0] for query in queries)
    return f"{statistics.median(times):.1f} ms (p95 {times[len(times) * 95 // 100]:.1f})"


def measure(db, entries, sources):
    records = spliced("en-de", entries + sources, labelled=0).records
    known, new = records[:entries], records[entries:]
    project = importing.import_file(db, "Job", formats.ParsedFile("job.tsv", new)).project
    table = formats.write_table(".csv", ["source", "target"], [(r.source, r.mt) for r in known])
    request = FileRequest(files=[("memory.csv", table)])
    yield "Import", f"{timed(memories.import_memories, db, project, request)[0]:.1f} s"
    seconds, _ = timed(matches.best_matches, db, project, [])
    with matches.MemoryIndexes.opened(db, project.id) as (_, indexes):
        size = sum(index.bytes for _, index in indexes.named())
    yield "Index, at first use", f"{seconds:.1f} s, {size / 1e6:.0f} MB"

    held = [claims.claim_next(db, project, f"Person {n}") for n in range(QUERIES)]
    yield "Matches for a segment", each(lambda claim: matches.near_matches(db, claim.claim), held)
    words = [words_of(searchable(record.source)) for record in known]
    options = {"scorer": Levenshtein.normalized_similarity, "score_cutoff": LOWEST / 100 - 1e-4}
    scanned = []

    def scan(claim):
        best = process.extractOne(words_of(searchable(claim.source)), words, **options)
        scanned.append(best and min(int(100 * best[1] + 1e-9), 99))

    yield "rapidfuzz over every entry's words", each(scan, held[:20])
    ours = matches.best_matches(db, project, [claim.source for claim in held[:20]])
    assert [best and min(best, 99) for best in ours] == scanned
    phrases = [" ".join(claim.source.split()[2:4]) for claim in held]
    yield "Concordance", each(lambda phrase: matches.concordance(db, project, "A", phrase), phrases)
    seconds, _ = timed(matches.best_matches, db, project, [record.source for record in new])
    yield f"Best match for {sources:,} sources", f"{seconds:.1f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--sources", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = Database(f"{folder}/gpal.sqlite")
        print_table(["Step", "CPU time"], list(measure(db, options.entries, options.sources)))
        db.close()


if __name__ == "__main__":
    main()
