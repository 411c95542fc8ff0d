import pytest

from gpal import formats
from gpal.errors import InputError
from gpal.formats import ParsedFile
from gpal.service import exporting, importing, jobs, projects
from gpal.service.files.request import FileRequest
from gpal.service.importing.job import IMPORT, run_import
from gpal.service.jobs import Upload
from gpal.service.lab import sample
from gpal.service.projects.status import project_status
from gpal.store import segments
from gpal.store.schema import Job
from tests.projects import (
    exported,
    make_project,
    make_record,
    post_edit,
    sentence_pairs,
    start_import,
)
from tests.server import wait_for


def counts(result):
    return result.imported, result.labelled, result.skipped


def sample_of(db, project):
    with db.read() as tx:
        return [(each.source, each.evaluation) for each in segments.in_order(tx, project.id)]


def test_rows_of_one_segment_are_its_labels(db, shared_data):
    path = shared_data / "post-editing" / "en-es-team.tsv"
    file = formats.read_file(path.name, path.read_bytes())
    result = importing.import_file(db, "Team", file)
    assert counts(result) == (1047, 1047, 0)
    rows = exported(db, result.project)
    assert len(rows) == 5235
    assert sum(row["seconds"] for row in rows) == pytest.approx(
        sum(r.labels[0].seconds for r in file.records)
    )
    assert {row["picked_by"] for row in rows} == {"import"}


def test_one_persons_rows_add_up_and_unnamed_rows_do_not(db):
    who = ["Ana", "Ana", None, None]
    records = [make_record("1", "a", "b", seconds=2.0 + n, translator=t) for n, t in enumerate(who)]
    rows = exported(db, make_project(db, records))
    assert [(r["translator"], r["seconds"]) for r in rows] == [("Ana", 5), (None, 4), (None, 5)]


def test_importing_twice_changes_nothing(db):
    records = [
        make_record("1", "a", "b", seconds=3),
        make_record("2", "c", "d", seconds=4, translator="Ana"),
    ]
    file = ParsedFile("job.csv", records)
    project = importing.import_file(db, "Job", file).project
    before = exported(db, project)
    again = importing.import_file(db, "job", file)
    assert counts(again) == (0, 0, 0)
    assert "The project already had" in again.warnings[0]
    assert exported(db, project) == before


def test_a_segment_is_known_by_its_file_id_and_source(db):
    make_project(db, [("a", "b")], "Job", file="one.csv")
    project = make_project(db, [("a", "b")], "Job", file="two.csv")
    rows = [make_record("1", "a", "new"), make_record("1", "c", "b")]
    assert importing.import_file(db, "Job", ParsedFile("one.csv", rows)).imported == 1
    assert [row["mt"] for row in exported(db, project)] == ["new", "b", "b"]


def test_a_late_error_leaves_no_project(db):
    records = [
        make_record("1", "a", "b"),
        make_record("2", "c", "d", seconds=1, translator="x" * 500),
    ]
    with pytest.raises(InputError, match="translator's name"):
        make_project(db, records)
    assert projects.list_projects(db) == []


def test_another_language_pair_is_refused(db):
    make_project(db, 3, "Job", source_lang="EN_gb", target_lang="de")
    assert make_project(db, 3, "Job", source_lang="en").source_lang == "en-GB"
    with pytest.raises(InputError, match="target language is de, not fr"):
        make_project(db, 3, "Job", target_lang="fr")
    with pytest.raises(InputError, match="not a language code"):
        make_project(db, 3, source_lang="English")


@pytest.mark.parametrize(("size", "reserved"), [(9, 0), (240, 24), (4000, 300)])
def test_the_evaluation_sample_is_a_tenth_up_to_300(db, size, reserved):
    assert sum(side for _, side in sample_of(db, make_project(db, size))) == reserved


def test_repeats_of_a_source_fall_on_one_side_even_across_files(db):
    pairs = list(sentence_pairs(100))
    make_project(db, pairs * 2, "Job", file="one.csv")
    project = make_project(db, pairs + list(sentence_pairs(100, seed=1)), "Job", file="two.csv")
    sides = sample_of(db, project)
    assert len(set(sides)) == len(dict(sides))
    assert sum(side for _, side in sides) == 40


def test_slugs_are_distinct_and_plain(db):
    names = ["Été 2026!", "ete/2026", "日本語", "中文"]
    slugs = [make_project(db, 1, name).slug for name in names]
    assert slugs == ["ete-2026", "ete-2026-2", "project", "project-2"]
    assert projects.get_project(db, "日本語").slug == "project"


