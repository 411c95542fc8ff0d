"""Small projects for tests."""

import json
import random
import uuid

from gpal.formats.records import ParsedFile, Record
from gpal.service import claims, edits, exporting, importing
from gpal.store.schema import Claim

WORDS = "red green boat river stone quick slow house market winter paper cloud open lamp".split()  # noqa: SIM905


def sentence_pairs(count, seed=0):
    rng = random.Random(seed)
    for number in range(count):
        words = rng.choices(WORDS, k=rng.randint(2, 14))
        yield f"{' '.join(w[::-1] for w in words)} {number}.", f"{' '.join(words)} {number}."


def make_project(db, pairs=40, name=None, file="job.tsv", **languages):
    """`pairs` is a number of segments, or a list of (source, mt) or of records."""
    rows = sentence_pairs(pairs) if isinstance(pairs, int) else pairs
    records = [
        row if isinstance(row, Record) else Record(str(number), *row)
        for number, row in enumerate(rows, start=1)
    ]
    name = name or f"Job {uuid.uuid4().hex[:8]}"
    return importing.import_file(db, name, ParsedFile(file, records), **languages).project


def submit(db, assignment, /, seconds=10.0, **fields):
    visit = {"id": uuid.uuid4().hex, "post_edit": assignment.mt, "seconds": seconds} | fields
    edits.submit(db, assignment.claim, edits.Visit(**visit))


def post_edit(db, project, name="Ana", seconds=10.0, **fields):
    assignment = claims.claim_next(db, project, name)
    submit(db, assignment, seconds, **fields)
    return assignment


def exported(db, project, **options):
    lines = exporting.export(db, project, ".jsonl", **options).data.splitlines()
    return [json.loads(line) for line in lines]


def expire(db, assignment):
    with db.write() as tx:
        tx.get(Claim, assignment.claim).expires_at = 0.0
