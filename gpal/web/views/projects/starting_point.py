"""The settings that say what a project's model believes before it has labels."""

from functools import partial

import streamlit as st

from gpal.errors import InputError
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.priors import Prior, read_prior
from gpal.service import Project, projects
from gpal.service.estimating import priors
from gpal.service.wording import count, shortened
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.choices import ask_words_per_hour
from gpal.web.views.projects.saving import SettingsForm

_BUILT_IN, _PAST, _FILE, _NONE = "The built-in prior", "Past projects", "A prior file", "No prior"
_KINDS = {
    _BUILT_IN: "What public studies say about which sentences are slow.",
    _PAST: "Your own history, with each translator's pace carried over by name.",
    _FILE: "One that was downloaded from another project.",
    _NONE: "Only this project's times. A quote then needs ten.",
}


def ask_pace(form: SettingsForm) -> None:
    project, model = form.project, projects.model_of(form.project)
    if not model.prior_in_force:
        return
    stored, pace = priors.option(project, "words_per_hour"), model.words_per_hour
    newer = f"The usual pace is now {f'{pace:g} words an hour' if pace else 'not known'}."
    with form.setting("the usual pace", stored, newer) as setting:
        words_per_hour = ask_words_per_hour(f"pace {setting.key}", pace)
        setting.save = partial(priors.set_words_per_hour, database(), project, words_per_hour)


def ask_starting_point(form: SettingsForm) -> None:
    model = projects.model_of(form.project)
    with form.notices, st.container():
        _follow_learning(form.project)
    with form.fold(
        "Starting point",
        "The prior is what the model expects before anyone is timed. This project's own times "
        "soon outweigh it.",
    ):
        if model.recipe.prior is None:
            plain.text(f"The model {model.name} starts from nothing: it takes no prior.")
            return
        left, right = st.columns(2)
        with left:
            _ask_prior(form, model)
        with right:
            _show_prior(model.prior_in_force)


def _follow_learning(project: Project) -> None:
    job = frame.follow_latest(priors.PRIOR, project)
    if job and job.result:
        plain.notice("The prior is learned, and in use.", "success")
        plain.warnings(job.result.warnings)
    elif job and job.state != "running":
        frame.show_ending(job, "The starting point is unchanged.")


def _ask_prior(form: SettingsForm, model: ModelChoice) -> None:
    project = form.project
    present, learned_from = _NONE if model.prior else _BUILT_IN, tuple[str, ...]()
    if isinstance(model.prior, Prior):
        present, learned_from = _PAST if model.prior.projects else _FILE, model.prior.projects
    kinds, prior = list(_KINDS), model.prior_in_force
    newer = f"The project now starts from {f'a prior from {prior.name}' if prior else 'no prior'}."
    with form.setting("the starting point", priors.option(project, "prior"), newer) as setting:
        kind = st.radio(
            "Start from",
            kinds,
            kinds.index(present),
            captions=[*_KINDS.values()],
            key=f"prior {setting.key}",
        )
        if kind == _PAST:
            setting.save = partial(_learn, project, _ask_past(project, learned_from, setting.key))
        elif kind == _FILE:
            file = st.file_uploader("Prior file", key=f"prior file {setting.key}")
            read = read_prior(file.name, file.getvalue()) if file else None
            setting.save = partial(_use_file, project, read)
        else:
            setting.save = lambda seen: priors.set_prior(
                database(), project, "none" if kind == _NONE else None, seen=seen
            )


def _ask_past(project: Project, learned_from: tuple[str, ...], key: str) -> list[Project]:
    others = {
        other.slug: other
        for other in reversed(session.reachable_projects())
        if other.id != project.id and not other.targets
    }
    slugs = st.multiselect(
        "Learn from",
        others,
        [slug for slug in learned_from if slug in others],
        format_func=lambda slug: others[slug].name if slug in others else slug,
        placeholder="Choose projects" if others else "There is no other project yet",
        select_all=False,
        key=f"learn from {key}",
    )
    if learned_from:  # any change of a field has Save learn again
        st.checkbox("Learn again, for their newer times or another model", key=f"again {key}")
    plain.text("The project keeps a snapshot, so deleting the others does no harm.", "muted")
    return [others[slug] for slug in slugs if slug in others]


def _learn(project: Project, past: list[Project], seen: object) -> None:
    frame.note_start(priors.PRIOR, project, priors.start_learning(database(), project, past, seen))


def _use_file(project: Project, prior: Prior | None, seen: object) -> None:
    if prior is None:
        raise InputError("Choose a prior file.")
    priors.set_prior(database(), project, prior, seen=seen)


def _show_prior(prior: Prior | None) -> None:
    if prior is None:
        plain.text("In use: no prior.", "strong")
        return
    times = count(prior.labels, "synthetic time" if prior.synthetic else "time")
    plain.text(f"In use: a prior from {prior.name} ({times}).", "strong")
    if prior.paces:
        plain.text(shortened(f"It knows the pace of {', '.join(prior.paces)}.", 300))
    frame.download("Download the prior", "prior.json", prior.to_file)
    plain.text(
        "The file holds numbers and translators' names, but no text and no project's name.", "muted"
    )
