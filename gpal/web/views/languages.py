"""Choosing languages by name."""

import streamlit as st

from gpal import languages
from gpal.formats.tables.language_names import language_of
from gpal.formats.tables.table import LanguagePair
from gpal.service import Project

_LABELS = (
    ("Source language", "Target language"),
    ("Language of the texts",),
    ("Language of the first text", "Language of the second text"),
)


def ask_languages(
    project: Project | None, key: str = "", texts: int = 0, *, stated: LanguagePair = (None, None)
) -> tuple[str, str]:
    """Ask for a translation's two languages or, given their number, for those of texts to rate.

    They start as the project's, or else as `stated`. One that is left empty is returned as "".
    """
    own = (project.source_lang, project.target_lang) if project else (None, None)
    chosen = []
    for column, label, *known in zip(st.columns(2), _LABELS[texts], own, stated, strict=False):
        with column:
            chosen.append(_ask_language(label, known[0] or known[1], f"{label} {key}"))
    return chosen[0], "".join(chosen[1:])


def pair_in_words(pair: LanguagePair) -> str:
    """Return such as "English to German"."""
    return " to ".join(languages.name(tag) if tag else "no language" for tag in pair)


def _ask_language(label: str, first: str | None, key: str) -> str:
    """Return a tag, or else the text that was typed, which the service will refuse."""
    # A box that has a default has no button to clear it.
    tags = list(dict.fromkeys([*([first, ""] if first else []), *languages.common()]))
    chosen = st.selectbox(
        label,
        tags,
        0 if first else None,
        lambda tag: languages.name(tag) or "Not stated",
        key,
        placeholder="Type its name, or a code",
        accept_new_options=True,
        filter_mode="prefix",
    )
    typed = chosen or ""
    return typed if typed in tags else language_of(typed) or typed
