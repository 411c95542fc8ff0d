"""For a visitor whose link does not open the page, and for a manager with no project yet."""

import streamlit as st

from gpal.service.lab import replay, sample
from gpal.service.projects.tasks import task_words
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.tracking.overview import show_overview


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


def show_projects() -> None:
    if session.reachable_projects():
        show_overview()
    else:
        frame.heading(
            "Start your first project",
            "gpal learns from people as they work. It says how long post-editing a machine "
            "translation will take, or what raters would say of the texts that they have not seen.",
        )
    quoting, importing = st.columns(2, border=True)
    with quoting:
        frame.section(
            "How long will a job take?",
            "A pre-translated file in, and hours with an interval out. It needs no project, and "
            "nobody has to be timed first.",
        )
        if st.button("Quote a file", type="primary"):
            frame.go("quote")
    with importing:
        frame.section(
            "Bring your own text",
            "To post-edit: an XLIFF from your CAT tool, a document, or a table of sentences and "
            "their MT. To rate: a table of any texts.",
        )
        if st.button("Upload a file"):
            frame.go("upload")
    offer_samples()


def offer_samples() -> None:
    editing, watching = st.columns(2, border=True)
    with editing:
        frame.section(
            "Try the sample",
            "Post-edit model-written Spanish-to-English MT yourself.",
        )
        if st.button("Open the sample project"):
            _open(sample.create_sample(database()).slug)
    with watching:
        frame.section(
            "Watch it learn",
            "A simulated translator works through the sample, with synthetic times.",
        )
        if st.button("Replay the sample"):
            _open(replay.start_sample_replay(database()).slug)
    rating, watching = st.columns(2, border=True)
    with rating:
        frame.section("Try rating", "Give model-written reviews a score and a topic yourself.")
        if st.button("Rate the reviews"):
            _open(sample.create_rating_sample(database()).slug, "edit")
    with watching:
        frame.section(
            "Watch it learn ratings",
            "A simulated rater works through the reviews, with model-labelled ratings.",
        )
        if st.button("Replay the reviews"):
            _open(replay.start_sample_replay(database(), rating=True).slug)


def _open(slug: str, page: str = "dashboard") -> None:
    frame.go(page, slug)
