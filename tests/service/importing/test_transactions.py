"""All or nothing: whatever transaction an import stops at, a reader sees before or after."""

from contextlib import contextmanager

import pytest
from sqlalchemy import func, select

from gpal.errors import NotFoundError, UnavailableError, UnconfirmedError
from gpal.formats import ParsedFile
from gpal.service import importing, jobs, projects
from gpal.service.editing import claims, edits
from gpal.service.importing import running, writing
from gpal.service.projects.status import project_status
from gpal.store.files import imports
from gpal.store.schema import Label, Segment
from tests.projects import exported, make_project, make_record, post_edit, submit


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(writing, "_BATCH", 10)


def version(numbers, timed=(), name="job.csv"):
    records = [
        make_record(str(n), f"s{n}", f"m{n}", seconds=3.0 if n in timed else None, translator="Bo")
        for n in numbers
    ]
    return ParsedFile(name, records)


UPDATE = version(range(40, 7, -1), timed=range(15, 30))


def seen(db):
    return [
        (
            project.name,
            (status := project_status(db, project)).segments,
            status.labelled,
            [
                (r["file"], r["source"], r["seconds"], r["translator"])
                for r in exported(db, project)
            ],
        )
        for project in projects.list_projects(db)
    ]


def left_over(db):
    with db.read() as tx:
        return list(imports.hidden(tx))


def rows_stored(db):
    with db.read() as tx:
        return [tx.scalar(select(func.count()).select_from(table)) for table in (Segment, Label)]


def after_each_write(monkeypatch, db, action):
    write = db.write

    @contextmanager
    def watched(*args):
        with write(*args) as tx:
            yield tx
        monkeypatch.setattr(db, "write", write)
        action()
        monkeypatch.setattr(db, "write", watched)

    monkeypatch.setattr(db, "write", watched)


@pytest.fixture
def project(db):
    files = version(range(20), timed=range(3)), version(range(12), name="other.csv")
    return importing.import_file(db, "Job", *files).project


@pytest.mark.parametrize("work", ["new", "update", "remove"])
def test_it_is_never_seen_half_done(db, project, monkeypatch, work):
    views = [seen(db)]
    after_each_write(monkeypatch, db, lambda: views.append(seen(db)))
    if work == "remove":
        importing.remove(db, project, "job.csv")
    else:
        importing.import_file(db, "Job" if work == "update" else "New", UPDATE)
    before, after = views.count(views[0]), views.count(views[-1])
    assert views == [views[0]] * before + [views[-1]] * after
    assert before > 2 if work == "new" else len(views) == 2
    assert views[-1][-1][1:3] == {"new": (33, 15), "update": (45, 15), "remove": (12, 0)}[work]
    assert not left_over(db)


@pytest.mark.parametrize("name", ["Job", "New"])
@pytest.mark.parametrize("error", [jobs.CancelledError, UnavailableError, KeyboardInterrupt])
def test_stopping_before_the_commit_stores_nothing(db, project, error, name):
    def progress(share, _):
        if share >= 0.5:
            raise error

    before = seen(db), rows_stored(db)
    with pytest.raises(error):
        importing.import_file(db, name, UPDATE, progress=progress)
    assert (seen(db), rows_stored(db), left_over(db)) == (*before, [])


def test_a_failure_in_the_last_step_of_an_update_changes_nothing(db, project, monkeypatch):
    def fail(*_):
        raise UnavailableError("The disk is full.")

    before = seen(db), rows_stored(db)
    monkeypatch.setattr(running.evaluation, "additions", fail)
    with pytest.raises(UnavailableError):
        importing.import_file(db, "Job", UPDATE)
    assert (seen(db), rows_stored(db)) == before


def test_what_a_killed_import_left_is_deleted(db, project, monkeypatch):
    def progress(share, _):
        if share > 0.6:
            raise SystemExit

    before = seen(db), rows_stored(db)
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(running, "_discard", lambda *_: None)
        importing.import_file(db, "New", UPDATE, progress=progress)
    importing.discard_abandoned(db)  # it may still be running
    assert left_over(db) and seen(db) == before[0]
    monkeypatch.setattr(running, "SILENCE_SECONDS", 0)
    importing.discard_abandoned(db)
    assert (seen(db), rows_stored(db), left_over(db)) == (*before, [])


@pytest.mark.parametrize(("name", "size"), [("Job", 45), ("New", 33)])
def test_of_two_imports_at_once_the_slower_adds_nothing(db, project, name, size):
    rivals = [UPDATE]

    def progress(share, _):
        if share >= 0.5 and rivals:
            importing.import_file(db, name, rivals.pop())

    result = importing.import_file(db, name, UPDATE, progress=progress)
    assert (result.imported, result.labelled, left_over(db)) == (0, 0, [])
    assert project_status(db, result.project).segments == size


def test_removing_work_needs_confirmation(db):
    project = make_project(db, 3, "Job", file="wrong.csv")
    post_edit(db, project)
    held = claims.claim_next(db, project, "Bo")
    make_project(db, [("a", "b")], "Job", file="right.csv")
    with pytest.raises(UnconfirmedError, match=r"\(1 by Ana\).*open \(1\)"):
        importing.remove(db, project, "wrong.csv")
    removal = importing.preview_removal(db, project, "wrong.csv")
    assert (removal.segments, removal.finished) == (3, 1)
    assert importing.remove(db, project, "wrong.csv", confirmed=True) == removal
    assert [file.name for file in importing.list_imports(db, project)] == ["right.csv"]
    assert rows_stored(db) == [1, 0]
    assert claims.claim_next(db, project, "Bo").source == "a"
    with pytest.raises(NotFoundError):
        submit(db, held)
    with pytest.raises(NotFoundError):  # as if it had waited for the removal's lock
        edits.submit(
            db, held.claim, edits.Visit(id="1", post_edit="x", seconds=1), project_id=project.id
        )
