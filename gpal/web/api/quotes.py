"""The routes that quote and predict. Each runs as a job, which the request waits for."""

from datetime import date
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, Field

from gpal.service import jobs, projects
from gpal.service.estimating import quotes
from gpal.service.estimating.quotes.results import Predictions, Quote, Triage
from gpal.service.estimating.quotes.segment_times import check_scratch_rate
from gpal.service.files.request import FileRequest, chosen_columns
from gpal.service.pricing.options import TermsOptions
from gpal.service.pricing.pricing import make_offer
from gpal.service.pricing.results import Offer
from gpal.service.pricing.saved import start_quote
from gpal.service.pricing.terms import save_terms, usual_terms
from gpal.web.api.access import Slug, long_request, managers_router
from gpal.web.api.bodies import OptionalFiles, takes_files
from gpal.web.runtime import database

router = managers_router()


class PredictOptions(BaseModel, extra="forbid"):
    translator: list[str] = Field(
        default=[], description="Who shares the work equally. An unknown name is a newcomer."
    )
    encoding: str | None = Field(default=None, description="Of text files. By default, detected.")
    sheet: str | None = Field(default=None, description="Of a workbook. By default, found.")
    column: list[str] = Field(
        default=[], description="FIELD=HEADER, such as mt=DeepL, or mt= for none. Repeatable."
    )
    include_approved: bool = Field(
        default=False, description="Also take the segments that a CAT file has approved."
    )
    words_per_hour: float | None = Field(
        default=None,
        description="The team's usual pace in source words. By default, the project's.",
    )


class QuoteOptions(PredictOptions, TermsOptions, extra="forbid"):
    condition: str | None = Field(
        default=None, description="An engine, or scratch, that a comparison has measured."
    )
    as_post_editing: bool = Field(
        default=False, description="Segments with no MT will get one: none is from scratch."
    )
    scratch_rate: float | None = Field(
        default=None,
        description="Source words an hour from scratch, for the triage. By default, as measured.",
    )


class PricedQuote(Offer, Quote, frozen=True):
    """`hours` and `price` are the figures to quote."""

    id: int = Field(description="Of the saved quote.")
    quantiles: list[float] = Field(exclude=True)
    triage: Triage | None


@router.post("/projects/{project}/quote", openapi_extra=takes_files(required=False))
def quote(
    slug: Slug, files: OptionalFiles, options: Annotated[QuoteOptions, Query()]
) -> PricedQuote:
    """Quote for the files or, with none, for the project's unfinished segments."""
    db = database()
    project = projects.get_project(db, slug)
    terms = options.terms(usual_terms(db, project))
    check_scratch_rate(options.scratch_rate)
    with long_request():
        way = options.model_dump(include={"condition", "as_post_editing"})
        job_id = _start(slug, files, options, terms=terms, **way)
        result = quotes.QUOTE.wait(db, job_id)
    if options.save_terms:
        save_terms(db, project, terms)
    offer = make_offer(result, terms, date.today())
    measured = None if result.is_from_scratch else result.scratch_rate
    scratch_rate = options.scratch_rate or measured
    triage = quotes.saved_times(db, job_id).triage(scratch_rate) if scratch_rate else None
    fields = dict(result) | dict(offer)
    fields["warnings"] = [*result.warnings, *options.warnings(t.name for t in result.translators)]
    return PricedQuote(**fields, id=job_id, triage=triage)


@router.post("/projects/{project}/predict", openapi_extra=takes_files(required=False))
def predict(
    slug: Slug, files: OptionalFiles, options: Annotated[PredictOptions, Query()]
) -> Predictions:
    """The seconds for each row of the files or, with none, each unfinished segment."""
    db = database()
    with long_request():
        job_id = _start(slug, files, options, banded=False)
        try:
            result = quotes.QUOTE.wait(db, job_id)
            return Predictions(**dict(result), rows=quotes.saved_times(db, job_id).predictions())
        finally:
            jobs.delete_job(db, job_id)


def _start(slug: str, files: list[jobs.Upload], options: PredictOptions, **more: Any) -> int:
    db = database()
    request = FileRequest(
        files=files,
        encoding=options.encoding,
        sheet=options.sheet,
        columns=chosen_columns(options.column, "column"),
        include_approved=options.include_approved,
    )
    project = projects.get_project(db, slug)
    return start_quote(db, project, request, options.translator, options.words_per_hour, **more)
