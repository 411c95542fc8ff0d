"""Asking for a quote, and the saved ones."""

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
from gpal.service.pricing.saved import start_quote, usual_terms
from gpal.service.pricing.terms import save_terms
from gpal.service.projects.status import ProjectStatus, project_status
from gpal.service.translating import count_unfinished
from gpal.service.wording import count, shortened
from gpal.web.runtime import database
from gpal.web.views import frame, plain, saved_jobs
from gpal.web.views.choices import ask_words_per_hour
from gpal.web.views.importing.chooser import ask_how_to_read
from gpal.web.views.languages import ask_languages
from gpal.web.views.quotes.result import show_result

_REST, _FILES, _ALONE = "The rest of this project", "New files", "An unrelated job"
_KINDS = {
    _REST: "From its prior and its times so far.",
    _FILES: "From this project's prior and times.",
    _ALONE: "Files, from the built-in prior alone.",
}
_BANDS = {"repeats": "Repeats", "100%": "100% matches", "fuzzy": "Fuzzy matches", "no MT": "No MT"}
_SavedQuote = SavedJob[QuoteRequest, Quote]


def show_quote(project: Project | None) -> None:
    if project:
        frame.project_heading("Quote", project)
    else:
        frame.heading("Quote", "How long will it take to post-edit a pre-translated file?")
    saved_jobs.show_runs(quotes.QUOTE, project, _ask, _title, _show)


def _ask(project: Project | None) -> None:
    status = project_status(database(), project) if project else None
    left = status.segments - status.labelled if status else 0
    kind = _ALONE
    if project:
        kinds, captions = list(_KINDS), list(_KINDS.values())
        kind = st.radio("Quote for", kinds, 0 if left else 1, captions=captions, horizontal=True)
    with st.container():
        if kind == _REST:
            plain.text(f"Unfinished: {count(left, 'segment')}.", "muted")
            files = FileRequest() if left else None
        else:
            files = _ask_files()
    own = None if kind == _ALONE else project
    model = projects.model_of(own) if own else ModelChoice()
    with st.container():
        languages = (None, None) if own else ask_languages(None)
        if not own:
            plain.text("The languages are guessed if you leave them empty.", "muted")
        team = _ask_team(status if own else None, model, kind)
    with st.container():
        condition = _ask_condition(own, kind) if own else None
        as_post_editing = condition != SCRATCH and _ask_as_post_editing(own, kind)
        words_per_hour = _ask_pace(model)
    with st.container():
        stated = _ask_shares(own)
    if st.button("Get the quote", type="primary", disabled=not files) and files:
        with plain.errors_shown():
            files = files.or_languages(*languages)
            db = database()
            terms = usual_terms(db, own).changed(stated_shares=stated)
            way = {"condition": condition, "as_post_editing": as_post_editing}
            job_id = start_quote(db, own, files, team, words_per_hour, terms, **way)
            if own and stated != StatedShares.of(own):
                save_terms(db, own, terms)
            saved_jobs.open_job(job_id)


def _ask_files() -> FileRequest | None:
    chosen = st.file_uploader("Files to quote", accept_multiple_files=True)
    kinds = "Word, PowerPoint, HTML, text, subtitles, PO, JSON, CAT files or tables"
    plain.text(f"{kinds}. They are not added to any project.", "muted")
    return ask_how_to_read(chosen)


def _ask_team(status: ProjectStatus | None, model: ModelChoice, kind: str) -> list[str]:
    prior = model.prior_in_force
    names = [person.name for person in status.translators] if status else []
    team = st.multiselect(
        "Who will do it?",
        dict.fromkeys([*names, *(prior.paces if prior else ())]),
        placeholder="Those who have worked on it so far" if names else "A typical translator",
        accept_new_options=True,
    )
    shares = f"They share the work {'as they have so far' if names and not team else 'equally'}."
    if kind != _REST and not team:
        shares = "If you choose nobody, a file that names a translator in every row decides."
    plain.text(f"{shares} Type a name to add a newcomer.", "muted")
    return team


def _ask_condition(project: Project, kind: str) -> str | None:
    timed = timed_in_project(database(), project)
    if len(timed) < 2 and SCRATCH not in timed:
        return None
    is_split = kind == _REST and project.conditions
    usual = "The comparison's shares" if is_split else "The job's own MT"
    return st.selectbox("Condition", timed, None, placeholder=usual, width=400)


def _ask_as_post_editing(project: Project | None, kind: str) -> bool:
    if project and kind == _REST and not count_unfinished(database(), project)[0]:
        return False
    ways = "Translated from scratch", "Machine-translated, then post-edited"
    return st.radio("Text that has no MT will be", ways, horizontal=True) == ways[1]


def _ask_pace(model: ModelChoice) -> float | None:
    if model.prior_in_force is None:
        plain.text(f"The model {model} has no prior, so a quote needs ten times.", "muted")
        return None
    usual = model.words_per_hour
    return ask_words_per_hour(
        "quoted pace", placeholder=f"{usual:,g}, as in Settings" if usual else "Not known"
    )


def _ask_shares(project: Project | None) -> StatedShares:
    saved, percents = usual_terms(database(), project).stated_shares.by_band, []
    for column, (band, share) in zip(st.columns(len(saved)), saved.items(), strict=True):
        label = f"{_BANDS[band]}, % of the MT's time"
        key = f"share of {band} in {project and project.id}"
        percent = round(100.0 * share, 6)
        percents.append(
            column.number_input(label, 100 * LEAST, 100 * MOST, percent, 5.0, "%g", key)
        )
    kept = " They are kept with the project's terms." if project else ""
    plain.text(f"These count until the team's own times show what each costs.{kept}", "muted")
    return StatedShares(*(percent / 100 for percent in percents))


def _title(job: _SavedQuote) -> saved_jobs.RunTitle:
    request = job.request
    files = shortened(", ".join(file.name for file in request.files), 80)
    facts = [] if request.project else ["no project"]
    if request.team or request.project:
        facts.append(", ".join(request.team) or "the team so far")
    if request.condition:
        facts.append(request.condition)
    if request.as_post_editing:
        facts.append("as post-editing")
    if request.words_per_hour:
        facts.append(f"{request.words_per_hour:,g} words an hour")
    name = f"Quote {job.id}: {files or 'the rest of the project'}"
    return saved_jobs.RunTitle(name, " · ".join(facts))


def _show(job: _SavedQuote, quote: Quote) -> None:
    if job.state == "done":
        show_result(job.id, quote)
