"""Importing and exporting a rating project."""

import pytest

from gpal.errors import InputError, UnconfirmedError
from gpal.service import Database, exporting, importing, projects
from gpal.service.editing import claims, rated
from gpal.service.importing.job import ImportRequest, import_request
from gpal.service.jobs import Upload
from gpal.service.people import merging
from gpal.service.projects.tasks import targets_of
from gpal.store import backups, segments
from gpal.targets import Target
from tests.projects import exported, import_rows, make_project, make_rating_project, rate

PAIR = "source", "mt"


def texts(count, start=0, **more):
    return [{"text": f"Text {n}.", **more} for n in range(start, start + count)]


def cells(db, project, *columns, **options):
    return [tuple(row[name] for name in columns) for row in exported(db, project, **options)]


def test_rows_of_several_raters_are_one_text_and_a_raters_repeat_is_another(db):
    rated = [("Ana", 1), ("Ben", 2), ("ana", 3)]
    rows = [{"text": "Same.", "rater": who, "quality": value} for who, value in rated]
    project = make_rating_project(db, rows + texts(1))
    assert cells(db, project, "id", "rater", "quality", "seconds") == [
        ("1", "Ana", 1, None),
        ("1", "Ben", 2, None),
        ("3", "Ana", 3, None),
        ("4", None, None, None),
    ]


@pytest.mark.parametrize("has_ids", [True, False])
def test_each_system_of_a_source_is_a_text_on_one_side_of_the_evaluation(db, has_ids):
    rows = [
        {"source": f"S {n}", "mt": f"M {n} {system == 'A'}", "condition": system}
        | ({"id": n} if has_ids else {})
        for n in range(20)
        for system in "ABC"
    ]
    project = make_rating_project(db, rows, texts=PAIR)
    assert cells(db, project, *PAIR, "condition") == [tuple(row.values())[:3] for row in rows]
    with db.read() as tx:
        reserved = [each.source for each in segments.in_order(tx, project.id) if each.evaluation]
    assert (len(reserved), len(set(reserved))) == (6, 2)


def test_an_impossible_value_stores_nothing(db):
    with pytest.raises(InputError, match="line 302"):
        make_rating_project(db, texts(300, quality=1) + texts(1, quality=6))
    assert projects.list_projects(db) == []


def test_a_new_version_needs_no_options_and_keeps_each_rating_with_its_texts(db):
    rows = [{"source": "Hello.", "mt": f"Hallo {n}."} for n in range(6)]
    project = make_rating_project(db, rows, texts=PAIR)
    first, second = (rate(db, project, {"quality": n}).mt for n in (4, 5))
    changed = [row | {"mt": "Neu."} if row["mt"] == first else row for row in reversed(rows)]
    for imported in (1, 0):
        assert import_rows(db, project.name, changed).imported == imported
    assert cells(db, project, "mt", "quality", "left_file") == [
        *((row["mt"], 5 if row["mt"] == second else None, False) for row in changed),
        (first, 4, True),
    ]


def test_a_new_version_with_more_columns_is_read_like_the_last(db):
    rows = [{"id": who, "text": "One.", "who": who, "quality": 1} for who in ("Ana", "Ben")]
    project = make_rating_project(db, rows, columns={"rater": "who", "id": ""})
    done = import_rows(db, project.name, [row | {"document": "d"} for row in rows + texts(1)])
    assert (done.imported, done.labelled) == (1, 0)
    assert cells(db, project, "rater", "document") == [("Ana", "d"), ("Ben", "d"), (None, "d")]


