"""A download or print of what the page shows once the click has been handled.

`st.download_button` serves the file of the run that drew it. A value that was typed just before
the click starts another run, so the file would hold the previous value.
"""

from base64 import b64encode
from collections.abc import Callable
from uuid import uuid4

import streamlit as st

from gpal.web.views import plain

_SAVE = """
export default function ({ data }) {
  if (window.gpalDownloaded === data.click) return;
  window.gpalDownloaded = data.click;
  const bytes = Uint8Array.from(atob(data.content), (letter) => letter.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = data.name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
"""
# A browser names a PDF after the tab, whose own title may hold a project's name.
_PRINT = """
export default function ({ data }) {
  if (window.gpalDownloaded === data.click) return;
  window.gpalDownloaded = data.click;
  document.getElementById("gpal-print")?.remove();
  const frame = Object.assign(document.createElement("iframe"), { id: "gpal-print", inert: true });
  frame.style = "position: fixed; width: 0; height: 0; border: 0";
  frame.srcdoc = data.content;
  frame.onload = () => {
    const [title, own] = [document.title, frame.contentDocument.title];
    document.title = own;
    const restore = () => document.title === own && (document.title = title);
    frame.contentWindow.onafterprint = restore;
    addEventListener("pointerdown", restore, { once: true });
    frame.contentWindow.print();
  };
  document.body.append(frame);
}
"""


def download(
    label: str,
    name: str,
    build: Callable[[], bytes],
    *,
    primary: bool = False,
    disabled: bool = False,
) -> None:
    with st.container(width="content", gap=None):
        clicked = st.button(label, type="primary" if primary else "secondary", disabled=disabled)
        if clicked and not disabled:  # the same click may have sent what disables it
            _run("gpal_download", _SAVE, lambda: b64encode(build()).decode(), name=name)


def print_button(label: str, build: Callable[[], bytes], *, disabled: bool = False) -> None:
    """Offer to print an HTML document, with nothing of the page around it."""
    with st.container(width="content", gap=None):
        if st.button(label, disabled=disabled) and not disabled:
            _run("gpal_print", _PRINT, lambda: build().decode())


def _run(component: str, script: str, write: Callable[[], str], **data: str) -> None:
    with plain.errors_shown():
        with st.spinner("Writing the file"):
            data |= {"content": write(), "click": str(uuid4())}
        st.components.v2.component(component, js=script)(data=data, height=0)
