"""The part of Settings that chooses what a project's model believes before it has labels."""

import streamlit as st

from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.priors import Prior, read_prior
from gpal.service import Project, projects
from gpal.service.estimating import priors
from gpal.service.wording import count, shortened
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain
from gpal.web.views.choices import ask_words_per_hour

_BUILT_IN, _PAST, _FILE, _NONE = "The built-in prior", "Past projects", "A prior file", "No prior"
_KINDS = {
    _BUILT_IN: "What public studies say about which sentences are slow.",
    _PAST: "Your own history, with each translator's pace carried over by name.",
    _FILE: "One that was downloaded here, or written by gpal prior.",
    _NONE: "Only this project's times. A quote then needs ten.",
}
_SAVED = "The starting point is saved."


def ask_starting_point(project: Project) -> None:
    frame.section(
        "Starting point",
        "The prior is what the model expects before anyone is timed. This project's own times "
        "soon outweigh it.",
    )
    model = projects.model_of(project)
    if model.recipe.prior is None:
        plain.text(f"The model {model.name} starts from nothing: it takes no prior.")
        return
    left, right = st.columns(2)
    with left:
        _ask_prior(project, model)
    with right:
        if prior := model.prior_in_force:
            _show_prior(prior)
            _ask_pace(project, model)
        else:
            plain.text("In use: no prior.", "strong")


def _ask_prior(project: Project, model: ModelChoice) -> None:
    present, learned_from = _NONE if model.prior else _BUILT_IN, tuple[str, ...]()
    if isinstance(model.prior, Prior):
        present, learned_from = _PAST if model.prior.projects else _FILE, model.prior.projects
    kinds, prior = list(_KINDS), model.prior_in_force
    newer = f"The project now starts from {f'a prior from {prior.name}' if prior else 'no prior'}."
    with drafts.editing(f"prior {project.id}", priors.option(project, "prior"), newer) as draft:
        kind = st.radio(
            "Start from",
            kinds,
            kinds.index(present),
            captions=[*_KINDS.values()],
            key=f"prior {draft.key}",
        )
        if kind == _PAST:
            _ask_past(project, learned_from, draft)
        elif kind == _FILE:
            file = st.file_uploader("Prior file", key=f"prior file {draft.key}")
            prior = read_prior(file.name, file.getvalue()) if file else None
            if st.button("Save the starting point", disabled=not prior) and prior:
                priors.set_prior(database(), project, prior, seen=draft.seen)
                draft.done(_SAVED)
        elif st.button("Save the starting point", disabled=kind == present):
            priors.set_prior(
                database(), project, "none" if kind == _NONE else None, seen=draft.seen
            )
            draft.done(_SAVED)
    with st.container():
        job = frame.follow_latest(priors.PRIOR, project)
        if job and job.result:
            draft.shown = priors.option(project, "prior")
            plain.notice(_SAVED, "success")
            plain.warnings(job.result.warnings)
        elif job and job.state != "running":
            frame.show_ending(job, "The starting point is unchanged.")


def _ask_past(
    project: Project, learned_from: tuple[str, ...], draft: drafts.FormDraft[dict[str, object]]
) -> None:
    others = {p.slug: p for p in reversed(session.reachable_projects()) if p.id != project.id}
    slugs = st.multiselect(
        "Learn from",
        others,
        [slug for slug in learned_from if slug in others],
        format_func=lambda slug: others[slug].name if slug in others else slug,
        placeholder="Choose projects" if others else "There is no other project yet",
        select_all=False,
        key=f"learn from {draft.key}",
    )
    plain.text(
        "The project keeps a snapshot, so deleting the others does no harm. Learn again to take "
        "in their newer times, or after a change of model.",
        "muted",
    )
    if st.button("Learn from these projects", disabled=not slugs):
        past = [others[slug] for slug in slugs if slug in others]
        job_id = priors.start_learning(database(), project, past, draft.seen)
        frame.note_start(priors.PRIOR, project, job_id)
        draft.refused = False


def _show_prior(prior: Prior) -> None:
    times = count(prior.labels, "synthetic time" if prior.synthetic else "time")
    plain.text(f"In use: a prior from {prior.name} ({times}).", "strong")
    if prior.paces:
        plain.text(shortened(f"It knows the pace of {', '.join(prior.paces)}.", 300))
    frame.download("Download the prior", "prior.json", prior.to_file)
    plain.text(
        "The file holds numbers and translators' names, but no text and no project's name.", "muted"
    )


def _ask_pace(project: Project, model: ModelChoice) -> None:
    stored, pace = priors.option(project, "words_per_hour"), model.words_per_hour
    newer = f"The usual pace is now {f'{pace:g} words an hour' if pace else 'not known'}."
    with drafts.form(f"pace {project.id}", stored, newer) as draft:
        words_per_hour = ask_words_per_hour(f"pace {draft.key}", pace)
        if st.form_submit_button("Save the pace"):
            priors.set_words_per_hour(database(), project, words_per_hour, draft.seen)
            draft.done(f"The usual pace is {'saved' if words_per_hour else 'cleared'}.")
