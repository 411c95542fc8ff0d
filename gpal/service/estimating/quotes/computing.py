"""Computing a quote, in a job's process or on the command line."""

from dataclasses import replace

from gpal.conditions import SCRATCH, condition_name
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.models.choice import ModelChoice
from gpal.progress import Progress, silent
from gpal.service import Database, Project, jobs, projects
from gpal.service.estimating import datasets
from gpal.service.estimating.condition_costs import ConditionCosts
from gpal.service.estimating.forecast import Forecaster
from gpal.service.estimating.quotes import QUOTE, fitting
from gpal.service.estimating.quotes.job_to_quote import JobToQuote
from gpal.service.estimating.quotes.quoter import SAMPLE_SEGMENTS, Quoter
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.estimating.quotes.results import Quote
from gpal.service.estimating.quotes.spellings import Spellings, former_names
from gpal.service.estimating.stated_shares import StatedShares
from gpal.service.files.request import FileRequest
from gpal.service.files.times import Times
from gpal.service.projects.bands import MT
from gpal.service.projects.tasks import check_post_editing


def run_quote(running: jobs.Running) -> Quote:
    request = running.request(QUOTE)
    project = projects.get_project(running.db, request.project) if request.project else None
    history = (running.db, project) if project else None
    quoter = prepare(request, request.model(project), history, running.progress)
    if len(quoter.job.sentences) > 4 * SAMPLE_SEGMENTS:
        running.progress(0.3, "Predicting each segment", quoter.quick_quote())
    quote, times = quoter.full_quote(running.progress)
    for part in times.parts():
        running.progress(0.95, "Saving", part=part)
    return quote


def prepare(
    request: QuoteRequest,
    choice: ModelChoice,
    times: FileRequest | tuple[Database, Project] | None,
    progress: Progress = silent,
    seed: int = 0,
) -> Quoter:
    """Read the job, and fit the model to the `times` of a file or a project, if any."""
    progress(0.0, "Reading the job")
    pair = choice.source_lang, choice.target_lang
    request = request.or_languages(*pair)
    db, project = times if isinstance(times, tuple) else (None, None)
    if db and project:
        check_post_editing(project, "A forecast of hours")
        request = request.or_languages(project.source_lang, project.target_lang)
        job = JobToQuote.of_project(request, db, project, progress)
        past, former = Times.of_project(db, project), former_names(db, project)
        start, dataset = fitting.trainers_model(db, project, choice, datasets.of_times(past))
    else:
        job, past, former = JobToQuote.of_request(request), Times(), {}
        if isinstance(times, FileRequest):
            past = datasets.times_in(datasets.one_file(times.or_languages(*pair)))
        start, dataset = None, datasets.of_times(past)
    conditions = ConditionCosts.of(past)
    condition = request.condition
    if condition and condition_name(condition) == SCRATCH and MT not in job.bands:
        condition = None  # with no MT to set aside, it needs no measured ratio
    elif condition is not None:
        condition = conditions.checked(condition)
    if not len(dataset.pool) and len(job.languages) == 1:  # the job is all that there is to go by
        source_lang, target_lang = next(iter(job.languages))
        dataset = replace(
            dataset,
            source_lang=dataset.source_lang or source_lang,
            target_lang=dataset.target_lang or target_lang,
        )
    job = replace(job, engine=condition)
    progress(0.1, "Fitting the model")
    model, dataset = fitting.fit(dataset, choice, job, start, seed, progress)
    known = Spellings(dataset.pool.sentences.translator or (), former)
    team = list(dict.fromkeys(map(known.of, request.team)))
    job = replace(job, named=list(map(known.of, job.named)))
    named = team or (job.named_shares() if request.banded else ())
    model = model.with_newcomers([*named, *job.assigned])
    running = project.conditions if project and request.banded and not request.files else {}
    forecaster = Forecaster(
        model.posterior,
        Calibration.of(model.posterior),
        lambda segments, mts: model.featuriser.transform(datasets.sentences_from(segments, mts)),
        request.stated_shares or StatedShares.of(project),
        past.every,
        conditions,
        {condition: 1.0} if condition else running,
        condition,
        expansion=model.featuriser.expansion,
        expects_mt=request.as_post_editing,
    )
    return Quoter(job, model, dataset, team, forecaster, seed)
