"""Marking a saved quote as sent, and withdrawing it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from gpal.errors import InputError, NotFoundError, check_unchanged
from gpal.normal_forms import digest
from gpal.service import projects
from gpal.service.estimating import quotes
from gpal.service.pricing.pricing import make_offer
from gpal.service.pricing.saved import day_of, locked_terms
from gpal.service.pricing.terms import PricingTerms, terms_of
from gpal.service.pricing.tracking.history import record_forecast
from gpal.service.pricing.tracking.scope import QuotedFile, QuoteScope
from gpal.service.projects.tasks import check_post_editing
from gpal.service.time_estimate import TimeEstimate
from gpal.store import labels, tracking
from gpal.store.database import Database, Transaction
from gpal.store.schema import Project, SentQuote

#: A quoted segment's file, id and source.
_Row = tuple[str, str, str]


def mark_sent(
    db: Database,
    job_id: int,
    terms: PricingTerms,
    project: Project,
    seen: PricingTerms | None = None,
) -> None:
    """Freeze a saved quote with its terms and offer, in the project that will do the work.

    A project with no terms takes these, and one with no times or usual pace the quote's pace. The
    same again changes nothing. It is refused if the quote's saved terms differ from those `seen`.
    """
    rows, job = _quoted_rows(db, job_id), quotes.QUOTE.get(db, job_id)
    quote, request = job.result, job.request
    assert quote  # it is finished, since it has rows
    if not request.files and job.project_id != project.id:
        raise InputError(f"“{quote.name}” can be marked as sent only in its own project.")
    offer, sizes = make_offer(quote, terms, day_of(job.created_at)), Counter(r[0] for r in rows)
    with db.write() as tx:
        project = projects.lock(tx, project.id)
        check_post_editing(project, "A quote")
        check_unchanged(seen, locked_terms(tx, job_id)[1])
        if _is_marked(tx, project, job.created_at, terms):
            return
        if terms_of(project) == PricingTerms():
            project.terms = terms.model_dump(mode="json")
        is_new = not (labels.timings(tx, project.id) or project.model.get("words_per_hour"))
        if is_new and request.words_per_hour:
            project.model = project.model | {"words_per_hour": request.words_per_hour}
        start = _start_of_upload if request.files else _start_of_rest
        scope = QuoteScope(
            files=[QuotedFile(name=name, segments=size) for name, size in sizes.items()],
            since=start(tx, project, rows, job.created_at),
            predicted=TimeEstimate(**dict(quote)),
            quoted_at=job.created_at,
        )
        frozen = {"quote": quote, "terms": terms, "offer": offer, "scope": scope}
        columns = {name: value.model_dump(mode="json") for name, value in frozen.items()}
        tx.add(SentQuote(project_id=project.id, **columns))
    record_forecast(db, project.id)


def is_marked(db: Database, project: Project, quoted_at: float, terms: PricingTerms) -> bool:
    """Return whether the quote of that moment was sent on these terms, and has no successor."""
    with db.read() as tx:
        return _is_marked(tx, project, quoted_at, terms)


def sent_moments(db: Database, project: Project) -> set[float]:
    """Return when each of the project's sent quotes was asked for, which identifies it."""
    with db.read() as tx:
        return {scope["quoted_at"] for scope in tracking.scopes(tx, project.id).values()}


def withdraw(db: Database, project: Project, sent_quote_id: int) -> None:
    """Delete a sent quote with its forecasts. Any that it replaced stands again."""
    check_post_editing(project, "A quote")
    with db.write() as tx:
        projects.lock(tx, project.id)
        sent = tx.get(SentQuote, sent_quote_id)
        if sent is None or sent.project_id != project.id:
            raise NotFoundError("There is no such sent quote. It may have been withdrawn.")
        tx.delete(sent)


def _is_marked(tx: Transaction, project: Project, quoted_at: float, terms: PricingTerms) -> bool:
    """Look at the quote's own last marking, unless a later quote for its files came after it."""
    later: set[str] = set()
    for sent in tracking.sent_quotes(tx, project.id):
        scope = QuoteScope(**sent.scope)
        names = {file.name for file in scope.files}
        if scope.quoted_at == quoted_at:
            return PricingTerms(**sent.terms) == terms and not names & later
        later |= names
    return False


def _quoted_rows(db: Database, job_id: int) -> list[_Row]:
    table = quotes.saved_times(db, job_id).frame[["file", "id", "source"]]
    return list(table.dropna().drop_duplicates().itertuples(index=False, name=None))


def _start_of_upload(
    tx: Transaction, project: Project, rows: Sequence[_Row], asked_at: float
) -> float:
    """Return the moment from which work counts against a quote for files that a route was given.

    All work on them counts, unless the project has an older version of one.
    """
    quoted = defaultdict(set)
    for file, _, source in rows:
        quoted[file].add(digest(source))
    stored = {name: tracking.source_hashes(tx, project.id, name) for name in quoted}
    return asked_at if any(own and quoted[name] - own for name, own in stored.items()) else 0.0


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
