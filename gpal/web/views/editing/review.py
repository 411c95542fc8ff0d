"""The Review page: the reviewer's editor, warnings, and verdicts on times and versions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import streamlit as st

from gpal.errors import ConflictError
from gpal.service import Project
from gpal.service.checks import CHECKS, reports
from gpal.service.checks.segment import set_dismissed
from gpal.service.editing import alternatives, verdicts
from gpal.service.editing.verdicts import LabelView
from gpal.service.projects.bands import EXACT, FUZZY, NO_MT, REPEATS
from gpal.service.projects.status import project_status
from gpal.service.wording import count, duration, shortened
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain
from gpal.web.views.editing.editor import show_editor
from gpal.web.views.paging import Paging
from gpal.web.views.references.questions import show_questions

T = TypeVar("T")

_APART = {REPEATS: "A repeat's time", EXACT: "A 100% match's time", FUZZY: "A near match's time"}
_LONGEST_TEXT = 1000
_Versions = Sequence[tuple[LabelView, bool]]


def show_review(project: Project) -> None:
    frame.heading("Review", _waiting(project), frame.marks(project))
    parts: dict[str, Callable[[Project], None]] = {
        "Post-edits": _show_desk,
        "Questions": show_questions,
        "Warnings": _show_warnings,
        "Flagged times": partial(_show_times, flagged=True),
        "All times": partial(_show_times, flagged=False),
        "Skips": _show_skips,
        "Versions": _show_versions,
    }
    tabs = st.tabs(list(parts), key="tab", on_change="rerun", bind="query-params")
    for tab, show in zip(tabs, parts.values(), strict=True):
        with tab:
            if tab.open:
                show(project)
            else:  # at once, not when the run ends: a hidden editor's clock must stop
                st.empty()


def _waiting(project: Project) -> str:
    status = project_status(database(), project)
    counts = {
        "post-edit": status.delivery.awaiting_review,
        "question": status.delivery.open_questions,
        "flagged time": status.flagged,
    }
    waiting = ", ".join(count(number, noun) for noun, number in counts.items() if number)
    return f"{project.name} · " + (f"to look at: {waiting}" if waiting else "nothing is waiting")


def _show_desk(project: Project) -> None:
    link = session.visitor().link_in(project.id)
    if project.simulated:
        plain.notice("This project is a simulation: nobody can review in it.")
    elif link and link.role == "translator":
        plain.notice(f"You work here as {link.name}. To review, press “Use your own name”.")
    elif link:
        show_editor(project, link.name, review=True)


def _show_times(project: Project, *, flagged: bool) -> None:
    containing = _ask_search(
        "An implausible time is kept, but the model neither learns from it nor is scored on it. "
        "The times that you excluded or restored are listed here too."
        if flagged
        else "Exclude a time that you know to be wrong. Its post-edit is kept."
    )
    fetch = partial(
        verdicts.list_labels, database(), project, flagged=flagged, containing=containing
    )
    name = "flagged times" if flagged else "times"
    for label in _paged(name, containing, fetch):
        key = f"{'flagged' if flagged else 'time'}-{label.id}"
        with st.container(border=True, key=key):
            _show_time(project, label, key)


def _show_time(project: Project, label: LabelView, key: str) -> None:
    refusal = "Nothing was changed: this time, or the verdict on it, is newer than the one you saw."
    with drafts.confirming(key, label.standing, refusal) as draft:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                plain.text(f"{_time(label)} · {_standing(label)}", "strong")
                plain.text(label.source)
                plain.text(label.mt if label.post_edit is None else label.post_edit)
                plain.text(_about(label) + f" · {label.condition}" * bool(label.condition), "muted")
            # A key for each action: a second click on a stale page must not undo the first.
            excluding = not label.excluded and st.button("Exclude", key=f"exclude-{key}")
            restoring = label.can_restore and st.button("Restore", key=f"restore-{key}")
        if excluding:
            verdicts.exclude(database(), project, label.id, draft.seen)
            draft.done(f"The time of segment {label.key} is left out.")
        if restoring:
            verdicts.restore(database(), project, label.id, draft.seen)
            outcome = "counts again" if label.seconds and label.tokens else "is no longer excluded"
            draft.done(f"The time of segment {label.key} {outcome}.")


def _show_skips(project: Project) -> None:
    containing = _ask_search("A skipped segment goes to others, and back only if it is asked for.")
    skips = verdicts.list_skips(database(), project, containing=containing)
    for skip in _paged("skips", containing, lambda limit: skips[:limit]):
        with st.container(border=True, gap="xxsmall"):
            plain.text(skip.reason or "No reason given", "strong")
            plain.text(skip.source)
            if skip.review:
                state = "reviewed since" if skip.finished else "still awaiting review"
            else:
                state = "finished since" if skip.finished else "still unfinished"
            skipped = f"skipped{' in review' * skip.review} by {skip.by}"
            plain.text(f"Segment {skip.key} · {skipped} · {state}", "muted")


def _standing(label: LabelView) -> str:
    parts = []
    if label.excluded:
        parts.append("Excluded")
    elif label.flag:
        parts.append(f"{'Restored, though' if label.restored else 'Flagged:'} {label.flag}")
    if label.band in _APART:
        parts.append(f"{_APART[label.band]}: not learned from")
    counted = "Counted as a time from scratch" if label.band == NO_MT else "Counted"
    return " · ".join(parts) or counted


def _show_warnings(project: Project) -> None:
    titles = {"": "All checks"} | {name: check.title for name, check in CHECKS.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Check", titles, format_func=titles.__getitem__, width=280)
        dismissed = st.toggle("Show the dismissed warnings")
    paging = Paging(f"warnings {project.id} {name} {dismissed}")
    with st.spinner("Checking"):
        report = reports.check_project(
            database(), project, check=name, dismissed=dismissed, limit=paging.limit
        )
    what = "dismissed warning" if dismissed else "warning"
    total = (
        f"{count(sum(report.counts.values()), what)} in {count(report.checked, 'finished segment')}"
    )
    plain.text(
        " · ".join([total, *(f"{titles[n]}: {c:,}" for n, c in report.counts.items())]), "muted"
    )
    for warning in report.warnings:
        _show_warning(project, warning, dismissed)
    paging.offer_more(report.total)


def _show_warning(project: Project, warning: reports.ListedWarning, dismissed: bool) -> None:
    assert warning.segment is not None
    key = f"warning-{warning.segment}-{warning.key}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=key):
        with st.container(gap="xxsmall"):
            plain.text(warning.message, "strong")
            plain.text(shortened(warning.source, _LONGEST_TEXT))
            plain.text(shortened(warning.target, _LONGEST_TEXT))
            plain.text(f"Segment {warning.id} · {CHECKS[warning.check].title}", "muted")
        # A key for each action: a second click on a stale page must not undo the first.
        action = "Restore" if dismissed else "Dismiss"
        if st.button(action, key=f"{action}-{key}", disabled=project.archived):
            with plain.errors_shown():
                set_dismissed(database(), project, warning.segment, warning.key, not dismissed)
                frame.done(f"The warning is {'restored' if dismissed else 'dismissed'}.")


def _show_versions(project: Project) -> None:
    containing = _ask_search(
        "Where several people post-edited a segment, the first to finish is delivered, unless you "
        "choose another. Each version keeps its own review."
    )
    choice = st.session_state.pop("deliver", None)
    refusals = _deliver(project, *choice) if choice else {}
    fetch = partial(alternatives.with_versions, database(), project, containing=containing)
    for segment in _paged("segments with several versions", containing, fetch):
        versions = alternatives.versions(database(), project, segment)
        first = versions[0][0]
        with st.container(border=True, gap="xsmall"):
            plain.text(first.source, "strong")
            if segment in refusals:
                plain.notice(refusals.pop(segment), "error")
            for label, delivered in versions:
                if label.post_edit is not None:
                    _show_version(label, label.post_edit, delivered, versions)
    for refusal in refusals.values():  # its segment has left the page
        plain.notice(refusal, "error")


def _deliver(project: Project, label: LabelView, shown: _Versions) -> dict[int, str]:
    """Deliver the label and draw the page afresh, or return why not, by its segment."""
    try:
        alternatives.deliver(database(), project, label.id, shown)
        frame.done(f"Segment {label.key} will be delivered in the version you chose.")
    except ConflictError as error:
        return {label.segment: str(error)}


def _show_version(label: LabelView, post_edit: str, delivered: bool, shown: _Versions) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"version-{label.id}"):
        with st.container(gap=None):
            plain.text(post_edit)
            if label.reviewed_text not in (None, post_edit):
                plain.text("As reviewed:", "muted")
                plain.text(label.reviewed_text or "")
            plain.text(f"{_about(label)} · {_time(label)}", "muted")
        if delivered:
            st.badge("Delivered", icon=":material/check:", color="green")
        else:  # the callback keeps the versions as they were on the page that was clicked
            remember = partial(st.session_state.update, deliver=(label, shown))
            st.button("Deliver this", key=f"deliver-{label.id}", on_click=remember)


def _ask_search(explanation: str) -> str:
    plain.text(explanation, "muted")
    hint = "A person, a segment's id, or words"
    return st.text_input("Search", placeholder=hint, key="search").strip()


def _paged(name: str, containing: str, fetch: Callable[..., Sequence[T]]) -> Iterator[T]:
    """Yield what `fetch` finds up to a `limit`, and offer more. `name` says what the items are."""
    paging = Paging(f"{name} {containing}")
    found = fetch(limit=paging.limit + 1)
    yield from found[: paging.limit]
    if not found:
        plain.notice(f"No {name} match the search." if containing else f"There are no {name}.")
    paging.offer_more(len(found))


def _time(label: LabelView) -> str:
    synthetic = " (synthetic)" if label.synthetic else ""
    return f"{duration(label.seconds)}{synthetic} for {count(label.words, 'source word')}"


def _about(label: LabelView) -> str:
    return f"Segment {label.key} · {label.translator or 'no translator named'}"
