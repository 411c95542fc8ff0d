import pytest

from gpal.service import people
from gpal.service.editing import choosing, time_rule
from gpal.store.schema import Review
from tests.projects import exported, make_project, post_edit, submit

AWAY = [{"idle": 0, "away": 15}]


@pytest.mark.parametrize("gaps", [[], AWAY])
def test_work_that_arrives_during_the_recount_is_counted_by_the_new_rule(db, monkeypatch, gaps):
    project = make_project(db, 3)
    people.invite(db, "Rita", project, "reviewer")
    first, second = (post_edit(db, project, seconds=n + 15, gaps=AWAY) for n in (10, 20))

    def review(claim, seconds):
        visit = choosing.claim(db, project, "Rita", "reviewer", segment=claim.segment)
        submit(db, visit, seconds + 15, gaps=AWAY)

    def write_after_others(*arguments):
        monkeypatch.undo()
        submit(db, first, 1 + 15 * len(gaps), gaps=gaps)
        post_edit(db, project, seconds=45, gaps=AWAY)
        review(first, 5)
        return db.write(*arguments)

    review(second, 4)
    monkeypatch.setattr(db, "write", write_after_others)
    time_rule.set_time_rule(db, project, 120, count_away=False)
    assert sorted(row["seconds"] for row in exported(db, project)) == [11, 20, 30]
    with db.read() as tx:
        assert sorted(review.seconds for review in tx.query(Review)) == [4, 5]
