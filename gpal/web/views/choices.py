"""Asking for a model and a strategy."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from gpal.errors import InputError
from gpal.learning.choice import (
    BASELINES,
    DEFAULT,
    FEATURE_SETS,
    KERNELS,
    MAX_RANK,
    TEXT_ALONE,
    WARPS,
    ModelChoice,
)
from gpal.learning.strategy_names import STRATEGIES
from gpal.learning.text_parts import PARTS, SOFT_VIEWS, TREE_FORMS, TREE_VIEWS, USUAL_ENCODER
from gpal.web.views import plain

_MODELS = {
    DEFAULT: "A warped Gaussian Process that reads the text and needs no tuning.",
    "thesis": "Beck's Matérn 5/2 with a log warp. It reads your own feature columns.",
    "constant": "One rate for every sentence. The baseline for the others.",
    TEXT_ALONE: "Only kernels on strings, trees or embeddings, chosen under Advanced.",
    "ridge": "Ridge regression, from scikit-learn.",
    "svr": "Support vector regression, from scikit-learn.",
}
_PARTS: dict[str, tuple[str, Sequence[Any]]] = {
    "kernel": ("Kernel", KERNELS),
    "warp": ("Warp", WARPS),
    "ard": ("ARD", (True, False)),
    "features": ("Features", FEATURE_SETS),
    "rank": ("Rank", range(MAX_RANK + 1)),
}
_PARTS_EXPLAINED = (
    "An empty box leaves that part of the model as it is. Type a kernel such as se+linear for a "
    "sum, or with * for a product. ARD gives each feature its own lengthscale, and is slower. "
    "The features come from the text, are given in your feat_* columns, or are all of these. "
    "The rank is the number of ways in which translators, or targets, may be alike."
)


def ask_strategy(present: str, key: str) -> str:
    return _ask_one("Strategy", STRATEGIES, present, f"strategy {key} {present}")


def ask_strategies(ticked: Sequence[str]) -> tuple[str, ...]:
    return _ask_several("Strategies", STRATEGIES, ticked)


def ask_model(names: Sequence[str], present: ModelChoice, key: str) -> ModelChoice | None:
    """None, with the reason shown, if the parts make no model."""
    key = f"{key} {present}"
    base = _ask_one("Model", _described(names), present.base, f"model {key}")
    with st.expander("Advanced", expanded=base == TEXT_ALONE):
        plain.text(_PARTS_EXPLAINED, "muted")
        changes = _ask_parts(base, present if base == present.base else None, key)
    with st.container(), plain.errors_shown():
        return _model(base, changes)
    return None


def ask_models(names: Sequence[str]) -> tuple[ModelChoice, ...] | None:
    """None, with the reason shown, if some parts make no model."""
    ticked, changes = _ask_several("Models", _described(names), [DEFAULT]), []
    with st.expander("Advanced", expanded=TEXT_ALONE in ticked):
        plain.text(_PARTS_EXPLAINED, "muted")
        for base in ticked:
            plain.text(base, "strong")
            changes.append(_ask_parts(base, None, "simulated"))
        both = st.checkbox("Run the unchanged models too, to compare")
    with st.container(), plain.errors_shown():
        unchanged = (ModelChoice(base) for base in ticked if both and base != TEXT_ALONE)
        return (*unchanged, *map(_model, ticked, changes))
    return None


def _described(names: Sequence[str]) -> dict[str, str]:
    return {name: _MODELS[name] for name in (*names, TEXT_ALONE)}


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
            if st.checkbox(f"**{name}** · {about}", name in ticked, key=f"{label} {name}")
        )


def _ask_parts(base: str, model: ModelChoice | None, key: str) -> dict[str, Any]:
    """Only the parts that the base has. They start as they are in `model`."""
    parts = {
        DEFAULT: list(_PARTS),
        "thesis": [part for part in _PARTS if part != "rank"],
        "constant": ["warp"],
        TEXT_ALONE: ["warp", "rank"],
    }.get(base, ["features"])
    chosen = {}
    with st.container(horizontal=True):
        for part in parts:
            label, options = _PARTS[part]
            present, box = getattr(model, part, None), f"{part} {base} {key}"
            # With no default of its own, a box can be emptied again.
            st.session_state.setdefault(box, present)
            chosen[part] = st.selectbox(
                label,
                options if present in (None, *options) else [present, *options],
                index=None,
                format_func=lambda option: {"True": "on", "False": "off"}.get(
                    str(option), str(option)
                ),
                placeholder="Unchanged",
                accept_new_options=part == "kernel",
                key=box,
                width=155,
            )
    return chosen if base in BASELINES else chosen | _ask_text_kernels(model, f"{base} {key}")


def _ask_text_kernels(model: ModelChoice | None, key: str) -> dict[str, Any]:
    added = st.multiselect(
        "Kernels on the text",
        PARTS,
        model.parts if model else None,
        placeholder="None",
        select_all=False,
        key=f"added {key}",
    )
    if added:
        plain.text(" ".join(f"{name}: {PARTS[name].about}." for name in added), "muted")
    views, chosen = {PARTS[name].view for name in added}, dict[str, Any](added=added)
    for part, label, usual, wanted in (
        ("encoder", "Sentence encoder", USUAL_ENCODER, SOFT_VIEWS | {"embedding"}),
        ("vectors", "Word vectors: a file on the server", "From the encoder", SOFT_VIEWS),
        (
            "parser",
            "spaCy pipelines, with a comma between",
            "Given trees, or by language",
            TREE_VIEWS,
        ),
    ):
        if views & wanted:
            present = getattr(model, part, None) or ""
            typed = st.text_input(label, present, placeholder=usual, key=f"{part} {key}")
            chosen[part] = typed.strip() or None
    if views & TREE_VIEWS:
        forms = (None, *TREE_FORMS)
        chosen["tree_form"] = st.selectbox(
            "Form of the parser's trees",
            forms,
            forms.index(model.tree_form if model else None),
            format_func=lambda form: form or "The kernel's usual one",
            key=f"form {key}",
        )
    return chosen
