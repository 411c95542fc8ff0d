"""Asking for a model and a strategy."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from gpal.errors import InputError
from gpal.learning.models.catalogue import (
    DEFAULT,
    FEATURE_SETS,
    KERNELS,
    RECIPES,
    SOFT_VIEWS,
    TEXT_ALONE,
    TEXT_KERNELS,
    TREE_FORMS,
    TREE_VIEWS,
    USUAL_ENCODER,
    WARPS,
)
from gpal.learning.models.choice import MAX_RANK, ModelChoice
from gpal.learning.picking.names import RANDOM, VARIANCE_REDUCTION, default_strategy, strategies_for
from gpal.service import Project
from gpal.service.projects.tasks import targets_of, task_words
from gpal.targets import Target
from gpal.web.views import plain

_OPTIONS: dict[str, tuple[str, Sequence[Any]]] = {
    "kernel": ("Kernel", KERNELS),
    "warp": ("Warp", WARPS),
    "ard": ("ARD", (True, False)),
    "features": ("Features", FEATURE_SETS),
    "rank": ("Rank", range(MAX_RANK + 1)),
}
_OPTIONS_EXPLAINED = (
    "An empty box leaves that part of the model as it is. Type a kernel such as se+linear for a "
    "sum, or with * for a product. ARD gives each feature its own lengthscale, and is slower. "
    "The features come from the text, are given in your feat_* columns, or are all of these; quest "
    "computes the thesis's 17. "
    "The rank is the number of ways in which people, or targets, may be alike."
)


def ask_strategy(project: Project, key: str) -> str:
    """Ask for one of the strategies that suit the project, described in its task's words."""
    suitable, text = strategies_for(targets_of(project)), task_words(project).text
    described = {name: about.replace("sentence", text) for name, about in suitable.items()}
    return _ask_one("Strategy", described, project.strategy, f"strategy {key}")


def ask_strategies(targets: Sequence[Target]) -> tuple[str, ...]:
    """Ask for some of the strategies that suit these targets, or with none editing times."""
    ticked = [default_strategy(targets), VARIANCE_REDUCTION, RANDOM]
    return _ask_several("Strategies", strategies_for(targets), ticked)


def ask_model(
    names: Sequence[str], present: ModelChoice, key: str, *, with_prior: bool = True
) -> ModelChoice | None:
    """Return the chosen model, or None, with the reason shown, if the options make none.

    It keeps the present model's prior and pace, unless `with_prior` lets the user turn them off.
    """
    base = _ask_one("Model", _described(names), present.base, f"model {key}")
    start: dict[str, Any] = {}
    if RECIPES[base].prior:
        start = {"prior": present.prior, "words_per_hour": present.words_per_hour}
        was_on = present.prior != "none"
        if with_prior and _ask_prior(was_on, f"{key} {was_on}") != was_on:
            start = {"prior": "none" if was_on else None}
    with st.expander("Advanced", expanded=base == TEXT_ALONE):
        plain.text(_OPTIONS_EXPLAINED, "muted")
        changes = _ask_options(base, present if base == present.base else None, key)
    with st.container(), plain.errors_shown():
        model = _model(base, changes | start)
        # Only the command line names a corpus, and it stays for as long as it is of use.
        if model.base == present.base and model.features in (present.features, "quest"):
            return replace(model, corpus=present.corpus)
        return model
    return None


def ask_models(names: Sequence[str]) -> tuple[ModelChoice, ...] | None:
    """Return the ticked models, or None, with the reason shown, if some options make none."""
    ticked, changes = _ask_several("Models", _described(names), [DEFAULT]), []
    off: dict[str, Any] = {} if _ask_prior(True, "simulated") else {"prior": "none"}
    with st.expander("Advanced", expanded=TEXT_ALONE in ticked):
        plain.text(_OPTIONS_EXPLAINED, "muted")
        for base in ticked:
            plain.text(base, "strong")
            start = off if RECIPES[base].prior else {}
            changes.append(_ask_options(base, None, "simulated") | start)
        both = st.checkbox("Run the unchanged models too, to compare")
    with st.container(), plain.errors_shown():
        unchanged = (ModelChoice(base) for base in ticked if both and base != TEXT_ALONE)
        return (*unchanged, *map(_model, ticked, changes))
    return None


