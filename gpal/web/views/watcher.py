"""Unseen components that redraw a page, report its touched drafts, and tell of an outage."""

import streamlit as st

from gpal.service import Project
from gpal.service.people import Visitor
from gpal.web.views import drafts
from gpal.web.views.frame import STATIC, keep_toast
from gpal.web.watching import page_state

# Sent with the page, to be there before the first key is pressed.
_DRAFTS = (STATIC / "frame" / "drafts.js").read_text(encoding="utf-8")
# Streamlit runs this from a blob: URL, against which a bare path does not resolve.
_LOADER = """
export default async function ({ data, setStateValue, setTriggerValue }) {
  reportTouches((keys) => setStateValue("touched", keys));
  const { watch } = await import(`${location.origin}/assets/gpal/frame/watcher.js`);
  watch(data.slug, data.state, () => setTriggerValue("stale", true));
}
"""
# Sent with the page: a script that had to be fetched would be lost in an early outage.
_OUTAGE = (STATIC / "outage.js").read_text(encoding="utf-8")


def watch(visitor: Visitor, project: Project | None) -> None:
    watcher = st.components.v2.component("gpal_watcher", js=_DRAFTS + _LOADER)
    data = {"slug": project.slug if project else "", "state": page_state(visitor, project)}
    state = watcher(
        key="watcher", data=data, on_stale_change=lambda: None, on_touched_change=lambda: None
    )
    st.session_state[drafts.TOUCHED] = state.get("touched") or ()
    # The browser may hear of this page's own change just before the page shows it.
    if state.get("stale") and st.session_state.get("watched") == data:
        keep_toast()
    st.session_state["watched"] = data


def watch_server() -> None:
    """Have the browser say when the server or its database is away, and reload when it is back.

    The reload empties the page's fields, so this is for pages that have none.
    """
    watcher = st.components.v2.component("gpal_outage", js=_OUTAGE, isolate_styles=False)
    watcher(key="outage")
