import io
import random
import time
from collections import Counter
from datetime import UTC, date, datetime, timedelta

import openpyxl
import pytest
import sqlalchemy as sa

from gpal.errors import InputError, NotFoundError
from gpal.service import people, projects
from gpal.service.editing import choosing, time_rule, verdicts
from gpal.service.people import merging
from gpal.service.people.timesheets import Periods, clock, own_timesheet, timesheet
from gpal.service.people.timesheets.workbook import workbook
from gpal.service.projects import lifecycle
from gpal.store.schema import Edit, Label, Project, Review
from tests.projects import make_project, make_record, post_edit, submit
from tests.service.document.test_document import take
from tests.service.document.test_replacing import apply, preview

DAYS = Periods("day", time_zone="UTC")
KINDS = "editing", "review", "flagged"


def backdate(db, moment, table=Edit):
    """Moves the last visit to another moment."""
    with db.write() as tx:
        tx.scalar(sa.select(table).order_by(table.id.desc())).created_at = moment.timestamp()


def label_id(db, segment):
    with db.read() as tx:
        return tx.scalar(sa.select(Label.id).filter_by(segment_id=segment))


def test_every_period_agrees_with_a_diary_and_with_the_labels_and_reviews(db):
    rng = random.Random(0)
    project = make_project(db, [(f"Lid {n}", f"Deckel {n}") for n in range(12)])
    diary, owners = [], {}

    def visit(name, assignment, kind="editing", seconds=None):
        moment = datetime(2026, 1, 20, tzinfo=UTC) + timedelta(hours=rng.uniform(0, 24 * 20))
        seconds = seconds or rng.randint(3, 40)
        submit(db, assignment, seconds + 15.0, gaps=[{"idle": 5, "away": 10}])
        backdate(db, moment, Review if kind == "review" else Edit)
        diary.append((name, assignment.segment, kind, moment, seconds + 5))

    for number in range(1, 13):
        name = ("Ana", "Ben", "Silva")[number % 3]
        assignment = take(db, project, number, name)
        visit(name, assignment, seconds=900 if number < 3 else None)
        owners[assignment.segment] = name
    too_long, restored, excluded, *_ = segments = list(owners)
    for segment in segments[::2]:
        visit(owners[segment], choosing.claim(db, project, owners[segment], segment=segment))
    for segment in segments[:5]:
        visit("Rita", choosing.claim(db, project, "Rita", "reviewer", segment=segment), "review")
    assert apply(db, project, preview(db, project).changes)
    changes = preview(db, project, "Rita", "reviewer").changes
    assert apply(db, project, changes, "Rita", "reviewer", "r2")
    verdicts.restore(db, project, label_id(db, restored))
    verdicts.exclude(db, project, label_id(db, excluded))
    time_rule.set_time_rule(db, project, 120, count_away=False)
    merging.merge(db, project, "Silva", "Ana")

    keys = {"day": "%F", "week": "%G %V", "month": "%Y %m"}
    for period, key in keys.items():
        for first, last in ((None, None), (date(2026, 1, 28), date(2026, 2, 3))):
            wanted, found = Counter(), Counter()
            for name, segment, kind, moment, seconds in diary:
                day = (moment + timedelta(hours=9)).date()
                if kind == "editing" and segment in (too_long, excluded):
                    kind = "flagged"
                if not first or first <= day <= last:
                    wanted[name.replace("Silva", "Ana"), f"{day:{key}}", kind] += seconds
            sheet = timesheet(db, Periods(period, first, last, "Asia/Tokyo"))
            for row in sheet.rows:
                assert f"{row.first:{key}}" == f"{row.last:{key}}"
                assert not first or first <= row.first <= row.last <= last
                for kind in KINDS:
                    found[row.person, f"{row.first:{key}}", kind] += getattr(row, kind)
            assert +found == wanted
            assert sum(x.total for x in sheet.people) == sheet.total.total == wanted.total()

    total = timesheet(db, DAYS).total
    with db.read() as tx:
        assert total.editing + total.flagged == tx.scalar(sa.select(sa.func.sum(Label.seconds)))
        assert total.review == tx.scalar(sa.select(sa.func.sum(Review.seconds)))


def test_a_long_gap_counts_as_it_does_in_the_label(db):
    project = make_project(db, [("a b c d e", "f g h i j")])
    post_edit(db, project, seconds=3610.0, gaps=[{"idle": 3600}])
    assert timesheet(db, DAYS).total.editing == 10 + 0.3 * 10


