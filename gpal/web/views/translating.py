"""The card that fills in a project's MT. It stands alone, so that any page can show it."""

import streamlit as st

from gpal.service import Project, translating
from gpal.service.jobs import SavedJob
from gpal.service.translating import (
    TRANSLATION,
    TranslationPreview,
    TranslationRequest,
    TranslationResult,
)
from gpal.service.translating.planning import TranslationPlan
from gpal.service.wording import count
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import frame, plain

_PROVIDERS = {"deepl": "DeepL", "openai": "A language model"}
_PREVIEW = "translation preview"


def show_translation(project: Project) -> bool:
    """Show the card if any segments could gain an MT. Return whether an engine can fill a gap."""
    missing, with_mt = translating.count_unfinished(database(), project)
    providers = translating.configured()
    is_open = not (project.targets or project.archived or project.simulated)
    if not (is_open and (missing or (with_mt and providers))):
        return False
    lacking = f"{count(missing, 'segment')} {'has' if missing == 1 else 'have'} no MT."
    title = (
        "Machine translation",
        lacking if missing else "Every unfinished segment has an MT.",
    )
    with frame.card(*title, key="translation"), plain.errors_shown():
        with st.container():
            job = frame.follow_latest(TRANSLATION, project)
            if job and job.state != "running":
                session.page_memory().pop(_PREVIEW, None)
                _show_ending(job)
        if job and job.state == "running":
            return True
        if providers:
            _ask(project, providers, missing, with_mt)
        else:
            plain.text("They are translated from scratch, since this gpal has no MT engine.")
            with st.expander("How to add an engine"):
                plain.text(
                    "Whoever runs gpal starts it with a key in its environment: DEEPL_AUTH_KEY for "
                    "DeepL, or OPENAI_API_KEY or OPENAI_BASE_URL for a language model."
                )
    return bool(providers and missing)


def _ask(
    project: Project, providers: list[translating.Provider], missing: int, with_mt: int
) -> None:
    adds = bool(with_mt) and st.checkbox(
        "Add a second engine's MT to the segments that have one, to compare engines",
        key=f"second engine {project.id} {bool(missing)}",
    )
    if not (missing or adds):
        return
    with st.container(horizontal=True):
        provider = st.selectbox("Engine", providers, format_func=_PROVIDERS.__getitem__, width=240)
        llm = None
        if provider == "openai":
            llm = st.text_input("Model", translating.default_llm(), width=320)
    asked = TranslationRequest(project_id=project.id, provider=provider, llm=llm, missing_only=True)
    if adds:
        name = translating.Endpoint.of(provider, llm=llm).engine
        asked = asked.model_copy(update={"condition": name, "missing_only": False})
    seen, preview = _preview(project, asked)
    plain.notice(str(preview), "info" if preview.is_local or not preview.characters else "warning")
    is_due = preview.segments or preview.from_memory
    if st.button("Translate", type="primary", disabled=not is_due) and seen:
        asked = asked.model_copy(update={"most_characters": seen.characters})
        frame.note_start(TRANSLATION, project, TRANSLATION.start(database(), asked, project.id))
        st.rerun()


def _preview(
    project: Project, asked: TranslationRequest
) -> tuple[TranslationPreview | None, TranslationPreview]:
    """Return what the page showed for this request before, if anything, and what it shows now."""
    last, version, seen = session.page_memory().get(_PREVIEW, (None, None, None))
    now = seen
    if (last, version) != (asked, project.pool_version):
        now = TranslationPlan.of(database(), asked).preview()
    session.page_memory()[_PREVIEW] = asked, project.pool_version, now
    return seen if last == asked else None, now


def _show_ending(job: SavedJob[TranslationRequest, TranslationResult]) -> None:
    kept = "What had arrived is kept, and Translate carries on from there."
    if job.state != "done" or not job.result:
        frame.show_ending(job, kept if job.result else "Nothing was translated.")
    elif job.result.stopped:
        plain.notice(f"{job.result.stopped} {job.result}", "error")
    else:
        plain.notice(str(job.result), "warning" if job.result.failed else "success")
    plain.warnings(job.result.warnings if job.result else ())