def ask_words_per_hour(
    key: str, present: float | None = None, placeholder: str = "Not known"
) -> float | None:
    """Return the team's usual pace, or None if the box is empty."""
    st.session_state.setdefault(key, present)  # with no default of its own, it can be emptied
    words_per_hour = st.number_input(
        "Your team's usual words an hour",
        value=None,
        step=50.0,
        format="%g",
        placeholder=placeholder,
        key=key,
        width=320,
    )
    plain.text(
        "Source words that one person post-edits in an hour of editing, without breaks. Knowing "
        "it narrows an early quote a great deal.",
        "muted",
    )
    return words_per_hour


def _ask_prior(ticked: bool, key: str) -> bool:
    about = "Untick it to learn from these times alone, or if the prior has seen them."
    with st.container():  # directly in a column, a long label is cut short
        return st.checkbox(f"**Start from the prior** · {about}", ticked, key=f"use prior {key}")


def _described(names: Sequence[str]) -> dict[str, str]:
    return {name: RECIPES[name].about for name in (*names, TEXT_ALONE)}


def _model(base: str, changes: dict[str, Any]) -> ModelChoice:
    names = [*[base] * (base != TEXT_ALONE), *changes.pop("added", ())]
    if not names:
        raise InputError("Choose at least one kernel on the text, under Advanced.")
    return ModelChoice("+".join(names), **changes)


def _ask_one(label: str, described: Mapping[str, str], present: str, key: str) -> str:
    names = list(described)
    return st.radio(label, names, names.index(present), captions=[*described.values()], key=key)


def _ask_several(
    label: str, described: Mapping[str, str], ticked: Sequence[str]
) -> tuple[str, ...]:
    with st.container(gap="xsmall"):
        plain.text(label, "strong")
        return tuple(
            name
            for name, about in described.items()
            if st.checkbox(
                f"**{name}** · {about}", name in ticked, key=f"{label} {name} {name in ticked}"
            )
        )


def _ask_options(base: str, model: ModelChoice | None, key: str) -> dict[str, Any]:
    """Ask for the options that the base has. They start as they are in `model`."""
    chosen: dict[str, Any] = {}
    with st.container(horizontal=True):
        for name in RECIPES[base].options:
            label, options = _OPTIONS[name]
            present, box = getattr(model, name, None), f"{name} {base} {key}"
            # With no default of its own, a box can be emptied again.
            st.session_state.setdefault(box, present)
            chosen[name] = st.selectbox(
                label,
                options if present in (None, *options) else [present, *options],
                index=None,
                format_func=lambda x: ("on" if x else "off") if isinstance(x, bool) else str(x),
                placeholder="Unchanged",
                accept_new_options=name == "kernel",
                key=box,
                width=155,
            )
    usual = "quest" if RECIPES[base].features == "given" else None
    if (chosen.get("features") or usual) == "quest":
        label = "Parallel corpus: a file on the server, or two with a comma between"
        chosen["corpus"] = _ask_text(label, model, "corpus", "None", f"{base} {key}")
    return chosen | _ask_text_kernels(model, f"{base} {key}") if RECIPES[base].is_gp else chosen


def _ask_text_kernels(model: ModelChoice | None, key: str) -> dict[str, Any]:
    added = st.multiselect(
        "Kernels on the text",
        TEXT_KERNELS,
        model.text_kernels if model else None,
        placeholder="None",
        select_all=False,
        key=f"added {key}",
    )
    if added:
        plain.text(" ".join(f"{name}: {TEXT_KERNELS[name].about}." for name in added), "muted")
    views, chosen = {TEXT_KERNELS[name].view for name in added}, dict[str, Any](added=added)
    if views & (SOFT_VIEWS | {"embedding"}):
        chosen["encoder"] = _ask_text("Sentence encoder", model, "encoder", USUAL_ENCODER, key)
    if views & SOFT_VIEWS:
        label = "Word vectors: a file on the server"
        chosen["vectors"] = _ask_text(label, model, "vectors", "From the encoder", key)
    if views & TREE_VIEWS:
        label = "spaCy pipelines, with a comma between"
        chosen["parser"] = _ask_text(label, model, "parser", "Given trees, or by language", key)
        forms = (None, *TREE_FORMS)
        chosen["tree_form"] = st.selectbox(
            "Form of the parser's trees",
            forms,
            forms.index(model.tree_form if model else None),
            format_func=lambda form: form or "The kernel's usual one",
            key=f"form {key}",
        )
    return chosen


def _ask_text(label: str, model: ModelChoice | None, name: str, usual: str, key: str) -> str | None:
    present = getattr(model, name, None) or ""
    return st.text_input(label, present, placeholder=usual, key=f"{name} {key}").strip() or None
