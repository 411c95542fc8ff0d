"""Claims and edits in a rating project."""

import pytest

from gpal.errors import ConflictError, InputError
from gpal.service import projects
from gpal.service.editing import choosing, claims, edits
from gpal.service.editing.desk import editor_state
from gpal.service.editing.visits import Visit, VisitDraft
from gpal.service.projects import timing
from gpal.store import labels
from tests.projects import make_project, make_rating_project, rate, submit, submit_ratings

GOOD = {"quality": 4, "topic": "sport"}


@pytest.fixture
def project(db):
    return make_rating_project(db, 12, "quality=1:poor..5:good", "topic=sport,news")


def stored(db, project):
    with db.read() as tx:
        return labels.changed_since(tx, project.id, -1)


def test_a_claim_has_the_texts_and_the_desk_the_targets(db, project):
    pairs = make_rating_project(db, 3, texts=("source", "mt"))
    one, two = (claims.claim_next(db, each, "Ana") for each in (project, pairs))
    assert (one.texts, two.texts) == ([one.source], [two.source, two.mt])
    assert two.mt
    assert one.before == one.after == []
    desk = editor_state(db, project, "Ana")
    assert desk.text_columns == ["text"]
    assert [(each.name, each.low_label) for each in desk.targets] == [
        ("quality", "poor"),
        ("topic", ""),
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"quality": None}, "lacks a value for “quality”"),
        ({"quality": 6}, "from 1 to 5, not “6”"),
        ({"quality": float("nan")}, "not “nan”"),
        ({"quality": True}, "not “True”"),
        ({"topic": "art"}, "one of sport, news"),
        ({"mood": 1}, "no target “mood”"),
    ],
)
def test_an_impossible_rating_is_refused_and_the_claim_stays(db, project, change, words):
    work = claims.claim_next(db, project, "Ana")
    with pytest.raises(InputError, match=words):
        submit_ratings(db, work, GOOD | change)
    assert stored(db, project) == []
    submit_ratings(db, work, GOOD | {"topic": "SPORT"})
    assert [label.ratings for label in stored(db, project)] == [GOOD]


def test_each_task_refuses_the_work_of_the_other(db, project):
    with pytest.raises(InputError, match="is for rating"):
        submit(db, claims.claim_next(db, project, "Ana"))
    work = claims.claim_next(db, make_project(db, 2), "Ana")
    with pytest.raises(InputError, match="takes no ratings"):
        submit_ratings(db, work, GOOD)
    with pytest.raises(InputError, match="post_edit"):
        edits.submit(db, work.claim, Visit(id="1", seconds=1))


def test_a_retry_adds_nothing_and_a_change_replaces_the_value(db, project):
    work = claims.claim_next(db, project, "Ana")
    submit_ratings(db, work, GOOD, id="first")
    (again,) = editor_state(db, project, "Ana").recent
    assert (again.kind, again.ratings, again.texts) == ("correction", GOOD, work.texts)
    submit_ratings(db, again, GOOD | {"quality": 1})
    submit_ratings(db, work, GOOD, id="first")
    (label,) = stored(db, project)
    assert (label.ratings["quality"], label.seconds, label.post_edit) == (1, 4.0, None)


def test_a_stale_tab_cannot_overwrite_a_newer_rating(db, project):
    first = rate(db, project, GOOD)
    second = choosing.claim(db, project, "Ana", segment=first.segment)
    submit_ratings(db, second, GOOD | {"quality": 1})
    for seen in ({}, {"previous": GOOD}):
        with pytest.raises(ConflictError, match="newer rating") as raised:
            submit_ratings(db, first, GOOD | {"quality": 2}, **seen)
    submit_ratings(db, first, GOOD | {"quality": 2}, previous=raised.value.details["ratings"])
    assert stored(db, project)[0].ratings["quality"] == 2


def test_instant_slow_and_repeated_ratings_are_labels(db):
    project = make_rating_project(db, [{"text": "The same."}] * 3)
    for seconds in (0, 5000, 2):
        rate(db, project, {"quality": 3}, seconds=seconds)
    assert [timing.is_usable(label) for label in stored(db, project)] == [True] * 3


def test_a_skip_keeps_the_values_given_so_far(db, project):
    work = claims.claim_next(db, project, "Ana")
    with pytest.raises(InputError, match="from 1 to 5"):
        claims.skip(db, work.claim, draft=VisitDraft(ratings={"quality": 9}, seconds=1))
    claims.skip(db, work.claim, draft=VisitDraft(ratings={"quality": 2}, seconds=1))
    assert choosing.claim(db, project, "Ana", skipped=True).draft.ratings == {"quality": 2}


def test_an_overlap_gives_a_rater_every_system_of_a_source_and_nobody_elses_rating(db):
    rows = [{"source": "Hello.", "mt": f"Hallo {n}."} for n in range(4)]
    project = make_rating_project(db, rows, texts=("source", "mt"))
    projects.set_overlap(db, project, 1.0)
    first = [rate(db, project, {"quality": 5}) for _ in rows]
    with pytest.raises(ConflictError, match="Somebody else has rated"):
        choosing.claim(db, project, "Ben", segment=first[0].segment)
    second = [rate(db, project, {"quality": 1}, "Ben") for _ in rows]
    assert {each.segment for each in second} == {each.segment for each in first}
    assert {(each.ratings, each.suggestion, each.translator) for each in second} == {(None,) * 3}
    assert claims.claim_next(db, project, "Ben") == "finished"
