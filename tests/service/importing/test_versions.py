"""A file's new version: how it is read, what it asks first, and a CAT file read again."""

import io
from contextlib import closing
from operator import itemgetter

import openpyxl
import pytest

from gpal import formats
from gpal.formats import ParsedFile
from gpal.service import exporting, importing, projects
from gpal.service.importing.job import ImportRequest, import_request
from gpal.service.jobs import Upload
from gpal.service.people import merging
from gpal.store import segments
from gpal.store.files import pieces
from tests.projects import exported, make_project, make_record, post_edit
from tests.store.released import open_released


def add(db, name, data, **options):
    file = Upload(name, data if isinstance(data, bytes) else data.encode())
    return import_request(db, ImportRequest(project="Job", files=[file], **options))


def rows(db, *names):
    found = exported(db, projects.get_project(db, "Job"))
    return [tuple(map(row.get, names or ("source", "mt"))) for row in found]


def test_a_new_version_has_the_columns_of_the_last_under_either_name(db):
    chosen = {"source": "Alt", "mt": "Neu", "seconds": None}
    add(db, "job.csv", "Alt,Neu,time\na,A,9\nb,B,9\n", columns=chosen)
    add(db, "JOB.csv", "time,Neu,Alt\n9,A,a\n9,B,b\n9,C,c\n")
    add(db, "v2.csv", "Alt,Neu,time\na,A,9\nb,B,9\nd,D,9\n", version_of="job.csv")
    add(db, "v2.csv", "Alt,Neu,time,document\na,A,9,one\nb,B,9,one\ne,E,9,two\n")
    expected = [("a", "A", None, "one"), ("b", "B", None, "one"), ("e", "E", None, "two")]
    assert rows(db, "source", "mt", "seconds", "document") == expected


def test_columns_that_are_gone_or_given_and_an_export_are_not_read_as_before(db):
    add(db, "job.csv", "Alt,Neu,mt\na,A,x\nb,B,y\n", columns={"source": "Alt", "mt": "Neu"})
    own = exporting.export(db, projects.get_project(db, "Job"), ".csv").data
    assert add(db, "job.csv", own).imported == 0
    add(db, "job.csv", "Alt,Neu,mt\na,A,x\nb,B,y\n", columns={"source": "Alt"})
    assert rows(db) == [("a", "x"), ("b", "y")]
    add(db, "job.csv", "source,target\na,one\nb,two\n")
    assert rows(db) == [("a", "one"), ("b", "two")]


def test_a_table_with_no_mt_stays_so_until_it_gains_one(db):
    first = add(db, "job.csv", "source,Hinweis\na,Kurz halten\n", columns={"mt": None})
    second = add(db, "job.csv", "source,Hinweis\na,Kurz halten\nb,Auch kurz\n")
    assert (first.without_mt, second.without_mt, rows(db)) == (1, 1, [("a", ""), ("b", "")])
    (changes,) = add(db, "job.csv", "source,Hinweis,mt\na,Kurz,A\nb,Kurz,B\n").changes
    assert (changes.updated, rows(db)) == (2, [("a", "A"), ("b", "B")])


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, sources in sheets.items():
        sheet = book.create_sheet(title)
        for row in [("source", "mt"), *((each, each.upper()) for each in sources)]:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def test_a_workbook_is_read_from_the_same_sheet_while_it_has_it(db):
    add(db, "job.xlsx", workbook(Old="uvwxyz", New="ab"), sheet="New")
    add(db, "job.xlsx", workbook(Old="uvwxyz", New="abc"))
    assert [source for source, _ in rows(db)] == [*"abc"]
    add(db, "job.xlsx", workbook(Renamed="abcd"))
    assert [source for source, _ in rows(db)] == [*"abcd"]


def test_only_a_change_makes_the_trainer_start_again(db):
    def version(text, **options):
        add(db, "job.csv", f"source,mt,note\n{text}", **options)
        return projects.get_project(db, "Job").pool_version

    steps = ["a,A,\nb,B,", "b,B,\na,A,", "b,B,\na,Ay,", "b,B,\na,Ay,short", "b,B,"]
    first = version(steps[0])
    assert [version(text) - first for text in steps for _ in "12"] == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]
    assert [version("b,B,", target_lang="de") - first for _ in "12"] == [5, 5]


