"""Asking for a model and a strategy."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from gpal.learning.choice import (
    BASELINES,
    DEFAULT,
    FEATURE_SETS,
    KERNELS,
    MAX_RANK,
    WARPS,
    ModelChoice,
)
from gpal.learning.strategy_names import STRATEGIES
from gpal.web.views import plain

_MODELS = {
    DEFAULT: "A warped Gaussian Process that reads the text and needs no tuning.",
    "thesis": "Beck's Matérn 5/2 with a log warp. It reads your own feature columns.",
    "constant": "One rate for every sentence. The baseline for the others.",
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
    "The rank is the number of ways in which groups of translators may be alike."
)


def ask_strategy(present: str, key: str) -> str:
    return _ask_one("Strategy", STRATEGIES, present, f"strategy {key} {present}")


def ask_strategies(ticked: Sequence[str]) -> tuple[str, ...]:
    return _ask_several("Strategies", STRATEGIES, ticked)


def ask_model(names: Sequence[str], present: ModelChoice, key: str) -> ModelChoice | None:
    """None, with the reason shown, if the parts make no model."""
    key = f"{key} {present}"
    name = _ask_one("Model", {name: _MODELS[name] for name in names}, present.name, f"model {key}")
    with st.expander("Advanced"):
        plain.text(_PARTS_EXPLAINED, "muted")
        start = present if name == present.name else ModelChoice(name)
        changes = _ask_parts(start, key)
    with st.container(), plain.errors_shown():
        return ModelChoice(name, **changes)
    return None


def ask_models(names: Sequence[str]) -> tuple[ModelChoice, ...] | None:
    """None, with the reason shown, if some parts make no model."""
    ticked = _ask_several("Models", {name: _MODELS[name] for name in names}, [DEFAULT])
    models, changes = tuple(map(ModelChoice, ticked)), []
    with st.expander("Advanced"):
        plain.text(_PARTS_EXPLAINED, "muted")
        for model in models:
            plain.text(model.name, "strong")
            changes.append(_ask_parts(model, "simulated"))
        both = st.checkbox("Run the unchanged models too, to compare")
    with st.container(), plain.errors_shown():
        changed = (replace(model, **parts) for model, parts in zip(models, changes, strict=True))
        return (*(models if both else ()), *changed)
    return None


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


def _ask_parts(model: ModelChoice, key: str) -> dict[str, Any]:
    """Only the parts that the model has."""
    parts = ["features"] if model.name in BASELINES else list(_PARTS)
    if model.name == "thesis":
        parts.remove("rank")
    if model.name == "constant":
        parts = ["warp"]
    chosen = {}
    with st.container(horizontal=True):
        for part in parts:
            label, options = _PARTS[part]
            present, box = getattr(model, part), f"{part} {model.name} {key}"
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
                width=230,
            )
    return chosen
