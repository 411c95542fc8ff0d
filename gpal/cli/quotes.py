"""The commands that say how long a job will take."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from gpal import formats
from gpal.cli import options as o
from gpal.cli import paths
from gpal.cli.outputs import Output, output
from gpal.cli.priors import PriorOptions
from gpal.cli.terminal import note, progress_bar, report, warn
from gpal.errors import InputError
from gpal.learning.models.catalogue import GP_MODELS
from gpal.learning.models.choice import ModelChoice
from gpal.service import Database, Project
from gpal.service.files.request import FileRequest
from gpal.service.pricing.options import TermsOptions
from gpal.service.pricing.terms import PricingTerms, save_terms, usual_terms
from gpal.service.projects import model_of
from gpal.service.time_estimate import TimeEstimate
from gpal.service.wording import count

if TYPE_CHECKING:  # the numerical libraries are loaded only by the commands that use them
    from gpal.service.estimating.quotes.quoter import Quoter
    from gpal.service.estimating.quotes.results import Quote

FromProject = Annotated[str | None, Option(metavar="P", help="Learn from this project's times.")]
Train = Annotated[Path | None, Option(metavar="FILE", help="Learn from this file's times.")]
QuoteModelOption = Annotated[
    str | None,
    Option(metavar="NAME", help=f"{', '.join(GP_MODELS)}; by default the project's. {o.ADDED}"),
]
Translators = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Who will do it; repeatable. A new name is a newcomer."),
]
_SHOWN_DOCUMENTS = 20
_History = FileRequest | tuple[Database, Project] | None


def quote(
    file: Annotated[
        Path | None,
        Argument(metavar="[FILE]", help="The job. By default, the rest of the project."),
    ] = None,
    project: FromProject = None,
    train: Train = None,
    model: QuoteModelOption = None,
    translator: Translators = None,
    condition: Annotated[
        str | None,
        Option(metavar="C", help="Quote for this engine, or scratch, as a comparison measured it."),
    ] = None,
    as_post_editing: Annotated[
        bool,
        Option("--as-post-editing", help="Segments with no MT will get one: none is from scratch."),
    ] = False,
    out: Annotated[Output | None, output("XLSX", "Write the whole quote.", [".xlsx"])] = None,
    client_out: Annotated[
        Output | None,
        output("FILE", "Write the client's page alone, as XLSX or HTML.", [".xlsx", ".html"]),
    ] = None,
    seed: o.Seed = 0,
    *,
    given: TermsOptions,
    options: o.ModelOptions,
    start: PriorOptions,
    how: o.FileOptions,
    include_approved: o.IncludeApproved = False,
    device: o.Device = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Say how long a job will take, with a 90% interval. It needs no times to start from."""
    from gpal.cli import pricing
    from gpal.service.estimating.quotes.quoter import SAMPLE_SEGMENTS
    from gpal.service.pricing import workbooks
    from gpal.service.pricing.pricing import make_offer

    if given.save_terms and project is None:
        raise InputError("--save-terms needs the --project that is to keep them.")
    files = how.request([file] if file else [], include_approved=include_approved)
    history = _history(files, project, train, db)
    terms = given.terms(usual_terms(*history) if isinstance(history, tuple) else PricingTerms())
    choose = partial(options.choose, model, how)
    asked: dict[str, Any] = {"condition": condition, "stated_shares": terms.stated_shares}
    asked["as_post_editing"] = as_post_editing
    quoter = _prepare(files, translator, history, db, choose, start, seed, **asked)
    # A price is never from a sample, so that it is the page's to the cent.
    is_whole = out or client_out or terms.hourly_rate is not None or terms.word_price is not None
    with progress_bar() as progress:
        if is_whole or (not as_json and len(quoter.job.sentences) <= SAMPLE_SEGMENTS):
            result, times = quoter.full_quote(progress)
        else:
            result = quoter.quick_quote()
    now = datetime.now()
    today, numbered = now.date(), terms.numbered(f"{now:%Y%m%d-%H%M%S}")
    offer = make_offer(result, terms, today)
    if out:
        out.write(workbooks.quote_workbook(result, numbered, today, times))
    if client_out:
        is_html = client_out.suffix.lower() == ".html"
        write = workbooks.client_html if is_html else workbooks.client_workbook
        client_out.write(write(result, numbered, today))
    if given.save_terms and isinstance(history, tuple):
        save_terms(*history, terms)
    warn(given.warnings(each.name for each in result.translators))
    _warn(quoter, result.unlike)
    if as_json:  # whose figures alone do not say what they rest on and leave out
        note(*result.notes)

    keys = {
        "seconds",
        "low",
        "high",
        "words",
        "repeated_words",
        *["translators"] * bool(translator),
    }
    keys |= {"bands"} if [band.name for band in result.bands] != ["MT"] else set()
    keys |= {"service"} if result.lacks_mt else set()
    keys |= {"flagged_seconds"} if result.flagged_seconds else set()
    figures, offered = result.model_dump(include=keys), []
    if terms.are_set:
        figures |= pricing.offer_keys(offer)
        offered = [*pricing.offer_lines(result, terms, offer, today)]
    report(as_json, figures, *_lines(result, offered, is_priced=offer.price is not None))


