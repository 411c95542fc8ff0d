"""One Save for all of a project's settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gpal.errors import ChangedError, GpalError
from gpal.service import Project
from gpal.web import session
from gpal.web.views import drafts, frame, plain
from gpal.web.views.drafts import FormDraft

T = TypeVar("T")


@dataclass
class SettingFields(Generic[T]):
    """The fields of one stored value."""

    name: str
    draft: FormDraft[T]
    #: Stores what the fields hold, given the stored value that was seen. None if they are unusable.
    save: Callable[[T], object] | None = None

    @property
    def key(self) -> str:
        """What the key of each of its fields must hold."""
        return self.draft.key


class SettingsForm:
    """Settings under one Save, which writes only those that were changed on this page.

    Each is saved or refused by itself. So it undoes nothing that was saved in another tab, and a
    refusal of one does not hold up the rest.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self.fields = st.container()
        # Keyed as a draft is, so that static/frame/drafts.js drops a double click's second half.
        self._foot = st.container(key="draft-save", gap="small")
        self.notices = self._foot.container(gap="small")
        self._settings: list[SettingFields[Any]] = []

    def fold(self, title: str, explanation: str = "") -> DeltaGenerator:
        """Return a `frame.fold`, which is open if the address names it as its `part`."""
        return frame.fold(title, explanation, is_open=st.query_params.get("part") == title)

    @contextmanager
    def setting(self, name: str, stored: T, newer: str) -> Iterator[SettingFields[T]]:
        """Hold the fields that change `stored`. `newer` says that value in words, in a refusal."""
        refusal = f"{drafts.REFUSAL}\n\n{newer}"
        with drafts.confirming(f"{name} {self.project.id}", stored, refusal, self.notices) as draft:
            self._settings.append(SettingFields(name, draft))
            yield self._settings[-1]

    def offer_save(self) -> None:
        changed = [each for each in self._settings if each.draft.is_changed or each.draft.refused]
        faults: dict[str, str] = session.page_memory().setdefault("faults", {})
        with self.notices:
            for each in changed:
                if fault := faults.get(each.key):
                    plain.notice(f"Not saved: {each.name}. {fault}", "error")
        with self._foot, st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Save", type="primary", disabled=self.project.archived):
                self._save(changed, faults)
            if changed:
                plain.text(f"Changed: {_listed(changed)}.", "muted")

    def _save(self, changed: list[SettingFields[Any]], faults: dict[str, str]) -> NoReturn:
        """Draw nothing meanwhile: Streamlit may end a run at any element."""
        faults.clear()
        saved, every = [], drafts.every()
        for each in changed:
            each.draft.refused = False
            try:
                if each.save is None:
                    raise GpalError("Correct it above.")
                each.save(each.draft.seen)
            except ChangedError:
                each.draft.refused = True
            except GpalError as error:
                faults[each.key] = str(error)
            else:
                saved.append(each)
        for each in self._settings:
            if each in saved or each not in changed:
                del every[each.draft.name]
        if changed and not saved:
            st.rerun()
        frame.done(f"Saved: {_listed(saved)}." if saved else "There was nothing to save.")


def _listed(settings: list[SettingFields[Any]]) -> str:
    return ", ".join(each.name for each in settings)
