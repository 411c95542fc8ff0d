"""Several MTs of a source and times under conditions: importing, exporting and removing them."""

import random

import pytest
from sqlalchemy import select

from gpal import formats
from gpal.errors import InputError
from gpal.service import exporting, importing, projects
from gpal.service.editing import claims
from gpal.service.importing.job import ImportRequest, import_request
from gpal.service.jobs import Upload
from gpal.service.projects.conditions import set_shares
from gpal.store import segments
from gpal.store.schema import Label
from tests.projects import exported, make_record, post_edit, submit

TIMED = "id|source|mt|condition|translator|seconds|post_edit"
STUDY = (
    TIMED,
    "a|One two.||From scratch|Ana|400|Eins zwei.",
    "b|Three.||scratch|Ana|7|Drei.",
    "c|Four.|Vier.|Google|Ana|2|Vier!",
    "a|One two.|Eins zwo.|google|Bo|3|Eins zwei.",
    f"a|One two.|{'Eins ' * 20}|DeepL|Cy|400|Eins",
    "c|Four.|Fier.|deepl|||",
)
GOOGLE = "id|source|mt", "1|A.|g1", "2|B.|g2", "3|A.|g3"


def table(*rows, name="job.tsv"):
    return formats.read_file(name, "\n".join(rows).replace("|", "\t").encode())


def add(db, *rows, name="job.tsv", project="Job", **how):
    """Import a table, and check that the preview was right and that it adds nothing again."""
    file = table(*rows, name=name)
    seen = importing.preview(db, project, file, **how)
    result = importing.import_file(db, project, file, **how)
    assert dict(seen) | {"project": result.project} == dict(result)
    before = exported(db, result.project), importing.list_imports(db, result.project)
    again = importing.import_file(db, project, file, **how)
    assert (again.imported, again.labelled, again.mts) == (0, 0, {})
    assert (exported(db, result.project), importing.list_imports(db, result.project)) == before
    return result


def mts(db, project):
    with db.read() as tx:
        return [
            (s.key, s.mt and s.mt.engine, s.mt_text, {m.engine: m.text for m in s.mts[1:]} or None)
            for s in segments.in_order(tx, project.id)
        ]


def labels(db, project):
    with db.read() as tx:
        found = tx.scalars(select(Label).where(Label.project_id == project.id))
        return sorted(
            (x.segment.key, x.person.name, x.condition, x.mt_text, x.seconds) for x in found
        )


def test_a_study_is_a_segment_for_each_source_and_a_label_for_each_time(db):
    result = add(db, *STUDY)
    assert (result.imported, result.labelled, result.skipped) == (3, 3, 0)
    assert result.mts == {"Google": 2, "DeepL": 2}
    assert mts(db, result.project) == [
        ("a", "Google", "Eins zwo.", {"DeepL": "Eins " * 20}),
        ("b", None, "", None),
        ("c", "Google", "Vier.", {"DeepL": "Fier."}),
    ]
    columns = "id", "condition", "mt", "mt_tokens", "flag", "excluded", "edit_distance"
    assert [tuple(map(row.get, columns)) for row in exported(db, result.project)] == [
        ("a", "scratch", "", None, "too-long", True, 10),
        ("a", "Google", "Eins zwo.", 3, None, False, 2),
        ("a", "DeepL", "Eins " * 20, 20, None, False, 95),
        ("b", "scratch", "", None, None, False, 5),
        ("c", "Google", "Vier.", 2, None, False, 1),
    ]


@pytest.mark.parametrize("extension", formats.TABLE_EXTENSIONS)
def test_an_export_makes_the_round_trip(db, extension):
    add(db, "source|mt|MT (DeepL)|mt: tokens", "Five.|Fünf.|Fuenf.|5", name="wide.tsv")
    project = add(db, *STUDY, "d|Six.|Sechs.|scratch|Bo|5|Sechs!").project
    file = formats.read_file(f"out{extension}", exporting.export(db, project, extension).data)
    assert file.warnings == []
    own = importing.import_file(db, "Job", file)
    assert (own.imported, own.labelled, own.skipped, own.mts) == (0, 0, 0, {})
    copy = importing.import_file(db, "Copy", file).project
    assert (mts(db, copy), labels(db, copy)) == (mts(db, project), labels(db, project))
    rows = [[row | {"segment": 0} for row in exported(db, each)] for each in (project, copy)]
    assert rows[0] == rows[1]