def test_ratings_made_elsewhere_join_the_texts_and_overwrite_nothing(db):
    project = make_rating_project(db, texts(10))
    answers = texts(3, 8, quality=2, rater="Ana")
    for labelled in (3, 0):
        done = import_rows(db, project.name, answers, file="ana.tsv")
        assert (done.imported, done.labelled) == (labelled // 3, labelled)
    done = import_rows(db, project.name, texts(3, 8, quality=5, rater="Ana"), file="ana.tsv")
    assert "3 rows of ana.tsv" in done.warnings[0]
    assert import_rows(db, project.name, texts(11), file="copy.tsv").imported == 0
    assert cells(db, project, "quality") == [(None,)] * 8 + [(2,)] * 3


def test_copies_that_raters_filled_in_can_be_imported_together(db):
    files = [
        Upload("ana.csv", b"text,q,rater\nOne,1,Ana\nTwo,,\n"),
        Upload("ben.csv", b"text,q,rater\nTwo,2,Ben\nOne,3,Ben\n"),
    ]
    task = {"text_columns": ["text"], "targets": [Target("q", 1, 5)]}
    for imported in (2, 0):
        assert (
            import_request(db, ImportRequest(files=files, project="P", **task)).imported == imported
        )
    assert cells(db, projects.get_project(db, "P"), "id", "q") == [("1", 1), ("1", 3), ("2", 2)]


def test_a_file_that_shares_texts_with_another_can_have_new_versions(db):
    project = make_rating_project(db, texts(6))
    import_rows(db, project.name, texts(8), file="more.tsv")
    done = import_rows(db, project.name, [*texts(1, 8), *reversed(texts(8))], file="more.tsv")
    assert done.imported == 1
    order = [*range(6), 8, 7, 6]
    assert cells(db, project, "text") == [(f"Text {n}.",) for n in order]


def test_the_same_text_of_another_system_takes_none_of_its_ratings(db):
    project = make_rating_project(db, texts(3), engine="A")
    import_rows(db, project.name, texts(3, quality=1), engine="B")
    assert cells(db, project, "condition", "quality") == [("A", None)] * 3 + [("B", 1)] * 3


def test_the_task_cannot_change_but_the_ends_can(db):
    project = make_rating_project(db, texts(3), "q=1:bad..5:good", instructions="Be fair.")
    assert (project.strategy, project.instructions) == ("variance-reduction", "Be fair.")
    assert make_rating_project(db, 3, "t=a,b").strategy == "margin"
    with pytest.raises(InputError, match=r"rates text on q=1\.\.5, and that cannot change"):
        import_rows(db, project.name, texts(3), "q=1..7")
    for target, ends in [("q=1..5", "bad"), ("q=1:poor..5:fine", "poor")]:
        import_rows(db, project.name, texts(3), target)
        assert targets_of(projects.get_project(db, project.slug))[0].low_label == ends
    with pytest.raises(InputError, match="is a post-editing project"):
        import_rows(db, make_project(db, 2).name, texts(3), "q=1..5", texts=["text"])
    with pytest.raises(InputError, match="is for rating"):
        make_project(db, 2, project.name)
    with pytest.raises(InputError, match="also needs a target"):
        import_rows(db, "New", texts(3), texts=["text"])


@pytest.mark.parametrize("extension", [".csv", ".xlsx"])
def test_the_export_imports_again_even_if_names_clash(db, extension):
    rows = [{"document": f"=Text {n}", "gpal_condition": "A", "doc": "d"} for n in range(4)]
    rows[0] |= {"seconds": 2.5, "gpal_rater": "Ben"}
    targets = "seconds=0..9", "condition=007,no", "rater=1..2"
    project = make_rating_project(db, rows, *targets, texts=["document"])
    rate(db, project, {"seconds": 9, "condition": "007", "rater": 1}, seconds=3.5)
    before = exported(db, project)
    ours = "gpal_rater", "gpal_seconds", "gpal_condition", "gpal_document"
    assert cells(db, project, "seconds", "condition", *ours, labelled=True) == [
        (2.5, None, "Ben", None, "A", "d"),
        (9, "007", "Ana", 3.5, "A", "d"),
    ]
    file = Upload(f"out{extension}", exporting.export(db, project, extension).data)
    again = import_request(db, ImportRequest(files=[file], project=project.name))
    assert (again.imported, again.labelled, exported(db, project)) == (0, 0, before)
    task = {"text_columns": ["document"], "targets": targets_of(project)}
    import_request(db, ImportRequest(files=[file], project="Copy", **task))
    copied = exported(db, projects.get_project(db, "Copy"))
    assert [row | {"timing": 0} for row in copied] == [row | {"timing": 0} for row in before]


def test_of_two_merged_people_the_last_rating_stands(db):
    project = make_rating_project(db, [{"text": "One.", "rater": "Ana", "a": 1}], "a=1..5")
    import_rows(db, project.name, [{"text": "One.", "rater": "Anna", "a": 4}])
    merging.merge(db, project, "Anna", "Ana")
    assert cells(db, project, "rater", "a", "excluded") == [("Ana", 4, False)]


@pytest.mark.parametrize(("excluded", "stands"), [("Ana", 4), ("Anna", 1)])
def test_a_merge_keeps_the_rating_that_counted(db, excluded, stands):
    project = make_rating_project(db, [{"text": "One.", "rater": "Ana", "a": 1}], "a=1..5")
    import_rows(db, project.name, [{"text": "One.", "rater": "Anna", "a": 4}])
    rated.set_excluded(db, project, excluded, True)
    merging.merge(db, project, "Anna", "Ana")
    assert cells(db, project, "rater", "a", "excluded") == [("Ana", stands, False)]


@pytest.mark.parametrize("reverse", ["q=1:Good..5:bad", "q=1:good..5:perfect", "q=1..5:bad"])
def test_a_scale_is_not_reversed_under_its_ratings(db, reverse):
    project = make_rating_project(db, texts(3), "q=1:bad..5:good")
    with pytest.raises(InputError, match="is its reverse"):
        import_rows(db, project.name, texts(1, 3, q=1), reverse)
    for target in (reverse, "q=1:bad..5:good"):  # nobody has seen it yet
        projects.reword_targets(db, project, [Target.parse(target)])
    claims.claim_next(db, project, "Ana")
    with pytest.raises(InputError, match="Raters have been shown"):
        projects.reword_targets(db, project, [Target.parse(reverse)])
    projects.reword_targets(db, project, [Target.parse("q=1:bad..5:fine")])
    assert str(*targets_of(projects.get_project(db, project.slug))) == "q=1:bad..5:fine"


def test_a_text_that_returns_to_its_file_is_rated_only_if_its_ratings_are_whole(db):
    rows = [{"a": 1, "b": 1, "rater": "Ana"}, {"a": 1}, {"a": 1, "b": 1, "rater": "Ben"}, {}]
    rows = [text | row for text, row in zip(texts(4), rows, strict=True)]
    project = make_rating_project(db, rows, "a=1..5", "b=1..5")
    import_rows(db, project.name, texts(1, 3), confirmed=True)
    rated.set_excluded(db, project, "Ben", True)
    import_rows(db, project.name, texts(4))
    given = [claims.claim_next(db, project, "Cy") for _ in range(4)]
    assert sorted(each.source for each in given[:3]) == ["Text 1.", "Text 2.", "Text 3."]
    assert given[3] == "reserved"


def test_removing_a_rated_file_must_be_confirmed(db):
    project = make_rating_project(db, 3)
    rate(db, project, {"quality": 1})
    with pytest.raises(UnconfirmedError, match=r"their ratings \(1 by Ana\)"):
        importing.remove(db, project, "texts.tsv")
    importing.remove(db, project, "texts.tsv", confirmed=True)
    assert import_rows(db, project.name, texts(2)).imported == 2


def test_a_backup_keeps_the_ratings(db, tmp_path):
    project = make_rating_project(db, 3, "a=1..5", "b=x,y")
    rate(db, project, {"a": 2, "b": "y"})
    backups.back_up(db, tmp_path / "copy.sqlite")
    copy = Database(str(tmp_path / "copy.sqlite"))
    assert exported(copy, projects.get_project(copy, project.slug)) == exported(db, project)
    copy.close()
