"""Forms and confirmations that act on what the manager saw, or are refused.

A draft remembers the stored value that was on screen. The service compares it with the current
one inside its transaction (`errors.check_unchanged`). Streamlit resets a field whose default
changes unless it has a key, so each field of a draft must have `FormDraft.key` in its key.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Generic, NoReturn, TypeVar
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gpal.errors import ChangedError
from gpal.web import session
from gpal.web.views import frame, plain

T = TypeVar("T")

#: Where the session keeps the keys of the drafts that static/frame/drafts.js has reported.
TOUCHED = "touched drafts"
REFUSAL = "Not saved: this was changed elsewhere. To replace that, save again."


def _new_key() -> str:
    return f"draft-{uuid4().hex}"


@dataclass
class FormDraft(Generic[T]):
    name: str
    #: The stored value that was on screen at the click which started this run.
    seen: T
    #: The one that this run leaves on screen, in the fields or in a refusal.
    shown: T
    #: A new one fills the fields afresh.
    key: str = field(default_factory=_new_key)
    #: The values that its fields began with, by their keys.
    first: dict[str, object] = field(default_factory=dict)
    refused: bool = False
    #: Fields outside the draft have changed its value, which counts as a touch.
    is_edited: bool = False

    @property
    def is_changed(self) -> bool:
        """Whether a field has sent a value other than its first."""
        return any(st.session_state.get(key, value) != value for key, value in self.first.items())

    @property
    def is_touched(self) -> bool:
        """Whether it is changed, or the browser says that a field holds what is not yet sent."""
        return self.is_edited or self.is_changed or self.key in st.session_state.get(TOUCHED, ())

    def done(self, message: str) -> NoReturn:
        """Drop the draft once it is saved, and draw the page afresh with the message."""
        every().pop(self.name, None)
        frame.done(message)


def every() -> dict[str, FormDraft[Any]]:
    """Return the drafts of this page, by name."""
    drafts: dict[str, FormDraft[Any]] = session.page_memory().setdefault("drafts", {})
    return drafts


@contextmanager
def editing(name: str, stored: T, newer: str = "") -> Iterator[FormDraft[T]]:
    """Hold the fields and buttons that change a stored value, and show any error under them.

    Until they are touched, the fields follow `stored`. After that they keep what was typed. A
    refusal shows `newer`, which is `stored` in words, and so the next save may replace it.
    """
    with confirming(name, stored, f"{REFUSAL}\n\n{newer}") as draft:
        yield draft


@contextmanager
def form(name: str, stored: T, newer: str = "") -> Iterator[FormDraft[T]]:
    """Hold the fields of `editing` in a form, which sends nothing until it is submitted."""
    with editing(name, stored, newer) as draft, st.form(name, border=False):
        yield draft


@contextmanager
def confirming(
    name: str, facts: T, refusal: str, notices: DeltaGenerator | None = None
) -> Iterator[FormDraft[T]]:
    """Hold a button that acts on the `facts`, and show `refusal` if they changed before it did.

    The refusal stands under the button, or else in `notices`.
    """
    draft: FormDraft[T] = every().setdefault(name, FormDraft(name, facts, facts))
    draft.seen = draft.shown
    if not draft.is_touched:
        draft.refused = False
        if draft.shown != facts:
            draft.shown, draft.key, draft.first = facts, _new_key(), {}
    with st.container(key=draft.key), plain.errors_shown():
        try:
            yield draft
        except ChangedError:
            draft.refused = True
        fields = {
            str(key): st.session_state[key] for key in st.session_state if draft.key in str(key)
        }
        draft.first = fields | draft.first
        if draft.refused:
            draft.shown = facts
            with notices or nullcontext():
                plain.notice(refusal, "error")
