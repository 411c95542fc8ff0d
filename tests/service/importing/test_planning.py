"""Importing again: updated tables, gpal's own exports, history and languages."""

import random
from collections import Counter
from contextlib import closing
from operator import itemgetter

import pytest

from gpal import formats
from gpal.errors import InputError, NotFoundError, UnconfirmedError
from gpal.formats import ParsedFile
from gpal.service import exporting, importing, projects
from gpal.service.editing import claims, verdicts
from gpal.service.projects.status import project_status
from gpal.store import segments
from tests.projects import deliver, exported, make_project, make_record, post_edit, submit
from tests.store.released import open_released


def table(sources, name="job.csv"):
    rows = "".join(f"{source},{source.upper()}\n" for source in sources)
    return formats.read_file(name, f"source,mt\n{rows}".encode())


def in_order(db, *files):
    project = importing.import_file(db, "Job", *files).project
    projects.set_strategy(db, project, "document-order")
    return project


def column(db, project, name="source"):
    return [row[name] for row in exported(db, project)]


def test_an_updated_table_keeps_the_work_and_takes_the_new_order(db):
    project = in_order(db, table("abcde"), table("xy", "other.csv"))
    post_edit(db, project, post_edit="done a")
    post_edit(db, project, post_edit="done b")
    before, update = exported(db, project), table("aecn")
    seen = importing.preview(db, "Job", update)
    assert exported(db, project) == before
    result = importing.import_file(db, "Job", update)
    assert (result.changes, result.warnings) == (seen.changes, seen.warnings)
    assert str(*seen.changes) == "job.csv: 1 new, 3 kept (1 moved), 2 removed (1 worked on)."
    assert column(db, project) == [*"aecnxy", "b"]
    assert column(db, project, "post_edit") == ["done a", *[None] * 5, "done b"]
    assert column(db, project, "id") == [*"1536122"]
    work = claims.claim_next(db, project, "Ana")
    assert (work.source, work.before, work.after) == ("e", ["a"], ["c", "n"])


def test_any_sequence_of_versions_agrees_with_counting_occurrences(db):
    rng, old = random.Random(0), "kaabc"
    project = in_order(db, table(old))
    for _ in range(12):
        new = ["k", *rng.choices("abcd", k=rng.randint(0, 8))]
        rng.shuffle(new)
        (changes,) = importing.import_file(db, "Job", table(new), confirmed=True).changes
        gained, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
        assert (changes.new, changes.removed) == (gained.total(), lost.total())
        with db.read() as tx:
            found = [(each.position, each.source) for each in segments.in_order(tx, project.id)]
        assert found == list(enumerate(new))
        old = new


def test_an_edit_of_a_removed_row_is_kept_and_returns_with_the_row(db):
    project = in_order(db, table("abc"))
    open_a, open_b = (claims.claim_next(db, project, "Ana") for _ in range(2))
    assert importing.import_file(db, "Job", table("c"), confirmed=True).changes[0].worked_on == 2
    assert project_status(db, project).segments == 1
    submit(db, open_a, post_edit="late")
    assert column(db, project, "post_edit") == [None, "late"]
    importing.import_file(db, "Job", table("abc"))
    assert column(db, project, "post_edit") == ["late", None, None]
    assert claims.claim_next(db, project, "Bo").segment == open_b.segment


def test_spelling_ids_and_notes_are_updated_in_place(db):
    project = make_project(
        db, [make_record("1", "café", "Kaffee"), make_record("2", "tea", "Tee")], "Job"
    )
    post_edit(db, project)
    records = [
        make_record("7", " cafe\u0301 ", "Kaffee", note="Menu", max_length=9, match=85.0),
        make_record("2", "tea", "Tee"),
    ]
    (changes,) = importing.import_file(db, "Job", ParsedFile("job.tsv", records)).changes
    assert (changes.new, changes.kept, changes.updated) == (0, 2, 1)
    with db.read() as tx:
        first, _ = segments.in_order(tx, project.id)
    found = first.key, first.source, first.note, first.max_length, first.match
    assert found == ("7", " cafe\u0301 ", "Menu", 9, 85)
    assert project_status(db, project).labelled == 1


def test_another_mt_keeps_the_work_and_the_time_keeps_its_mt(db):
    project = in_order(db, table("abc"))
    post_edit(db, project, post_edit="done")
    held = claims.claim_next(db, project, "Ana")
    update = formats.read_file("job.csv", b"source,mt\na,A two\nb,B two\nc,C two\n")
    assert str(*importing.import_file(db, "Job", update).changes) == (
        "job.csv: 0 new, 3 kept (3 updated), 0 removed."
    )
    submit(db, held, post_edit="late")
    assert claims.claim_next(db, project, "Ana").mt == "C two"
    columns = itemgetter("mt", "mt_tokens", "main_mt", "post_edit")
    rows = [("A", 1, "A two", "done"), ("B", 1, "B two", "late"), ("C two", 2, "C two", None)]
    assert list(map(columns, exported(db, project))) == rows
    own = formats.read_file("out.csv", exporting.export(db, project, ".csv").data)
    copy = importing.import_file(db, "Copy", own).project
    assert list(map(columns, exported(db, copy))) == rows


