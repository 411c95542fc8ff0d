"""Random imports and work, against a plain model: every count of the job must agree with it."""

import random
from collections import Counter
from dataclasses import dataclass

import pytest

from gpal.errors import InputError
from gpal.formats import ParsedFile
from gpal.service import exporting, importing, projects
from gpal.service.document.listing import Search, list_segments
from gpal.service.editing import choosing, claims
from gpal.service.editing.desk import editor_state
from gpal.service.estimating.quotes.job_to_quote import JobToQuote
from gpal.service.projects.status import project_status
from tests.projects import exported, make_record, submit


@dataclass
class Row:
    id: str
    source: str
    mt: str
    stage: str = "free"
    text: str | None = None
    by: str | None = None

    def record(self, **fields):
        return make_record(self.id, self.source, self.mt, **fields)


class Agency:
    """Does things to a project, and to its own picture of the job: `files` of rows in order."""

    def __init__(self, db, seed):
        self.db, self.rng, self.made = db, random.Random(seed), 0
        self.project = projects.create(db, "Job", "en", "de")
        self.files, self.left, self.held = {}, {}, []

    @property
    def job(self):
        return [row for rows in self.files.values() for row in rows]

    def number(self):
        self.made += 1
        return self.made

    def new_row(self):
        n = self.number()
        return Row(f"k{n}", f"Open valve {n}.", self.rng.choice(["", *[f"Ventil {n} auf."] * 3]))

    def store(self, name, records, **options):
        importing.import_file(self.db, "Job", ParsedFile(name, records), confirmed=True, **options)

    def add_file(self):
        name, rows = f"f{self.number()}.tsv", [self.new_row() for _ in range(5)]
        records = [row.record() for row in rows]
        text = self.rng.choice([None, "Alt."])
        records[0] = rows[0].record(seconds=9.0, translator="Old", post_edit=text)
        rows[0].stage, rows[0].text, rows[0].by = "translated" if text else "timed", text, "Old"
        self.store(name, records)
        self.files[name], self.left[name] = rows, []

    def add_history(self):
        rows = [self.new_row(), *self.rng.sample(self.job, min(1, len(self.job)))]
        past = {"seconds": 7.0, "translator": "Old", "post_edit": "Theirs."}
        records = [make_record(f"p{self.number()}", x.source, "Alt.", **past) for x in rows]
        self.store(f"past{self.number()}.tsv", records, history=True)

    def add_engine(self):
        if rows := [row for rows in list(self.files.values())[:1] for row in rows if row.mt]:
            n = self.number()
            records = [make_record(row.id, row.source, f"{row.mt} {n}") for row in rows]
            self.store(f"engine{n}.tsv", records, engine=f"E{n}")

    def update(self):
        if not self.files:
            return
        name = self.rng.choice(list(self.files))
        rows, left = self.files[name], self.left[name]
        back = [left.pop()] if left and self.rng.random() < 0.7 else [self.new_row()]
        held = [row for row in rows if row.stage == "held"]
        gone = self.rng.choice(held or rows)
        gone.stage = "free" if gone.stage == "held" else gone.stage
        rows.remove(gone)
        left.append(gone)
        changed = self.rng.choice(rows)
        changed.mt = f"Neu {self.number()}."
        rows += back
        self.rng.shuffle(rows)
        self.store(name, [row.record() for row in rows], version_of=name)

    def remove(self):
        if len(self.files) > 1:
            name = self.rng.choice(list(self.files))
            importing.remove(self.db, self.project, name, confirmed=True)
            gone = self.files.pop(name) + self.left.pop(name)
            self.held = [each for each in self.held if each[0] not in gone]

    def claim(self):
        name = self.rng.choice(["Ana", "Ben"])
        # An edit under way, of a row that left and came back, would race with this one.
        if len(self.held) >= 4 or any(x.stage == "free" and x in self.job for x, *_ in self.held):
            return
        work = claims.claim_next(self.db, self.project, name)
        assert isinstance(work, str) == all(row.stage != "free" for row in self.job)
        if not isinstance(work, str):
            row = self.job[work.number - 1]
            assert (row.source, row.stage, work.suggestion) == (work.source, "free", None)
            row.stage = "held"
            self.held.append((row, name, work))

    def edit(self):
        if not self.held:
            self.claim()
        if self.held:
            row, row.by, work = self.held.pop(0)
            row.stage, row.text = "translated", f"Text {self.number()}."
            assert submit(self.db, work, post_edit=row.text).delivered == (row in self.job)

    def review(self):
        work = choosing.claim(self.db, self.project, "Rita", "reviewer")
        waiting = [row for row in self.job if row.stage == "translated"]
        assert isinstance(work, str) == (not waiting)
        for row in waiting[:1]:
            assert (work.source, work.post_edit) == (row.source, row.text)
            back = self.rng.random() < 0.4
            row.stage = "returned" if back else "reviewed"
            row.text = row.text if back else f"Besser {self.number()}."
            submit(self.db, work, post_edit=row.text, send_back=back, comment="See.")

    def check(self):
        db, project, job = self.db, self.project, self.job
        stages = Counter(row.stage for row in job)
        unfinished = [row.source for row in job if row.stage in ("free", "held")]
        texts = [(row.id, row.text) for row in job if row.text]
        finished = len(job) - len(unfinished)

        status = project_status(db, project)
        assert (status.segments, status.labelled) == (len(job), finished)
        assert status.held == stages["held"]
        steps = status.delivery
        assert (steps.segments, steps.post_edited) == (len(job), len(texts))
        assert [steps.awaiting_review, steps.sent_back, steps.reviewed, steps.only_timed] == [
            stages[stage] for stage in ("translated", "returned", "reviewed", "timed")
        ]
        files = {each.name: each.segments for each in importing.list_imports(db, project)}
        assert {name: n for name, n in files.items() if n} == {
            name: len(rows) for name, rows in self.files.items()
        }

        desk = editor_state(db, project, "Ana")
        assert (desk.segments, desk.finished) == (len(job), finished)
        assert editor_state(db, project, "Rita", "reviewer").finished == stages["reviewed"]
        page = list_segments(db, project, "Mo", "manager", Search(limit=1000))
        assert page.total == len(job)
        assert [(x.number, x.id, x.state, x.delivered) for x in page.segments] == [
            (number, row.id, row.stage, row.text) for number, row in enumerate(job, 1)
        ]

        if unfinished:
            assert list(JobToQuote.rest_of(db, project).sentences.source) == unfinished
        else:
            with pytest.raises(InputError):
                JobToQuote.rest_of(db, project)

        export = exporting.export(db, project, ".jsonl")
        assert [export.segments, export.unfinished, export.unreviewed, export.returned] == [
            *(len(job), len(unfinished), stages["translated"], stages["returned"])
        ]
        delivered = [row for row in exported(db, project) if row.get("delivered")]
        assert [(x["id"], x["post_edit"]) for x in delivered if x["post_edit"]] == texts


@pytest.mark.parametrize("seed", range(4))
def test_the_dashboard_the_editor_the_quote_and_the_export_count_one_job(db, seed):
    agency = Agency(db, seed)
    steps = {"add_file": 1, "add_history": 1, "add_engine": 1, "remove": 1}
    steps |= {"update": 4, "claim": 3, "edit": 5, "review": 3}
    chosen = [name for name, count in steps.items() for _ in range(count)]
    agency.rng.shuffle(chosen)
    for name in ["add_file", "add_file", *chosen]:
        getattr(agency, name)()
        agency.check()
