"""Saved quotes of a known distribution, and work of a known length."""

import time

import pandas as pd

from gpal.formats import ParsedFile
from gpal.learning.estimating.total import Total
from gpal.service import importing
from gpal.service.estimating.quotes.results import AnotherHour, Quote
from gpal.service.estimating.quotes.segment_times import SegmentTimes
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.tracking import sending, standing
from gpal.store import models, segments
from gpal.store.schema import Job, JobPart
from tests.projects import make_record, post_edit, with_time


def records(count, word="job", **fields):
    """Segments of the same length, which no other `word` shares."""
    return [
        make_record(str(n), f"{word} source {n}", f"{word} mt {n}", **fields) for n in range(count)
    ]


def add_file(db, project, name, rows, **options):
    importing.import_file(db, project.slug, ParsedFile(name, rows), **options)


def total(seconds):
    return Total.from_moments(seconds, (seconds / 5) ** 2)


def save_quote(db, files, seconds, project=None, *, rest=False, quote=None, asked_at=None):
    """Save a quote of `files`, which gives each name's records, as a finished job would."""
    rows = [(name, row.id, row.source) for name in files for row in files[name]]
    quote = quote or Quote(
        **total(seconds).summary(),
        quantiles=total(seconds).quantiles.tolist(),
        name=", ".join(files),
        segments=len(rows),
        tokens=3 * len(rows),
        words=3 * len(rows),
        another_hour=AnotherHour(narrowing=0, worthwhile=False, text=""),
        synthetic=False,
        **dict.fromkeys(("labels", "untranslated", "repeats", "flat_rate", "flat_seconds"), 0),
        **{name: [] for name in ("documents", "translators", "unlike", "notes", "warnings")},
        **dict.fromkeys(("model", "split"), ""),
    )
    job = Job(
        kind="quote",
        state="done",
        project_id=project and project.id,
        params={"files": [] if rest else [(name, 1) for name in files], "terms": {}},
        result=quote.model_dump(mode="json"),
        created_at=asked_at or time.time(),
    )
    times = SegmentTimes(pd.DataFrame(rows, columns=["file", "id", "source"]), {})
    with db.write() as tx:
        tx.add(job)
        tx.flush()
        tx.add_all(JobPart(job_id=job.id, value=part) for part in times.parts())
    return job.id


def save_rest(db, project, seconds, **options):
    with db.read() as tx:
        (file,) = segments.files(tx, project.id)
        left = [s for s in segments.in_order(tx, project.id) if s.state != "done"]
    rows = [make_record(segment.key, segment.source, segment.mt_text) for segment in left]
    return save_quote(db, {file.name: rows}, seconds, project, rest=True, **options)


def send(db, project, files, seconds, **terms):
    sending.mark_sent(db, save_quote(db, files, seconds), PricingTerms(**terms), project)


def work(db, project, count, seconds, name="Ana"):
    return [post_edit(db, project, name, seconds) for _ in range(count)]


def report_left(db, project, seconds):
    """Store the time left, as the trainer does."""
    with db.write() as tx:
        models.save_report(tx, project.id, {"remaining": total(seconds).summary()})


def latest(db, project):
    return standing.track(db, project)[0]


def timed(rows, seconds, **fields):
    return [with_time(row, seconds, post_edit=row.mt, **fields) for row in rows]