def test_a_new_version_that_empties_a_cell_takes_that_mt_away(db):
    project = in_order(db, table("ab"))
    importing.import_file(db, "Job", formats.read_file("job.csv", b"source\na\nb\n"))
    assert column(db, project, "mt") == ["A", "B"]  # a table of sources says nothing of the MT
    update = formats.read_file("job.csv", b"source,mt\na,\nb,B\n")
    assert importing.import_file(db, "Job", update).changes[0].updated == 1
    assert [post_edit(db, project, post_edit="x").mt for _ in "ab"] == ["", "B"]


def test_a_row_with_no_mt_is_work(db):
    half = formats.read_file("job.csv", b"source,mt\na,A\nb c,\na,\n")
    project = in_order(db, half)
    assert [post_edit(db, project, post_edit="x").mt for _ in range(3)] == ["A", "", ""]
    assert column(db, project, "post_edit") == ["x"] * 3


def test_removing_most_of_a_file_is_asked_first(db):
    project = in_order(db, table("abcdefgh"))
    other = table("axyz")
    assert "remove 7 of the 8" in importing.preview(db, "Job", other).changes[0].question
    with pytest.raises(UnconfirmedError, match="remove 7 of the 8 segments of job"):
        importing.import_file(db, "Job", other)
    assert column(db, project) == [*"abcdefgh"]
    importing.import_file(db, "Job", other, confirmed=True)
    assert column(db, project) == [*"axyz"]


def test_a_file_of_another_name_is_a_new_version_if_the_manager_says_so(db):
    project = in_order(db, table("abc"), table("x", "other.csv"))
    importing.import_file(db, "Job", table("bcd", "v2.csv"), version_of="JOB.csv")
    importing.import_file(db, "Job", table("bcde", "v2.csv"))
    assert column(db, project) == [*"bcdex"]
    with pytest.raises(NotFoundError, match=r"It has: job\.csv, other\.csv"):
        importing.import_file(db, "Job", table("b", "v3.csv"), version_of="lost.csv")


def test_past_work_finishes_no_segment_of_the_job(db):
    project = in_order(db, table("ab"))
    past = formats.read_file("job.csv", b"source,mt,seconds,post_edit\na,A,3,theirs\n")
    for added in (1, 0):
        assert importing.import_file(db, "Job", past, history=True).imported == added
    own = formats.read_file("out.csv", exporting.export(db, project, ".csv").data)
    for each in (project, importing.import_file(db, "Copy", own).project):
        assert column(db, each, "history") == [False, False, True]
        assert column(db, each, "post_edit") == [None, None, "theirs"]


def test_another_file_of_the_same_name_is_kept_apart(db):
    project = in_order(db, table("abcdefg"))
    assert "is called job (2).csv" in importing.import_file(db, "Job", table("atuvwxy")).warnings[0]
    for version in ("tuvwxyz", "abcdef"):
        importing.import_file(db, "Job", table(version))
    assert column(db, project) == [*"abcdeftuvwxyz"]


def test_times_for_part_of_a_file_remove_nothing(db):
    project = make_project(db, [("a", "A"), ("b", "B")], "Job")
    make_project(db, [make_record("2", "b", "B", seconds=4)], "Job")
    assert column(db, project, "seconds") == [None, 4]


@pytest.mark.parametrize("extension", formats.TABLE_EXTENSIONS)
def test_an_export_adds_nothing_to_its_project_and_keeps_its_choices_in_another(db, extension):
    times = [("Ana", 5, "first"), ("Bo", 900, "second"), ("Cy", 6, "third")]
    one = [make_record("1", "a", "A", seconds=s, translator=n, post_edit=t) for n, s, t in times]
    project = make_project(db, [*one, make_record("2", "b", "B")], "Job", file="one.csv")
    make_project(db, [("a", "A"), ("c", "C")], "Job", file="two.csv")
    ids = {label.translator: label.id for label in verdicts.list_labels(db, project)}
    deliver(db, project, verdicts.list_labels(db, project)[0].segment, "Bo")
    verdicts.restore(db, project, ids["Bo"])
    verdicts.exclude(db, project, ids["Cy"])
    before, data = exported(db, project), exporting.export(db, project, extension).data
    again = importing.import_file(db, "Job", formats.read_file(f"out{extension}", data))
    assert (again.imported, again.labelled, exported(db, project)) == (0, 0, before)
    assert not any("differ from" in warning for warning in again.warnings)

    for name in ("out", "renamed"):
        copy = importing.import_file(db, "Copy", formats.read_file(f"{name}{extension}", data))
        for kept in ("file", "id", "post_edit", "delivered", "excluded"):
            assert column(db, copy.project, kept) == column(db, project, kept)
    assert column(db, project, "delivered")[:3] == [False, True, False]
    assert column(db, project, "excluded")[:3] == [False, False, True]


