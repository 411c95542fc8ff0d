"""Starting a saved quote on its terms, and changing them."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from gpal.errors import NotFoundError, check_unchanged
from gpal.service import jobs
from gpal.service.estimating.quotes import QUOTE
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.files.request import FileRequest
from gpal.service.pricing.terms import PricingTerms, save_agency, terms_of, usual_terms
from gpal.service.projects.finding import lock
from gpal.service.projects.tasks import check_post_editing
from gpal.store.database import Database, Transaction
from gpal.store.schema import Job, Project


def start_quote(
    db: Database,
    project: Project,
    files: FileRequest,
    team: Sequence[str],
    words_per_hour: float | None = None,
    terms: PricingTerms | None = None,
    **more: Any,
) -> int:
    """Start a quote for the files or, with none, for the project's own unfinished segments.

    The `terms` are by default the `usual_terms`. `more` has other fields of the `QuoteRequest`.
    """
    check_post_editing(project, "A forecast of hours")
    more["pool_version"] = None if files.files else project.pool_version
    terms = terms or usual_terms(db, project)
    more |= {"terms": terms.model_dump(mode="json"), "stated_shares": terms.stated_shares}
    request = QuoteRequest.of(files, team, project.slug, words_per_hour, **more)
    request.model(project)  # a pace that the model cannot take is refused at once
    return QUOTE.start(db, request, project.id)


def saved_terms(db: Database, job_id: int) -> PricingTerms:
    return PricingTerms(**jobs.get_job(db, job_id).params["terms"])


def sets_project_terms(db: Database, job_id: int) -> bool:
    """Whether the quote is a project's newest. Trying terms on an older one changes no other."""
    project_id = jobs.get_job(db, job_id).project_id
    if project_id is None:
        return False
    usable = (job.id for job in QUOTE.saved(db, project_id) if job.state in ("running", "done"))
    return next(usable, None) == job_id


def change_terms(
    db: Database, job_id: int, seen: PricingTerms | None = None, **changes: Any
) -> None:
    """Change some of a saved quote's terms and, if it is its project's newest, the project's.

    The agency is kept for every later quote. It is refused if it would overwrite a term that
    differs from those `seen`.
    """
    project_id = jobs.get_job(db, job_id).project_id if sets_project_terms(db, job_id) else None
    with db.write() as tx:
        if project_id is not None:
            project = lock(tx, project_id)
            project.terms = terms_of(project).changed(**changes).model_dump(mode="json")
        job, current = locked_terms(tx, job_id)
        terms = current.changed(**changes)
        if seen:
            check_unchanged(_replaced(seen, current, terms), _replaced(current, current, terms))
        job.params = job.params | {"terms": terms.model_dump(mode="json")}
        if "agency" in changes:
            save_agency(tx, terms.agency)


def locked_terms(tx: Transaction, job_id: int) -> tuple[Job, PricingTerms]:
    """Lock a saved quote, and return it with its terms."""
    job = tx.get(Job, job_id, with_for_update=True)
    if job is None:
        raise NotFoundError("There is no such quote.")
    return job, PricingTerms(**job.params["terms"])


def default_number(job_id: int, quoted_on: date) -> str:
    return f"{quoted_on:%Y}-{job_id:04}"


def day_of(created_at: float) -> date:
    """Return a quote's date, in the server's time zone."""
    return date.fromtimestamp(created_at)


def _replaced(terms: PricingTerms, before: PricingTerms, after: PricingTerms) -> list[object]:
    """Return the values in `terms` of what a change replaces. Each person's hours are one term."""
    values, old, new = (
        dict(each)
        | {"own_hours_a_day": None}
        | {f"hours of {n}": h for n, h in each.own_hours_a_day.items()}
        for each in (terms, before, after)
    )
    return [values.get(name) for name in old if old[name] != new.get(name)]
