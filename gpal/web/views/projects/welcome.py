"""For a visitor whose link does not open the page."""

import streamlit as st

from gpal.service.projects.tasks import task_words
from gpal.web import session
from gpal.web.views import frame, plain


def show_welcome() -> None:
    frame.apply_style()
    frame.heading("Welcome to gpal", "There are no passwords here: you sign in by a personal link.")
    if st.query_params.get("link") == "invalid":
        plain.notice("That link does not work: it is incomplete, revoked or expired.", "error")
    if session.visitor().links:
        person = task_words(session.project_in_view()).person
        plain.notice(f"You are signed in as a {person}: your link opens only the editor.")
        st.html('<a href="/edit" target="_self">Go to the editor</a>')
    translators, managers = st.columns(2, border=True)
    with translators:
        frame.section("If you translate or rate")
        st.write(
            "Open the link that your project manager sent you: it leads straight to your "
            "work. If you have none, or yours has stopped working, ask them for a new one."
        )
    with managers:
        frame.section("If you manage")
        st.write(
            "Your link is printed in the terminal where gpal was started. Another manager can "
            "also invite you, or you can make a link on the computer that runs gpal:"
        )
        st.code('gpal invite "Your name" --role manager', language=None, wrap_lines=True)