def predict(
    file: o.FileArgument,
    out: Annotated[
        Output, output("CSV", "Where to write a row for each of FILE's.", formats.TABLE_EXTENSIONS)
    ],
    project: FromProject = None,
    train: Train = None,
    model: QuoteModelOption = None,
    translator: Translators = None,
    texts: o.TextColumns = None,
    targets: o.TargetColumns = None,
    seed: o.Seed = 0,
    *,
    options: o.ModelOptions,
    start: PriorOptions,
    how: o.FileOptions,
    include_approved: o.IncludeApproved = False,
    device: o.Device = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Predict each segment's seconds, or other targets: median, mean, q10 and q90."""
    from gpal.cli import any_text
    from gpal.service.estimating.quotes import caveats
    from gpal.service.lab.targets import predictions, project_predictions

    files = how.request([file], include_approved=include_approved)
    history = None if targets or (texts and train) else _history(files, project, train, db)
    if isinstance(history, tuple) and history[1].targets:
        if model or translator or (options, start) != (o.ModelOptions(), PriorOptions()):
            raise InputError("A rating project predicts with its own model: see gpal configure.")
        own = model_of(history[1])
        out.check_against([own.corpus, own.vectors, own.encoder])
        by_project = partial(project_predictions, *history)
        any_text.predict(by_project, files.table(), texts or (), out, as_json)
        return
    if texts or targets:
        if train is None:
            raise InputError(
                "Name the file that has the targets, with --train FILE. A rating project, "
                "--project P, needs no --target."
            )
        timed = bool(project or translator or start.needs_prior)
        known = any_text.read(how.request([train]), texts, targets, timed=timed)
        by_file = partial(predictions, options.choose(model, how), known.pool, seed=seed)
        any_text.predict(by_file, files.table(), texts or (), out, as_json)
        return
    choose = partial(options.choose, model, how)
    if isinstance(history, tuple):  # a project's model reads files that no option names
        own = choose(history[1])
        out.check_against([own.corpus, own.vectors, own.encoder])
    quoter = _prepare(files, translator, history, db, choose, start, seed, banded=False)
    with progress_bar() as progress:
        table = quoter.predict(progress).table(synthetic=quoter.synthetic)
    out.write(formats.write_table(out.suffix, *table))
    _warn(quoter, quoter.unlike())
    counts = {"rows": len(quoter.job.rows), "predicted": len(quoter.job.filled)}
    wrote = f"Wrote {count(counts['rows'], 'row')}, {counts['predicted']:,} with times."
    rests_on = caveats.rests_on(quoter.model, quoter.dataset)
    if as_json:
        note(*quoter.job.notes, rests_on)
    report(as_json, counts, wrote, *quoter.job.notes, rests_on)


def _history(
    files: FileRequest, project: str | None, train: Path | None, db: str | None
) -> _History:
    """Return the project or the file whose times the quote learns from, if any."""
    if project is not None and train:
        raise InputError("Say which times to learn from: either --project P or --train FILE.")
    if project is None and not files.files:
        raise InputError("Name the FILE to quote, or use --project for the rest of a project.")
    if project is not None:
        database, (own,) = o.open_projects(db, [project])
        return database, own
    return FileRequest(files=[paths.load(train)], encoding=files.encoding) if train else None


def _prepare(
    files: FileRequest,
    team: Sequence[str] | None,
    history: _History,
    db: str | None,
    choose: Callable[..., ModelChoice],
    start: PriorOptions,
    seed: int,
    **more: Any,
) -> "Quoter":
    from gpal.service.estimating.quotes.computing import prepare
    from gpal.service.estimating.quotes.request import QuoteRequest

    own = history[1] if isinstance(history, tuple) else None
    request = QuoteRequest.of(files, team, **more)
    model = start.apply(choose(own), db, own)
    with progress_bar() as progress:
        return prepare(request, model, history, progress, seed)


def _warn(quoter: "Quoter", unlike: Sequence[str]) -> None:
    warn([*quoter.warnings, *["The times are synthetic."] * quoter.dataset.synthetic])
    warn(f"The job is unlike the training data. {reason}" for reason in unlike)


def _lines(quote: "Quote", offered: Sequence[str], *, is_priced: bool) -> Iterator[str]:
    """Yield the quote in words. If it is priced, the `offered` lines have its parts' hours."""
    work = f", as {quote.service.lower()}" * quote.lacks_mt
    yield f"{quote.name}, {count(quote.segments, 'segment')}{work}: about {_span(quote)}."
    yield quote.rests_on
    yield from offered
    if quote.flat_seconds:
        pace, flat = quote.flat_words_per_hour, quote.flat_seconds / 3600
        yield f"At the average pace so far, {pace:,} words an hour, it takes {flat:,.2f} hours."
    yield f"It has {count(quote.words, 'source word')}, {quote.repeated_words:,} of them repeated."
    if len(quote.bands) > 1 and not is_priced:
        yield "The expected editing time by band:"
        for band in quote.bands:
            yield f"  {band.name}: {count(band.words, 'word')}, {band.seconds / 3600:,.2f} hours"
    if 1 < len(quote.documents) <= _SHOWN_DOCUMENTS and not is_priced:
        yield "The expected editing time by document:"
        yield from (f"  {each.name}: {_span(each)}" for each in quote.documents)
    if len(quote.translators) > 1:
        yield quote.split
        for each in quote.translators:
            yield f"  {each.name}: {_span(each)}; alone, {_span(each.alone)}"
    yield quote.another_hour.text
    yield from (each for each in quote.notes if each != quote.rests_on)


def _span(span: TimeEstimate) -> str:
    unit, size = ("hours", 3600) if span.seconds >= 3600 else ("minutes", 60)
    return (
        f"{span.seconds / size:,.1f} {unit} (90%: {span.low / size:,.1f}–{span.high / size:,.1f})"
    )
