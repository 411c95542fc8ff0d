from gpal.service import people
from gpal.service.people import merging
from tests.projects import make_project, timed_records
from tests.service.people.test_merging import add_twins


def test_merge_takes_two_names_or_all_twins(gpal, db):
    project = make_project(db, timed_records(4, {"Ana": 1, "Silva": 1}), "Job")
    add_twins(db, project, "ANA")
    assert "Give either" in gpal("merge Silva --project Job", fails=True)
    assert "“ANA” is merged into “Ana”" in gpal("merge --twins --project Job")
    assert "no twins" in gpal("merge --twins --project Job")
    result = gpal("merge silva --into ana --project Job --json")
    assert result == {"merged": [{"name": "Silva", "into": "Ana", "labels": 2, "summed": 0}]}
    assert merging.label_counts(db, project) == {"Ana": 4}


def test_invite_joins_projects_only_when_told(gpal, db):
    one, two = make_project(db, 2, "One"), make_project(db, 2, "Two")
    first = gpal("invite Ana --project One --json")["token"]
    gpal("invite Ana --project Two")
    assert people.identify(db, [first]).name_in(two.id) is None
    assert "Nobody called “Ben”" in gpal("invite Ben --project Two --same-as One", fails=True)
    second = gpal("invite Ana --project Two --role reviewer --same-as One --json")
    assert second.keys() == {"link", "token"}
    for token in (first, second["token"]):
        visitor = people.identify(db, [token])
        assert [visitor.link_in(each.id).role for each in (one, two)] == ["translator", "reviewer"]
