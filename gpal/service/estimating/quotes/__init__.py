"""Saved quotes, as the pages and routes use them. Only `computing` and `fitting` fit a model."""

from functools import lru_cache

from gpal.errors import ConflictError
from gpal.service import jobs
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.estimating.quotes.results import Quote
from gpal.service.estimating.quotes.segment_times import SegmentTimes
from gpal.store.database import Database

#: While a very large job is being quoted, its result is a quick quote.
QUOTE = jobs.JobKind("quote", QuoteRequest, Quote)


def saved_times(db: Database, job_id: int) -> SegmentTimes:
    """Return the time of each row of a finished quote."""
    job = QUOTE.get(db, job_id)  # it may have been deleted since it was cached
    if job.state != "done":
        raise ConflictError(f"The quote is not finished: {job.message}")
    return _load(db, job_id)


@lru_cache(maxsize=2)
def _load(db: Database, job_id: int) -> SegmentTimes:
    return SegmentTimes.from_parts(jobs.job_parts(db, job_id))
