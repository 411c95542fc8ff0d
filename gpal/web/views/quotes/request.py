"""The Quote page: asking for a quote for the open project's files, and the saved ones."""

from functools import partial

import streamlit as st

from gpal.conditions import SCRATCH
from gpal.learning.models.choice import ModelChoice
from gpal.service import Project, projects
from gpal.service.comparisons import timed_in_project
from gpal.service.estimating import quotes
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.estimating.quotes.results import Quote
from gpal.service.estimating.stated_shares import LEAST, MOST, StatedShares
from gpal.service.files.request import FileRequest
from gpal.service.jobs import SavedJob
from gpal.service.pricing.saved import start_quote
from gpal.service.pricing.terms import save_terms, usual_terms
from gpal.service.pricing.tracking.sending import sent_moments
from gpal.service.pricing.tracking.standing import FileToQuote, files_to_quote
from gpal.service.projects.status import project_status
from gpal.service.wording import count, shortened
from gpal.web.runtime import database
from gpal.web.views import frame, plain, saved_jobs
from gpal.web.views.choices import ask_words_per_hour
from gpal.web.views.quotes.result import show_result

_BANDS = {"repeats": "Repeats", "100%": "100% matches", "fuzzy": "Fuzzy matches", "no MT": "No MT"}
_SavedQuote = SavedJob[QuoteRequest, Quote]


def show_quote(project: Project | None) -> None:
    """Show the project's latest quote or, if its files have changed since, the form for one."""
    sent, is_current = set[float](), False
    if project:
        frame.project_heading("Quote", project)
        sent = sent_moments(database(), project)
        is_current = any(
            job.state in ("running", "done") and job.request.pool_version == project.pool_version
            for job in quotes.QUOTE.saved(database(), project.id)[:1]
        )
    else:
        frame.heading("Quote", "How long will a job take, and what should it cost?")
    title, show = partial(_title, sent), partial(_show, project, sent)
    saved_jobs.show_runs(
        quotes.QUOTE, project, _ask, title, show, open_latest=is_current, listed_as="Saved quotes"
    )


def _ask(project: Project | None) -> None:
    files = files_to_quote(database(), project) if project else []
    if not (project and files):
        lead = "Nothing in this project is unfinished. " if project else ""
        plain.text(f"{lead}Upload the client's files once: they are priced here, then translated.")
        frame.main_link("upload", "Upload the files", project.slug if project else None)
        return
    chosen, model = _ask_files(project, files), projects.model_of(project)
    with st.container():
        as_post_editing = any(file.without_mt for file in chosen) and _ask_as_post_editing()
    with st.container():
        words_per_hour = _ask_pace(project, model)
    with st.expander("Team and matches"):
        team = _ask_team(project, model)
        with st.container():
            condition = _ask_condition(project)
        stated = _ask_shares(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Get the quote", type="primary", disabled=not chosen)
        frame.link("upload", "Add a file", project.slug)
        frame.link("upload", "Price another client's job", project.slug, new="1")
    if clicked and chosen:
        with plain.errors_shown():
            db = database()
            terms = usual_terms(db, project).changed(stated_shares=stated)
            job_id = start_quote(
                *(db, project, FileRequest(), team, words_per_hour, terms),
                project_files=[file.name for file in chosen],
                condition=condition,
                as_post_editing=as_post_editing and condition != SCRATCH,
            )
            if stated != StatedShares.of(project):
                save_terms(db, project, terms)
            saved_jobs.open_job(job_id)


def _ask_files(project: Project, files: list[FileToQuote]) -> list[FileToQuote]:
    """Ask which files to quote: at first, those that no sent quote has."""
    chosen = [file for file in files if not file.is_quoted] or files
    with st.container():
        if len(files) > 1:
            names, usual = [file.name for file in files], [file.name for file in chosen]
            key = f"files to quote {project.id} {names} {usual}"
            names = st.multiselect("Files to quote", names, usual, key=key)
            chosen = [file for file in files if file.name in names]
        left = count(sum(file.segments for file in chosen), "segment")
        plain.text(f"Unfinished: {left}" + (f" of {files[0].name}." if len(files) == 1 else "."))
        if quoted := [file.name for file in chosen if file.is_quoted]:
            plain.text(
                f"A quote was sent for {shortened(', '.join(quoted))}. Once this one is marked as "
                "sent, it takes that one's place.",
                "muted",
            )
    return chosen


def _ask_as_post_editing() -> bool:
    ways = "Translated from scratch", "Machine-translated, then post-edited"
    return st.radio("Text that has no MT will be", ways, horizontal=True) == ways[1]


def _ask_pace(project: Project, model: ModelChoice) -> float | None:
    if model.prior_in_force is None:
        plain.text("This project's model needs ten timed segments before it can quote.", "muted")
        return None
    usual = model.words_per_hour
    return ask_words_per_hour(
        f"quoted pace in {project.id}",
        placeholder=f"{usual:,g}, as in Settings" if usual else "Not known",
    )


def _ask_team(project: Project, model: ModelChoice) -> list[str]:
    prior = model.prior_in_force
    names = [person.name for person in project_status(database(), project).translators]
    team = st.multiselect(
        "Who will do it?",
        dict.fromkeys([*names, *(prior.paces if prior else ())]),
        placeholder="Those who have worked on it so far" if names else "A typical translator",
        accept_new_options=True,
    )
    shares = "as they have so far" if names and not team else "equally"
    plain.text(f"They share the work {shares}. Type a name to add a newcomer.", "muted")
    return team


def _ask_condition(project: Project) -> str | None:
    timed = timed_in_project(database(), project)
    if len(timed) < 2 and SCRATCH not in timed:
        return None
    usual = "As the comparison shares it out" if project.conditions else "The job's own MT"
    return st.selectbox("Engine, or from scratch", timed, None, placeholder=usual, width=400)


def _ask_shares(project: Project) -> StatedShares:
    plain.text(
        "These take this % of the time of post-editing new text. Your figures count until the "
        "team has been timed on such segments.",
        "muted",
    )
    saved, percents = StatedShares.of(project).by_band, []
    for column, (band, share) in zip(st.columns(len(saved)), saved.items(), strict=True):
        label, key = f"{_BANDS[band]}, % of the time", f"share of {band} in {project.id}"
        percent = round(100.0 * share, 6)
        percents.append(
            column.number_input(label, 100 * LEAST, 100 * MOST, percent, 5.0, "%g", key)
        )
    return StatedShares(*(percent / 100 for percent in percents))


def _title(sent: set[float], job: _SavedQuote) -> saved_jobs.RunTitle:
    request = job.request
    files = shortened(", ".join([file.name for file in request.files] or request.project_files), 80)
    facts = [
        "sent" if job.created_at in sent else "not sent",
        "" if request.project else "no project",
        ", ".join(request.team),
        request.condition,
        "as post-editing" * request.as_post_editing,
        f"{request.words_per_hour:,g} words an hour" if request.words_per_hour else "",
    ]
    name = f"Quote {job.id}: {files or 'the rest of the project'}"
    return saved_jobs.RunTitle(name, " · ".join(filter(None, facts)))


def _show(project: Project | None, sent: set[float], job: _SavedQuote, quote: Quote) -> None:
    if job.state != "done":
        return
    with st.container():
        is_stale = project and job.request.pool_version not in (None, project.pool_version)
        if is_stale and job.created_at not in sent:
            changed = "The project's files, MT or people have changed since this quote was made."
            plain.notice(f"{changed} Get a new quote before you send it.", "warning")
    show_result(project, job.id, quote)