def test_imported_and_simulated_times_are_nobodys_hours(db):
    project = make_project(
        db, [make_record("1", "a", "b", seconds=50, translator="Ana", post_edit="c")]
    )
    simulation = make_project(db, 2)
    post_edit(db, simulation)
    with db.write() as tx:
        tx.get(Project, simulation.id).simulated = True
    assert timesheet(db, DAYS).rows == []
    submit(db, take(db, project, 1), 7.0)
    assert [(row.person, row.total) for row in timesheet(db, DAYS).rows] == [("Ana", 7)]


def test_a_day_ends_at_midnight_on_the_day_that_the_clocks_change(db, monkeypatch):
    project = make_project(db, 4)
    for seconds, (day, hour) in zip(
        (1, 2, 4, 8), ((24, 21), (24, 22), (25, 22), (25, 23)), strict=True
    ):
        post_edit(db, project, seconds=float(seconds))
        backdate(db, datetime(2026, 10, day, hour, 30, tzinfo=UTC))
    sunday = date(2026, 10, 25)
    assert timesheet(db, Periods("day", sunday, sunday, "Europe/Madrid")).total.total == 6
    assert timesheet(db, Periods("month", date.min, date.max, "UTC")).total.total == 15
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Etc/GMT-3")
        time.tzset()
        local = timesheet(db, Periods("day", sunday, sunday))
    time.tzset()
    assert local.total.total == 3


def test_namesakes_are_one_person_only_if_a_link_joins_them(db):
    a, b, c = (make_project(db, 3, name) for name in "ABC")
    ana = people.invite(db, "Ana", a)
    people.invite(db, "Ana", b, same_as=a)
    other = people.invite(db, "Ana", c)
    for project, name, seconds in ((a, "Ana", 1), (b, "Ana", 2), (c, "Ana", 4), (a, "Ben", 8)):
        post_edit(db, project, name, float(seconds))
    lifecycle.set_archived(db, a, True)

    def totals(sheet):
        return [(x.person, x.projects, x.total) for x in sheet.people]

    anas = [("Ana", ["A", "B"], 3), ("Ana", ["C"], 4)]
    assert totals(timesheet(db, DAYS, person="ANA")) == anas
    assert totals(timesheet(db, DAYS, a)) == [("Ana", ["A"], 1), ("Ben", ["A"], 8)]
    browser = people.identify(db, [ana.token, other.token])
    assert totals(own_timesheet(db, DAYS, browser.own_links(b.id))) == anas[:1]
    assert totals(own_timesheet(db, DAYS, browser.own_links())) == anas[1:]
    for link in people.list_links(db, b):
        people.revoke(db, link.id, everywhere=True)
    assert totals(timesheet(db, DAYS, person="Ana")) == anas


def test_the_workbook_has_the_same_hours_and_keeps_names_as_text(db):
    project = make_project(db, 3, "=Job")
    post_edit(db, project, "=1+1", 90.0)
    post_edit(db, project, "Ben", 1800.0)
    book = openpyxl.load_workbook(io.BytesIO(workbook(timesheet(db, DAYS))))
    assert list(book["By person"].values)[1:] == [
        ("=1+1", "=Job", 0.025, 0, 0, 0.025),
        ("Ben", "=Job", 0, 0, 0.5, 0.5),
        ("Total", None, 0.025, 0, 0.5, 0.525),
    ]
    assert [row[-1] for row in book["By day"].values][1:] == [0.025, 0.5]
    assert all(cell.is_date for column in "CD" for cell in book["By day"][column][1:])
    assert book["By day"].column_dimensions["C"].width > len("30 September 2000")
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    assert clock(100 * 3600 + 65) == "100:01:05"


def test_bad_input_is_explained(db):
    for zone in ("Mars/Olympus", "", "Europe", "../x", "a\0b"):
        with pytest.raises(InputError, match="no time zone"):
            Periods(time_zone=zone)
    with pytest.raises(InputError, match="2026-02-01, is after"):
        Periods("day", date(2026, 2, 1), date(2026, 1, 1))
    with pytest.raises(NotFoundError, match="nobody called “Zed” in “A”"):
        timesheet(db, DAYS, projects.create(db, "A", None, None), "Zed")
