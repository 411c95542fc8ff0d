"""A project on a real server with one invited translator, and what the database holds of it."""

import sqlite3
from contextlib import closing
from itertools import count

import pytest

from gpal.formats.records import ParsedFile
from gpal.service.importing import import_file
from tests.browser.editor_tab import PLAIN_HTTP, WITNESS, Tab
from tests.browser.editor_text import PAIRS
from tests.projects import make_record
from tests.server import Server, wait_for

_numbers = count(1)


class Job:
    def __init__(self, server, context, pairs, name, translator, languages):
        self.server, self.context, self.errors = server, context, []
        records = [make_record(str(n), source, mt, name) for n, (source, mt) in enumerate(pairs)]
        file = ParsedFile("job.tsv", records, source_lang=languages[0], target_lang=languages[1])
        self.project = import_file(server.db, name, file).project
        self.link, self.translator = server.invite(translator, self.project).link, translator
        context.add_init_script(PLAIN_HTTP + WITNESS)
        context.on("weberror", lambda error: self.errors.append(error.error.stack))

    def open(self):
        tab = Tab(self.context.new_page())
        tab.page.goto(self.link)
        return tab

    def colleague(self):
        return self.server.client(self.server.invite("Colleague", self.project).token)

    def sql(self, statement):
        with closing(sqlite3.connect(self.server.db.path, timeout=30)) as db, db:
            db.row_factory = sqlite3.Row
            values = {"project": self.project.id, "translator": self.translator}
            return [dict(row) for row in db.execute(statement, values)]

    def edits(self, expected):
        """Wait for this many edits. `raw` is one's whole time, `counted` that of its label."""
        query = """
            SELECT source, edits.*, active + idle + away AS raw, labels.seconds AS counted
            FROM edits JOIN labels ON labels.id = label_id JOIN segments ON segments.id = segment_id
            WHERE labels.project_id = :project ORDER BY edits.id"""
        wait_for(lambda: len(self.sql(query)) >= expected)
        rows = self.sql(query)
        assert len(rows) == expected
        return rows

    def expire_claims(self):
        """Those of the translator."""
        self.sql("""
            UPDATE claims SET expires_at = 0 WHERE project_id = :project
            AND person_id IN (SELECT id FROM people WHERE name = :translator)""")

    def take_over(self, colleague, number):
        """Let the translator's claims run out, and return `number` new ones of the colleague's.

        It tries again because an open tab may renew a claim just after it has run out.
        """
        taken = []

        def take():
            self.expire_claims()
            reply = colleague.post(f"/projects/{self.project.slug}/claims")
            if reply.status_code != 204:
                taken.append(reply.raise_for_status().json())
            return len(taken) == number

        wait_for(take)
        return taken


@pytest.fixture(scope="session")
def editor_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("editor")) as server:
        yield server


@pytest.fixture
def new_job(editor_server, new_context):
    """Makes jobs, each with a browser profile whose clock runs and can be put forward."""
    jobs = []

    def make(pairs=PAIRS, *, name="Job", translator="Ana", languages=("es", "en"), **options):
        real_clock = options.pop("real_clock", False)
        context = new_context(**options)
        if not real_clock:
            context.clock.install()
        name = f"{name} {next(_numbers)}"
        jobs.append(Job(editor_server, context, pairs, name, translator, languages))
        return jobs[-1]

    yield make
    assert [error for job in jobs for error in job.errors if "/assets/gpal/" in error] == []
