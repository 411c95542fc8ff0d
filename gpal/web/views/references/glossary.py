"""The parts of the Brief page that hold the glossary, and switch the checks."""

import streamlit as st

from gpal.glossary import GlossaryEntry
from gpal.service import Project
from gpal.service.checks import CHECKS, switches
from gpal.service.references import glossary
from gpal.service.wording import count
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain
from gpal.web.views.paging import Paging


def show_glossary(project: Project) -> None:
    frame.section(
        "Glossary",
        "Its terms are marked in the source. A translation that lacks one, or uses a forbidden "
        "word, gets a warning.",
    )
    listing, importing, adding = st.tabs(["Terms", "Import a glossary", "Add a term"])
    with listing:
        _show_terms(project)
    with importing:
        _ask_files(project)
    with adding:
        _ask_term(project)


def show_check_settings(project: Project) -> None:
    present = switches.switches_of(project)
    with drafts.form(f"checks {project.id}", present) as draft:
        with st.container(horizontal=True, gap="xsmall"):
            chosen = {
                name: st.checkbox(CHECKS[name].title, on, f"{name} {draft.key}", width=260)
                for name, on in present.items()
            }
        if st.form_submit_button("Save the checks", disabled=project.archived):
            # Only this page's switches are sent. With two states each, none can undo a newer one.
            changed = {name: on for name, on in chosen.items() if on != draft.seen[name]}
            switches.switch(database(), project, changed)
            draft.done("The checks are saved.")


def _show_terms(project: Project) -> None:
    total, _ = version = glossary.version(database(), project)
    if not total:
        plain.notice("The glossary is empty.")
        return
    wanted = st.text_input("Search the glossary", key=f"term search {project.id}").strip()
    terms = glossary.list_terms(database(), project, wanted)
    if not terms:
        plain.notice("No term matches the search.")
        return
    paging = Paging(f"terms {project.id} {wanted}", 10)
    shown = terms[::-1][: paging.limit]
    for term in shown:
        with st.container(horizontal=True, vertical_alignment="center", key=f"term-{term.id}"):
            with st.container(gap=None):
                plain.text(term.source or "Any source", "strong" if term.source else "muted")
            with st.container(gap=None):
                plain.text(term.target)
                if remark := " · ".join(filter(None, ["Forbidden" * term.forbidden, term.note])):
                    plain.text(remark, "muted")
            if st.button("Remove", key=f"remove-term-{term.id}", disabled=project.archived):
                with plain.errors_shown():
                    frame.done(str(glossary.remove_terms(database(), project, [term.id])))
    refusal = f"Nothing was removed: the glossary has changed, and now has {count(total, 'term')}."
    with drafts.confirming(f"clear {project.id}", version, refusal) as draft:
        with st.container(horizontal=True, vertical_alignment="center"):
            plain.text(f"{len(shown):,} of {len(terms):,}, the newest first", "muted")
            paging.offer_more(len(terms))
            # The key closes it once the glossary has changed.
            with st.popover(
                "Clear the glossary", disabled=project.archived, key=f"clear {draft.key}"
            ):
                plain.text(f"This removes {count(total, 'term')} for good.")
                clearing = st.button("Remove every term")
        if clearing:
            draft.done(str(glossary.remove_terms(database(), project, None, seen=draft.seen)))


def _ask_files(project: Project) -> None:
    said = f"glossary warnings {project.id}"
    total, _ = version = glossary.version(database(), project)
    refusal = f"Nothing was imported: the glossary has changed, and now has {count(total, 'term')}."
    turn = st.session_state.get("glossaries imported", 0)  # a new form is an empty one
    with (
        drafts.confirming(f"glossary {project.id}", version, refusal) as draft,
        st.form(f"{draft.name} {turn}", border=False),
    ):
        plain.text(
            "TBX, an OmegaT glossary, or a table whose columns are headed “source” and “target”, "
            "or with their languages. A table may also have “forbidden”, “do not translate”, "
            "“status” and “note”.",
            "muted",
        )
        types = list(glossary.EXTENSIONS)
        files = st.file_uploader("Glossary files", types, True, max_upload_size=glossary.MAX_MB)
        replace = st.checkbox("Remove the terms that these files lack")
        if st.form_submit_button("Import the glossary", disabled=project.archived):
            loaded = [(file.name, file.getvalue()) for file in files]
            change = glossary.import_glossary(
                database(), project, loaded, replace=replace, seen=draft.seen
            )
            st.session_state.update({said: change.warnings, "glossaries imported": turn + 1})
            draft.done(str(change))
    plain.warnings(st.session_state.pop(said, ()))


def _ask_term(project: Project) -> None:
    refusal = "Not added: the glossary has changed, and has this term. To replace it, add it again."
    version = glossary.version(database(), project)
    with (
        drafts.confirming(f"term {project.id}", version, refusal) as draft,
        st.form(draft.name, border=False),
    ):
        left, right = st.columns(2)
        source = left.text_input("Term", key=f"source {draft.key}")
        target = right.text_input("Translation", key=f"target {draft.key}")
        note = st.text_input("Note on the term", key=f"note {draft.key}")
        label = "Forbid this translation. With no term, it is forbidden everywhere."
        forbidden = st.checkbox(label, key=f"forbidden {draft.key}")
        if st.form_submit_button("Add the term", disabled=project.archived):
            term = GlossaryEntry(source, target, forbidden, note)
            draft.done(str(glossary.add_term(database(), project, term, draft.seen)))