def test_work_that_comes_between_plan_and_write_is_counted_and_kept(db):
    project = make_project(db, [("a", "A"), ("b", "B")], "Job")
    projects.set_strategy(db, project, "document-order")

    def progress(share, _):
        if share == 0.5:
            post_edit(db, project, post_edit="late")

    update = ParsedFile("job.tsv", [make_record("2", "b", "B")])
    (changes,) = importing.import_file(db, "Job", update, progress=progress).changes
    assert (changes.worked_on, rows(db, "source", "post_edit")) == (1, [("b", None), ("a", "late")])


def test_skipped_counts_rows(db):
    past = "id,source,mt,engine,seconds\n1,a,A,x,3\n2,b,B,x,\n2,b,Be,y,\n"
    assert add(db, "past.csv", past, history=True).skipped == 2


def test_one_persons_times_in_two_engines_files_go_on_a_repeat(db):
    def file(engine, seconds):
        rows = f"1,a,{engine},{engine},Ana,{seconds}\n1,a,,scratch,Bo,9\n"
        data = f"id,source,mt,engine,translator,seconds\n{rows}".encode()
        return formats.read_file(f"{engine}.csv", data)

    for labelled in (2, 0):
        result = importing.import_file(db, "Job", file("x", 3), file("y", 4))
        assert (result.labelled, "it is a repeat" in result.warnings[0]) == (labelled, True)
    assert rows(db, "mt", "translator", "seconds") == [
        ("x", "Ana", 3),
        ("", "Bo", 9),
        ("y", "Ana", 4),
    ]


def test_two_names_of_one_person_on_a_segment_give_a_warning(db):
    def timed(*work):
        return [make_record(s, s, "MT", seconds=3, translator=name) for s, name in work]

    project = make_project(db, timed(("a", "Ana"), ("b", "Anna")), "Job")
    merging.merge(db, project, "Anna", "Ana")
    more = ParsedFile("more.csv", timed(("c", "Ana"), ("c", "Anna")))
    assert "Not imported" in importing.import_file(db, "Job", more).warnings[0]
    assert rows(db, "source", "translator")[2:] == [("c", "Ana")]


@pytest.mark.parametrize(("first", "second"), [("bd", "abcde"), ("acd", "bce"), ("abcde", "c")])
def test_a_cat_file_read_again_gains_units_in_their_places_and_loses_none(db, first, second):
    def reading(units):
        records = [make_record(unit, "Press OK.", "OK drücken.") for unit in units]
        return ParsedFile("job.xlf", records, original=b"the same")

    make_project(db, [("before", "B")], "Job", file="before.csv")
    importing.import_file(db, "Job", reading(first))
    make_project(db, [("after", "A")], "Job", file="after.csv")
    (changes,) = importing.import_file(db, "Job", reading(second)).changes
    assert (changes.new, changes.removed) == (len(set(second) - set(first)), 0)
    assert [id_ for (id_,) in rows(db, "id")] == ["1", *"abcde", "1"]


@pytest.mark.parametrize(("schema", "untranslated"), [("0001", 0), ("0005", 1)])
def test_a_cat_file_that_a_release_stored_gains_only_its_untranslated(
    tmp_path, schema, untranslated
):
    with closing(open_released(schema, tmp_path)) as db:
        with db.read() as tx:
            stored = [
                (project, file.name, pieces.original(tx, file))
                for project in projects.list_projects(db)
                for file in segments.files(tx, project.id)
                if file.bilingual and not project.archived
            ]
        assert stored
        for project, name, data in stored:
            before = exported(db, project)
            asked = ImportRequest(project=project.slug, files=[(name, data)], include_approved=True)
            result = import_request(db, asked)
            assert result.imported == result.without_mt == untranslated
            work = itemgetter("segment", "source", "mt", "post_edit")
            after = [row for row in exported(db, project) if row["mt"]]
            assert list(map(work, after)) == list(map(work, before))