def test_an_old_export_does_not_undo_an_update(db):
    project = in_order(db, table("abc"))
    old = formats.read_file("job.csv", exporting.export(db, project, ".csv").data)
    importing.import_file(db, "Job", table("ca"))
    assert importing.import_file(db, "Job", old).imported == 0
    assert column(db, project) == [*"ca"]


def test_history_leaves_nothing_to_post_edit(db):
    past = formats.read_file("past.csv", b"source,mt,seconds\na,A,3\nb,B,\nc,C,4\n")
    result = importing.import_file(db, "Job", past, history=True)
    assert (result.imported, result.labelled, result.skipped) == (2, 2, 1)
    assert claims.claim_next(db, result.project, "Ana") == "empty"
    with pytest.raises(InputError, match="has no times"):
        importing.import_file(db, "Job", table("ab"), history=True)


def test_spellings_of_a_name_are_one_person_across_files(db):
    def timed(name, *people):
        rows = [
            make_record(who, who, "mt", seconds=2, translator=who, order=1) for who in people[:1]
        ]
        rows += [make_record(who, who, "mt", seconds=2, translator=who) for who in people[1:]]
        return ParsedFile(name, rows)

    importing.import_file(
        db, "Job", timed("a.csv", "José Paz", "JOSÉ  PAZ"), timed("b", "josé paz")
    )
    project = importing.import_file(db, "Job", timed("c.csv", "Jose\u0301 paz")).project
    assert column(db, project, "translator") == ["José Paz"] * 4
    assert column(db, project, "order") == [1, None, 3, 4]


def declaring(language):
    return ParsedFile(f"{language}.xlf", [make_record("1", "a", "b")], target_lang=language)


@pytest.mark.parametrize(
    ("accepted", "refused"),
    [
        (["pt", "pt-BR", "pt"], "pt-PT"),
        (["zh", "zh-Hans", "zh-CN"], "zh-TW"),
        (["zh-TW", "zh-Hant"], "zh-Hans"),
        (["sr-Latn", "sr-Latn-RS"], "sr-Cyrl"),
    ],
)
def test_variants_of_a_language_mix_only_on_purpose(db, accepted, refused):
    for language in accepted:
        project = importing.import_file(db, "Job", declaring(language)).project
    has = project.target_lang
    for given in (None, refused[:2]):
        with pytest.raises(InputError, match=f"is {has}, not {refused}.*give {has} as its target"):
            importing.import_file(db, "Job", declaring(refused), target_lang=given)
    with pytest.raises(InputError, match=refused):
        importing.import_file(db, "Other", declaring(has), declaring(refused))
    mixed = importing.import_file(db, "Job", declaring(refused), target_lang=has)
    assert f"{refused}, and is taken as {has}" in mixed.warnings[0]


def test_files_that_the_released_version_stored_are_recognised(tmp_path):
    with closing(open_released("0001", tmp_path)) as db:
        project = projects.get_project(db, "trees")
        before = exported(db, project)
        own = formats.read_file("out.csv", exporting.export(db, project, ".csv").data)
        assert importing.import_file(db, "trees", own).imported == 0
        texts = {row["segment"]: (row["source"], row["mt"]) for row in before}
        spaced = [
            make_record(str(n), f" {s}", mt) for n, (s, mt) in enumerate(reversed(texts.values()))
        ]
        update = ParsedFile("job.tsv", spaced, has_ids=False)
        (changes,) = importing.import_file(db, "trees", update).changes
        assert (changes.new, changes.removed, changes.moved) == (0, 0, len(texts) - 1)
        after = exported(db, project)
    assert after[0]["source"] == spaced[0].source
    work = itemgetter("segment", "translator", "seconds", "post_edit")
    assert set(map(work, after)) == set(map(work, before))


def test_a_repeat_keeps_its_work_when_its_twin_in_another_document_goes(db):
    def job(*documents):
        rows = "".join(f"Press OK.,OK drücken.,{each}\n" for each in documents)
        return formats.read_file("job.csv", f"source,mt,document\n{rows}".encode())

    project = in_order(db, job("setup", "manual"))
    post_edit(db, project, post_edit="for the setup")
    importing.import_file(db, "Job", job("manual"))
    rows = [(row["document"], row["post_edit"]) for row in exported(db, project)]
    assert rows == [("manual", None), ("setup", "for the setup")]


def test_a_new_version_may_differ_in_the_case_of_its_name(db):
    project = in_order(db, table("abc"))
    importing.import_file(db, "Job", table("abcd", "JOB.csv"))
    assert column(db, project) == [*"abcd"]


def test_a_new_version_under_another_name_is_added_with_a_warning(db):
    in_order(db, table("abc"))
    (warning,) = importing.preview(db, "Job", table("abcd", "job v2.csv")).warnings
    assert warning.startswith("Most of job v2.csv is already in the project, in job.csv")


def test_a_table_of_times_removes_nothing(db):
    project = in_order(db, table("abc"))
    times = formats.read_file("job.csv", b"source,mt,seconds\nb,B,4\n")
    importing.import_file(db, "Job", times)
    assert column(db, project) == [*"abc"]
    assert column(db, project, "seconds") == [None, 4, None]
