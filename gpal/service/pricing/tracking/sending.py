"""Marking a saved quote as sent, and withdrawing it."""

from collections import defaultdict
from collections.abc import Sequence

from gpal import languages
from gpal.errors import InputError, NotFoundError, check_unchanged
from gpal.service import projects
from gpal.service.estimating import quotes
from gpal.service.pricing.pricing import make_offer
from gpal.service.pricing.saved import day_of, locked_terms
from gpal.service.pricing.terms import PricingTerms, terms_of
from gpal.service.pricing.tracking.history import record_forecast
from gpal.service.pricing.tracking.scope import QuotedFile, QuoteScope
from gpal.service.projects.tasks import check_post_editing
from gpal.service.time_estimate import TimeEstimate
from gpal.store import tracking
from gpal.store.database import Database, Transaction
from gpal.store.schema import Project, SentQuote

#: A quoted segment's file, id and source.
_Row = tuple[str, str, str]


def mark_sent(
    db: Database,
    job_id: int,
    terms: PricingTerms,
    project_name: str,
    seen: PricingTerms | None = None,
) -> Project:
    """Freeze a saved quote with its terms and offer, in the project that will do the work.

    Return that project, which is created if it is new, with the quote's languages and pace. If it
    has no terms yet, it takes these. The same again changes nothing. It is refused if the
    quote's saved terms differ from those `seen`.
    """
    rows, job = _quoted_rows(db, job_id), quotes.QUOTE.get(db, job_id)
    quote, request = job.result, job.request
    assert quote  # it is finished, since it has rows
    offer, files = make_offer(quote, terms, day_of(job.created_at)), _files(rows)
    with db.write() as tx:
        found = projects.find(tx, project_name)
        if not request.files and not (found and found.id == job.project_id):
            raise InputError(f"“{quote.name}” can be marked as sent only in its own project.")
        if not found:
            found = projects.add(tx, project_name)
            found.source_lang = languages.checked(request.source_lang)
            found.target_lang = languages.checked(request.target_lang)
            if request.words_per_hour:
                found.model = found.model | {"words_per_hour": request.words_per_hour}
            tx.flush()
        project = projects.lock(tx, found.id)
        check_post_editing(project, "A quote")
        check_unchanged(seen, locked_terms(tx, job_id)[1])
        if _is_latest(tx, project, job.created_at, terms):
            return project
        if terms_of(project) == PricingTerms():
            project.terms = terms.model_dump(mode="json")
        scope = QuoteScope(
            files=files,
            since=0.0 if request.files else _start_of_rest(tx, project, rows, job.created_at),
            predicted=TimeEstimate(**dict(quote)),
            quoted_at=job.created_at,
        )
        frozen = {"quote": quote, "terms": terms, "offer": offer, "scope": scope}
        columns = {name: value.model_dump(mode="json") for name, value in frozen.items()}
        tx.add(SentQuote(project_id=project.id, **columns))
    record_forecast(db, project.id)
    return project


def is_marked(db: Database, project: Project, quoted_at: float, terms: PricingTerms) -> bool:
    """Return whether the project's latest sent quote is the one of that moment, on these terms."""
    with db.read() as tx:
        return _is_latest(tx, project, quoted_at, terms)


def marked_in(db: Database, quoted_at: float) -> int | None:
    """Return the id of the project in which the quote of that moment was last marked as sent."""
    with db.read() as tx:
        return tracking.project_of_sent(tx, quoted_at)


def withdraw(db: Database, project: Project, sent_quote_id: int) -> None:
    """Delete a sent quote with its forecasts. Any that it replaced stands again."""
    check_post_editing(project, "A quote")
    with db.write() as tx:
        projects.lock(tx, project.id)
        sent = tx.get(SentQuote, sent_quote_id)
        if sent is None or sent.project_id != project.id:
            raise NotFoundError("There is no such sent quote. It may have been withdrawn.")
        tx.delete(sent)


def _is_latest(tx: Transaction, project: Project, quoted_at: float, terms: PricingTerms) -> bool:
    latest = tracking.sent_quotes(tx, project.id)[:1]
    return [(sent.scope["quoted_at"], PricingTerms(**sent.terms)) for sent in latest] == [
        (quoted_at, terms)
    ]


def _quoted_rows(db: Database, job_id: int) -> list[_Row]:
    table = quotes.saved_times(db, job_id).frame[["file", "id", "source"]]
    return list(table.dropna().drop_duplicates().itertuples(index=False, name=None))


def _files(rows: Sequence[_Row]) -> list[QuotedFile]:
    sources = defaultdict(list)
    for file, _, source in rows:
        sources[file].append(source)
    return [QuotedFile.of(file, sources[file]) for file in sources]


def _start_of_rest(
    tx: Transaction, project: Project, rows: Sequence[_Row], asked_at: float
) -> float:
    """Return the moment that divides the pilot from the rest that was quoted.

    People go on working between the request for a quote and its reading of the project.
    """
    quoted, start = {(file, key) for file, key, _ in rows}, asked_at
    files = {file for file, _ in quoted}
    for file, key, finished_at in tracking.finished_since(tx, project.id, asked_at):
        if (file, key) in quoted:
            break
        if file in files:
            start = finished_at
    return start
