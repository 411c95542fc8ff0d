import json

import pytest
from pydantic import ValidationError

from gpal.errors import InputError, NotFoundError
from gpal.service.editing import alternatives, edits, time_rule, verdicts
from gpal.service.editing.claims import claim_next
from gpal.service.editing.desk import editor_state
from gpal.service.projects.status import project_status
from tests.projects import expire, exported, make_project, post_edit, submit

READING = 0.3 * 10  # five tokens a side


@pytest.fixture
def project(db):
    return make_project(db, [("Uno dos tres cuatro.", "One two three four.")])


def only_row(db, project):
    (row,) = exported(db, project)
    return row


def test_an_edit_sent_twice_is_stored_once(db, project):
    held = claim_next(db, project, "Ana")
    submit(db, held, 7, id="e1", post_edit="first")
    submit(db, held, 9, id="e1", post_edit="again")
    row = only_row(db, project)
    assert (row["seconds"], row["post_edit"], row["visits"]) == (7, "first", 1)


def test_visits_add_up_and_the_last_text_stands(db, project):
    held = post_edit(db, project, seconds=10, keystrokes=4)
    submit(db, held, 5.5, post_edit="One two three five.", keystrokes=6)
    row = only_row(db, project)
    assert (row["seconds"], row["visits"], row["keystrokes"]) == (15.5, 2, 10)
    assert (row["edit_distance"], row["edit_rate"]) == (3, 0.2)
    desk = editor_state(db, project, "Ana")
    assert (desk.done, desk.seconds, desk.finished) == (1, 15.5, 1)
    assert [(r.claim, r.post_edit) for r in desk.recent] == [(held.claim, row["post_edit"])]


def test_a_look_up_counts_a_walk_away_does_not_and_the_raw_times_stay(db, project):
    gaps = [{"idle": 2, "away": 38}, {"idle": 3600}]
    post_edit(db, project, seconds=10 + 40 + 3600, gaps=gaps)
    row = only_row(db, project)
    assert row["seconds"] == pytest.approx(10 + 40 + READING)
    raw = [row[f"{kind}_seconds"] for kind in ("raw", "active", "idle", "away")]
    assert raw == [3650, 10, 3602, 38]
    assert json.loads(row["visit_log"])[0]["gaps"][0] == gaps[0]


@pytest.mark.parametrize(
    ("limit", "count_away", "expected"),
    [(30, True, 10 + 2 * READING), (600, True, 10 + 40 + 200), (120, False, 10 + 2 + READING)],
)
def test_the_rule_can_change_afterwards(db, project, limit, count_away, expected):
    post_edit(db, project, seconds=250, gaps=[{"idle": 2, "away": 38}, {"idle": 200}])
    time_rule.set_time_rule(db, project, limit, count_away)
    assert only_row(db, project)["seconds"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("mt", "seconds", "flag"),
    [
        ("Yes.", 0.2, None),
        ("Yes.", 0, "zero"),
        ("Yes.", 299, None),
        ("Yes.", 301, "too-long"),
        ("word " * 11, 301, None),
        ("\u200b", 5, "no-tokens"),
    ],
)
def test_flags(db, mt, seconds, flag):
    project = make_project(db, [("Sí.", mt)])
    post_edit(db, project, seconds=seconds)
    row = only_row(db, project)
    assert (row["flag"], row["excluded"], row["seconds"]) == (flag, bool(flag), seconds)
    assert project_status(db, project).flagged == bool(flag)


def test_the_manager_restores_and_excludes(db, project):
    post_edit(db, project, seconds=4000)
    (label,) = verdicts.list_labels(db, project, flagged=True)
    assert not label.used
    verdicts.restore(db, project, label.id)
    assert verdicts.list_labels(db, project)[0].used
    verdicts.exclude(db, project, label.id)
    status = project_status(db, project)
    assert (status.flagged, status.excluded, status.labelled) == (0, 1, 1)
    with pytest.raises(NotFoundError):
        verdicts.restore(db, make_project(db), label.id)


def test_a_zero_time_cannot_be_restored(db, project):
    post_edit(db, project, seconds=0)
    with pytest.raises(InputError, match="cannot learn from this time"):
        verdicts.restore(db, project, verdicts.list_labels(db, project)[0].id)


def test_the_manager_may_deliver_another_version(db, project):
    late = claim_next(db, project, "Ana")
    expire(db, late)
    post_edit(db, project, "Ben")
    submit(db, late)
    (first, delivered), (second, _) = alternatives.versions(db, project, late.segment)
    assert (first.translator, delivered) == ("Ben", True)
    alternatives.deliver(db, project, second.id, [(first, True), (second, False)])
    assert [row["translator"] for row in exported(db, project) if row["delivered"]] == ["Ana"]


def test_search_takes_wildcards_as_text(db):
    project = make_project(db, [("a", "100% sure"), ("b", "100 percent")])
    post_edit(db, project), post_edit(db, project)
    assert [label.mt for label in verdicts.list_labels(db, project, containing="0%")] == [
        "100% sure"
    ]


def test_search_ignores_case_in_every_script_and_finds_people(db):
    project = make_project(db, [("Straße", "МОСКВА"), ("Weg", "путь")])
    for name, segment in (("Zoë Ünal", "МОСКВА"), ("Ben", "путь")):
        claim = claim_next(db, project, name)
        submit(db, claim, post_edit=f"{segment} {name[0]}.")

    def found(query):
        return [label.translator for label in verdicts.list_labels(db, project, containing=query)]

    assert found("zoe\u0308  ÜNAL") == found("москва z") == ["Zoë Ünal"]
    assert len(found("STRASSE")) == 1
    assert found("nobody") == []


@pytest.mark.parametrize(
    "wrong",
    [
        {"seconds": -1},
        {"seconds": float("nan")},
        {"seconds": True},
        {"gaps": [{"idle": 11}]},
        {"post_edit": "a\0"},
        {"id": ""},
    ],
)
def test_impossible_visits_are_refused(wrong):
    with pytest.raises(ValidationError):
        edits.Visit(**{"id": "e", "post_edit": "x", "seconds": 10} | wrong)
