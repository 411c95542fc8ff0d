"""The web process's start and end."""

import gc
import html
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from gpal.errors import GpalError
from gpal.service import Database, jobs, people
from gpal.service.editing import claims
from gpal.service.jobs.processes import running_trainer
from gpal.web.launch import NO_LINK, NO_TRAINER


@cache
def database() -> Database:
    return Database()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    try:
        db = database()
        claims.extend_all(db)
        people.note_address(db, address := _own_address())
        link = None if os.environ.get(NO_LINK) else people.printed_link(db, address)
    except GpalError as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)  # raising would bury the message under the server's traceback
    signing_in = f". Sign in as the manager:\n\n    {link}" if link else f" at {address}."
    print(f"\n  gpal is running{signing_in}\n", flush=True)
    # A writer gives up the interpreter at every statement, and everyone waits until it has it back.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # later collections need not walk the libraries' objects
    # The children end first, so that the database is closed by its last user.
    with (
        closing(db),
        _opening(link),
        nullcontext() if os.environ.get(NO_TRAINER) else running_trainer(db),
    ):
        try:
            yield
        finally:
            jobs.interrupt_all()


@contextmanager
def _opening(link: str | None) -> Iterator[None]:
    """Open the link in a browser, by way of a private file: every user can read a command line."""
    if not link or st.get_option("server.headless"):
        yield
        return
    with TemporaryDirectory(prefix="gpal-") as folder:
        page = Path(folder, "sign-in.html")
        page.write_text(
            f'<meta http-equiv="refresh" content="0; url={html.escape(link)}">', "utf-8"
        )
        threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield


def listens_on_loopback() -> bool:
    return st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")


def _own_address() -> str:
    host = st.get_option("server.address")
    if host in (None, "", "0.0.0.0", "::"):
        host = "127.0.0.1"
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
