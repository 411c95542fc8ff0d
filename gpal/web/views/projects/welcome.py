"""For a visitor whose link does not open the page, and for a manager with no project yet."""

import streamlit as st

from gpal.service.lab import replay, sample
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import frame, plain


def show_welcome() -> None:
    frame.apply_style()
    frame.heading("Welcome to gpal", "There are no passwords here: you sign in by a personal link.")
    if st.query_params.get("link") == "invalid":
        plain.notice("That link does not work: it is incomplete, revoked or expired.", "error")
    if session.visitor().links:
        plain.notice("You are signed in as a translator: your link opens only the editor.")
        st.html('<a href="/edit" target="_self">Go to the editor</a>')
    translators, managers = st.columns(2, border=True)
    with translators:
        frame.section("If you translate")
        st.write(
            "Open the link that your project manager sent you: it leads straight to your "
            "sentences. If you have none, or yours has stopped working, ask them for a new one."
        )
    with managers:
        frame.section("If you manage")
        st.write(
            "Your link is printed in the terminal where gpal was started. Another manager can "
            "also invite you, or you can make a link on the computer that runs gpal:"
        )
        st.code('gpal invite "Your name" --role manager', language=None, wrap_lines=True)


def show_first_steps() -> None:
    frame.heading(
        "Start your first project",
        "gpal says how long post-editing a machine translation will take. It times your "
        "translators as they work, and the interval narrows.",
    )
    quoting, importing = st.columns(2, border=True)
    with quoting:
        frame.section(
            "How long will a job take?",
            "A pre-translated file in, and hours with an interval out. It needs no project, and "
            "nobody has to be timed first.",
        )
        if st.button("Quote a file", type="primary"):
            st.switch_page(frame.script("quote"))
    with importing:
        frame.section(
            "Bring your own text",
            "A pre-translated XLIFF from your CAT tool, a TMX, a table of source sentences and "
            "their MT, or two text files that match line by line.",
        )
        if st.button("Upload a file"):
            st.switch_page(frame.script("upload"))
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


def _open(slug: str) -> None:
    st.switch_page(frame.script("dashboard"), query_params={"project": slug})