@pytest.mark.parametrize("seed", range(4))
def test_every_time_keeps_its_condition_and_mt_whatever_the_order_of_rows(db, seed):
    """People repeat sources under other conditions, and engines agree on some."""
    draw, expected = random.Random(seed), []
    for key in "abcd":
        texts = {"x": f"{key}1", "y": f"{key}{draw.choice('12')}", "scratch": ""}
        cases = [(person, condition) for person in ("Ana", "Bo") for condition in texts]
        for person, condition in draw.sample(cases, draw.randint(1, 6)):
            expected.append((key, person, condition, texts[condition], len(expected) + 1.0))
    draw.shuffle(expected)
    rows = [f"{k}|Source {k}|{mt}|{c}|{who}|{time}|" for k, who, c, mt, time in expected]
    project = add(db, TIMED, *rows).project
    assert sorted((key[0], *rest) for key, *rest in labels(db, project)) == sorted(expected)
    file = formats.read_file("out.tsv", exporting.export(db, project, ".tsv").data)
    assert importing.import_file(db, "Job", file).labelled == 0
    copy = importing.import_file(db, "Copy", file).project
    assert (mts(db, copy), labels(db, copy)) == (mts(db, project), labels(db, project))


def test_rows_with_no_ids_pair_up_by_occurrence(db):
    result = add(db, "source|mt|engine", "A.|x1|x", "A.|x2|x", "A.|y1|y", "B.|y3|y", "A.|y2|y")
    assert mts(db, result.project) == [
        ("1", "x", "x1", {"y": "y1"}),
        ("2", "x", "x2", {"y": "y2"}),
        ("4", "y", "y3", None),
    ]


def test_chosen_columns(db):
    file = Upload("job.csv", b"English,Ours,Theirs\nA.,o,t\n")
    columns = {"source": "English", "mt:Our engine": "Ours", "mt:DeepL": "Theirs"}
    import_request(db, ImportRequest(project="Job", files=[file], columns=columns))
    project = projects.get_project(db, "Job")
    assert mts(db, project) == [("1", "Our engine", "o", {"DeepL": "t"})]


def test_a_new_version_adds_an_engine_and_keeps_the_work(db):
    project = add(db, *GOOGLE).project
    work = post_edit(db, project, post_edit="done")
    result = add(db, "id|source|mt_deepl|mt_google", "1|A.|d1|g1", "2|B.|d2|g2", "3|A.|d3|g3")
    assert (result.imported, result.changes[0].updated) == (0, 0)
    assert mts(db, project) == [(n, "google", f"g{n}", {"deepl": f"d{n}"}) for n in "123"]
    assert [row["segment"] for row in exported(db, project) if row["post_edit"]] == [work.segment]
    changed = add(db, "id|source|mt_google|mt_deepl", "1|A.|g1|d1", "2|B.|new|d2", "3|A.|g3|d3")
    assert (changed.imported, changed.changes[0].updated, changed.mts) == (0, 1, {"google": 1})
    assert mts(db, project)[1] == ("2", "google", "new", {"deepl": "d2"})


@pytest.mark.parametrize("name", ["deepl.tsv", "job.tsv"])
def test_a_file_for_each_engine(db, name):
    project = add(db, *GOOGLE, engine="Google").project
    rows = "id|source|mt", "3|A.|d3", "9|B.|d2", "1|A.|d1", "4|New.|d4"
    result = add(db, *rows, name=name, engine="Deep L")
    assert (result.imported, result.skipped, result.mts) == (0, 1, {"Deep L": 3})
    assert f"Rows of {name} that match no segment are left out: line 5." in result.warnings
    assert mts(db, project) == [(n, "Google", f"g{n}", {"Deep L": f"d{n}"}) for n in "123"]
    assert importing.import_file(db, "Job", table(*rows, name=name), engine="deepl").mts == {}


def test_one_mt_of_a_source_serves_its_repeats(db):
    project = add(db, *GOOGLE).project
    add(db, "source|mt|engine", "A.|a|deepl", "B.|b|deepl", name="deepl.tsv")
    assert [row[3] for row in mts(db, project)] == [{"deepl": text} for text in "aba"]


def test_the_files_of_two_engines_in_one_import(db):
    files = [table("id|source|mt|engine", f"1|A.|{e}1|{e}", name=f"{e}.tsv") for e in "xy"]
    for _ in range(2):
        project = importing.import_file(db, "Job", *files).project
        assert mts(db, project) == [("1", "x", "x1", {"y": "y1"})]
        assert [file.engines for file in importing.list_imports(db, project)] == [None, ["y"]]