@pytest.mark.parametrize("extension", formats.TABLE_EXTENSIONS)
def test_an_export_imports_again(db, extension):
    records = [
        make_record(f"00{n}", f"=src {n}", f'"mt" {n}', "doc", features={"feat_x": n})
        for n in range(3)
    ]
    project = make_project(db, records)
    post_edit(db, project, seconds=4.25, post_edit="+ two\nlines")
    result = exporting.export(db, project, extension)
    assert (result.segments, result.unfinished) == (3, 2)
    copy = importing.import_file(db, "Copy", formats.read_file(f"out{extension}", result.data))
    kept = ("id", "document", "source", "mt", "post_edit", "seconds", "translator", "feat_x")
    original, again = (
        [[row[column] for column in kept] for row in exported(db, p)]
        for p in (project, copy.project)
    )
    assert again == original


def finished(db, job_id):
    wait_for(lambda: jobs.get_job(db, job_id).state != "running")
    return jobs.get_job(db, job_id)


def test_an_import_job_reports_its_result_or_its_error(db):
    aligned = [Upload("s.txt", b"uno\ndos\n"), Upload("m.txt", b"one\ntwo\n")]
    good = start_import(db, "Lines", FileRequest(files=aligned, aligned=True))
    files = [Upload("t.csv", b"source,mt,seconds\na,b,soon\n")]
    bad = start_import(db, "Bad", FileRequest(files=files))
    assert IMPORT.wait(db, good).imported == 2
    assert (finished(db, bad).state, "line 2" in finished(db, bad).message) == ("failed", True)
    assert [project.name for project in projects.list_projects(db)] == ["Lines"]


def test_an_import_job_that_the_released_version_saved_still_loads(db):
    params = {"project": "Job", "source_lang": "en", "target_lang": None, "new": True}
    params |= {"columns": None, "files": [["t.csv", 14]]}
    result = {"project": "job", "imported": 2, "labelled": 1, "skipped": 0, "warnings": ["Hm."]}
    with db.write() as tx:
        tx.add(job := Job(kind="import", params=params, result=result, state="done", message=""))
    saved = IMPORT.get(db, job.id)
    assert (saved.request.project, saved.request.files[0].name) == ("Job", "t.csv")
    assert saved.result.model_dump() == result | {
        "changes": [],
        "mts": {},
        "unmatched": 0,
        "for_rating": False,
        "without_mt": 0,
    }


def test_a_cancelled_import_stores_nothing(db, monkeypatch):
    monkeypatch.setattr(jobs.threading.Thread, "start", lambda _: None)
    job_id = start_import(db, "Job", FileRequest(files=[Upload("t.csv", b"source,mt\na,b\n")]))
    running = jobs.Running(db, job_id)
    jobs.cancel(db, job_id)
    jobs.run(running, run_import)
    assert jobs.get_job(db, job_id).state == "cancelled"
    assert projects.list_projects(db) == []


def test_the_sample_starts_with_nothing_done(db):
    first, second = sample.create_sample(db), sample.create_sample(db)
    status = project_status(db, second)
    assert first.slug != second.slug
    assert (status.segments >= 200, status.labelled, second.target_lang) == (True, 0, "en")


@pytest.mark.parametrize("translator", ["Ana", None])
def test_a_changed_time_is_neither_taken_nor_passed_over_in_silence(db, translator):
    old, new = (make_record("7", "a", "b", seconds=s, translator=translator) for s in (5.0, 50.0))
    project = make_project(db, [old], "Job")
    result = importing.import_file(db, "Job", ParsedFile("job.tsv", [new]))
    assert "is stored: 1 row of job.tsv, starting at the id “7”" in result.warnings[0]
    assert [row["seconds"] for row in exported(db, project)] == [5.0]


@pytest.mark.parametrize("extension", formats.TABLE_EXTENSIONS)
def test_an_exclusion_survives_export_and_import(db, extension):
    records = [make_record(str(n), f"a{n}", "b", seconds=3.0, excluded=n == 1) for n in range(2)]
    data = exporting.export(db, make_project(db, records), extension).data
    copy = importing.import_file(db, "Copy", formats.read_file(f"out{extension}", data)).project
    assert [row["excluded"] for row in exported(db, copy)] == [False, True]
