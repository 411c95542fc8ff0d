"""The editor, and a preview of its rating form: components that load static/editor."""

from collections.abc import Sequence

import streamlit as st

from gpal.service import Project
from gpal.targets import RatingTask
from gpal.web.signin import person_key

# Streamlit runs this from a blob: URL, against which a bare path does not resolve.
_LOADER = """
export default async function ({ parentElement, data }) {
  const { mount } = await import(`${location.origin}/assets/gpal/editor/%s`);
  return mount(parentElement, data);
}
"""


def show_editor(project: Project, name: str, *, review: bool = False) -> None:
    """Mount the editor for one translator or rater of the project.

    With `review`, a manager gets the review desk, which a reviewer always has.
    Nothing comes back through Streamlit: the editor talks to the JSON routes.
    """
    editor = st.components.v2.component("gpal_editor", js=_LOADER % "main.js", isolate_styles=False)
    desk = {"person": person_key(project, name), "review": review, "rating": bool(project.targets)}
    editor(key="review" if review else "editor", data={"slug": project.slug, **desk})


def show_rating_preview(
    task: RatingTask, texts: Sequence[Sequence[str]], instructions: str
) -> None:
    """Show the raters' own form on these rows' texts. It can be tried, and stores nothing."""
    preview = st.components.v2.component(
        "gpal_preview", js=_LOADER % "rating/preview.js", isolate_styles=False
    )
    targets = [target.to_json() for target in task.targets]
    shown = {"text_columns": task.text_columns, "texts": texts, "instructions": instructions}
    preview(key="preview", data={"targets": targets, **shown})