def test_times_join_the_projects_segments_and_each_keeps_the_mt_that_was_edited(db):
    project = add(db, *GOOGLE).project
    add(db, TIMED, "1|A.|d1|deepl|Ana|4|x", "2|B.|d2|deepl|||", name="deepl.tsv")
    add(db, TIMED, "1|A.|new1|deepl|Bo|5|x", "2|B.|new2|deepl|Bo|6|x", name="later.tsv")
    add(db, TIMED, "1|A.||scratch|Cy|9|x", name="scratch.tsv")
    assert mts(db, project)[0] == ("1", None, "g1", {"deepl": "new1"})
    assert labels(db, project) == [
        ("1", "Ana", "deepl", "d1", 4),
        ("1", "Bo", "deepl", "new1", 5),
        ("1", "Cy", "scratch", "", 9),
        ("2", "Bo", "deepl", "new2", 6),
    ]


def test_a_source_with_only_scratch_times_takes_its_first_mt_as_the_main(db):
    project = add(db, TIMED, "1|A.||scratch|Ana|9|x").project
    add(db, "source|mt", "A.|Ein A.", name="deepl.tsv", engine="deepl")
    assert mts(db, project) == [("1", "deepl", "Ein A.", None)]
    assert exported(db, project)[0]["main_tokens"] == 3


@pytest.mark.parametrize(
    ("engine", "message"),
    [("deepl", "No source in"), ("From scratch", "not an engine"), (" ", "needs a name")],
)
def test_a_refused_engine_stores_nothing(db, engine, message):
    project = add(db, *GOOGLE).project
    before = exported(db, project)
    with pytest.raises(InputError, match=message):
        importing.import_file(db, "Job", table("source|mt", "Z.|z", name="z.tsv"), engine=engine)
    assert exported(db, project) == before


def test_removing_an_engines_file_spares_the_work_on_its_mt(db):
    project = add(db, *GOOGLE).project
    projects.set_strategy(db, project, "document-order")
    for engine in ("deepl", "bing"):
        add(db, *GOOGLE[:2], "2|B.|other", name=f"{engine}.tsv", engine=engine)
    post_edit(db, project)  # from the first MT
    add(db, TIMED, "3|A.|g1|deepl|Bo|4|x", name="times.tsv")
    set_shares(db, project, {"deepl": 1})
    held = claims.claim_next(db, project, "Cy")
    removal = importing.remove(db, project, "deepl.tsv")
    assert (removal.files, removal.mts) == (["deepl.tsv", "times.tsv"], 3)
    submit(db, held, seconds=5)
    assert [sorted(row[3]) for row in mts(db, project)] == [["bing"]] * 3
    assert labels(db, project)[1:] == [
        ("2", "Cy", "deepl", "other", 5),
        ("3", "Bo", "deepl", "g1", 4),
    ]
    assert importing.remove(db, project, "job.tsv", confirmed=True).files == ["job.tsv", "bing.tsv"]
    assert importing.list_imports(db, project) == []


def xliff(*targets):
    units = (
        formats.Deliverable(make_record(str(n), f"Source {n}.", target))
        for n, target in enumerate(targets)
    )
    return formats.write_bilingual(".xlf", units, "en", "de").data


def test_delivery_goes_into_the_first_cat_file(db):
    original = xliff("g0", "g1")
    project = importing.import_file(db, "Job", formats.read_file("job.xlf", original)).project
    projects.set_strategy(db, project, "document-order")
    post_edit(db, project, post_edit="done")
    before = exporting.export(db, project, ".xlf").data
    other = formats.read_file("job.xlf", xliff("d0", "d1"))
    assert importing.import_file(db, "Job", other, engine="deepl").mts == {"deepl": 2}
    assert exporting.export(db, project, ".xlf").data == before
    assert [file.name for file in importing.list_imports(db, project)] == ["job.xlf", "job (2).xlf"]


def test_an_mt_with_a_tag_of_its_own_is_left_out(db):
    def tagged(target):
        data = xliff("TARGET").replace(b"TARGET", target)
        return formats.read_file("job.xlf", data)

    importing.import_file(db, "Job", tagged(b"g"))
    result = importing.import_file(db, "Job", tagged(b'd<x id="7"/>'), engine="deepl")
    assert result.mts == {}
    assert "with a tag that their segment lacks" in result.warnings[-1]
