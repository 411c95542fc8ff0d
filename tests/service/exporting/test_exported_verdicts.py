"""Flagged, excluded and restored times stay apart in an export, and in whatever reads it."""

import pytest

from gpal import formats
from gpal.service import exporting, importing
from gpal.service.comparisons.observations import Observations
from gpal.service.editing import verdicts
from gpal.service.estimating import datasets
from gpal.service.files.times import Times
from gpal.service.people.timesheets import Periods, timesheet
from gpal.service.projects.status import project_status
from tests.projects import exported, make_project, make_record, post_edit

# The start, seconds and verdict of each time, and its `flag` and `excluded` in an export.
TIMES = [
    ("mt", 5, None, None, False),
    ("mt", 6, "excluded", None, True),
    ("mt", 901, None, "too-long", True),
    ("mt", 902, "excluded", "too-long", True),
    ("mt", 903, "restored", "too-long", False),
    ("mt", 0, None, "zero", True),
    ("mt", 0, "excluded", "zero", True),
    ("repeat", 7, "excluded", None, True),
    ("repeat", 904, None, "too-long", False),
    ("repeat", 905, "excluded", "too-long", True),
    ("repeat", 906, "restored", "too-long", False),
]
COLUMNS = "started_from", "seconds", "verdict", "flag", "excluded"


def judge(db, project, label, verdict):
    if verdict:
        (verdicts.exclude if verdict == "excluded" else verdicts.restore)(db, project, label.id)


def cells(db, project):
    return [tuple(map(row.get, COLUMNS)) for row in exported(db, project)]


@pytest.fixture
def project(db):
    rows = [
        make_record(
            str(n), f"Lid {n}", f"Deckel {n}", seconds=seconds, translator="Ana", started_from=start
        )
        for n, (start, seconds, *_) in enumerate(TIMES)
    ]
    project = make_project(db, rows)
    for label in verdicts.list_labels(db, project):
        judge(db, project, label, TIMES[int(label.key)][2])
    return project


@pytest.mark.parametrize("extension", formats.TABLE_EXTENSIONS)
def test_every_verdict_survives_an_export_and_an_import(db, project, extension):
    assert cells(db, project) == TIMES
    file = formats.read_file(f"out{extension}", exporting.export(db, project, extension).data)
    copy = importing.import_file(db, "Copy", file).project
    assert cells(db, copy) == TIMES
    status = project_status(db, copy)
    assert (status.flagged, status.excluded) == (3, 5)
    assert not any("verdict" in warning for warning in file.warnings)

    for dataset in (datasets.from_file(file), datasets.from_project(db, project)):
        assert sorted(dataset.pool.seconds) == [5, 903]
    in_file, in_project = (
        Observations.of(Times.of_files([file])),
        Observations.of(Times.of_project(db, project)),
    )
    assert (in_file.left_out, in_file.too_long.sum()) == (in_project.left_out, 1)


def test_an_export_without_verdicts_leaves_flagged_times_to_be_judged(db, project):
    rows = exported(db, project)
    headers = [name for name in rows[0] if name != "verdict"]
    data = formats.write_table(".csv", headers, [[row[name] for name in headers] for row in rows])
    copy = importing.import_file(db, "Copy", formats.read_file("old.csv", data)).project
    by_seconds = {seconds: verdict for _, seconds, verdict, *_ in cells(db, copy) if seconds > 900}
    assert by_seconds == {
        901: None,
        902: None,
        903: "restored",
        904: None,
        905: "excluded",
        906: None,
    }


def test_an_exclusion_can_always_be_undone(db, project):
    for label in verdicts.list_labels(db, project):
        if label.excluded:
            assert label.can_restore
            verdicts.restore(db, project, label.id)
    assert project_status(db, project).excluded == 0


@pytest.mark.parametrize(("verdict", "flagged"), [(None, 900), ("excluded", 900), ("restored", 0)])
def test_a_timesheet_follows_the_verdict_on_a_repeat(db, verdict, flagged):
    project = make_project(db, [("Yes.", "Ja.")] * 2)
    post_edit(db, project, seconds=10)
    post_edit(db, project, seconds=900)
    judge(db, project, *verdicts.list_labels(db, project, flagged=True), verdict)
    (row,) = timesheet(db, Periods("month", time_zone="UTC"), project).people
    assert (row.flagged, row.total) == (flagged, 910)
