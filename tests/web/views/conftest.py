"""Pages drawn by Streamlit's AppTest, with no browser or server. Jobs run at once, in the test."""

from pkgutil import resolve_name

import pytest
import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager

from gpal.service import jobs, people
from gpal.service.worker import JOBS
from gpal.web import runtime, signin
from tests.web.views.tab import Tab


@pytest.fixture(scope="module", autouse=True)
def jobs_in_process():
    start = jobs.JobKind.start

    def start_and_run(kind, db, *args):
        job_id = start(kind, db, *args)
        jobs.run(jobs.Running(db, job_id), resolve_name(JOBS[kind.name]))
        return job_id

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs.JobKind, "_watch", lambda *_: None)
        patch.setattr(jobs.JobKind, "start", start_and_run)
        # Each AppTest would search every installed package for components.
        patch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: 0)
        yield


@pytest.fixture
def visit(monkeypatch):
    """Open a page as the manager Mo, or with `token` as its holder."""

    def open_tab(db, page, token=None, **query):
        token = people.invite(db, "Mo", None, "manager").token if token is None else token
        monkeypatch.setattr(type(st.context), "cookies", {signin.COOKIE: token})
        monkeypatch.setattr(runtime, "Database", lambda: db)
        runtime.database.cache_clear()
        return Tab(page, query)

    yield open_tab
    runtime.database.cache_clear()
