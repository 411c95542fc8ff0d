"""A reviewed job, delivered in every format and imported again from its tables."""

import pytest
from lxml import etree

from gpal import formats
from gpal.errors import UnconfirmedError
from gpal.formats import LabelRecord, MtRecord, ParsedFile, Record
from gpal.formats.records import ReviewRecord
from gpal.service import exporting, importing, projects
from gpal.service.checks import reports
from gpal.service.checks.segment import set_dismissed
from gpal.service.editing import choosing, claims
from gpal.service.estimating import datasets
from gpal.service.exporting import delivery
from gpal.service.projects.status import project_status
from gpal.service.references import questions
from tests.projects import exported, make_project, make_record, post_edit, submit, tagged_xliff

SOURCES = "Open it", "Shut it", "Lift it", "Turn it", "Drop it", "Open it", "Wipe it", "Keep it"
#: Of each segment: the delivered text, the translator's, and the state of its review.
EXPECTED = [
    ("Öffnen", "Öffnen", "approved"),
    ("Schließen", "Zumachen", "approved"),
    ("Heben", "Heben", "returned"),
    ("Drehen", "Wenden", "changed"),
    ("", "", None),
    ("Öffnen", "Öffnen", None),
    ("", "Wischen", "approved"),
    (None, None, None),
]
LANGUAGES = {"source_lang": "en", "target_lang": "de"}


def work(db, project, segment, text, name="Ana", seconds=10.0, **fields):
    role = "reviewer" if name == "Rita" else "translator"
    claim = choosing.claim(db, project, name, role, segment=segment)
    submit(db, claim, seconds, post_edit=text, **fields)


def unedited(db, name=None):
    records = [
        make_record(str(n), source, f"MT von {source}", note="A button", max_length=40)
        for n, source in enumerate(SOURCES)
    ]
    return make_project(db, records, name, **LANGUAGES)


@pytest.fixture
def job(db):
    project = unedited(db, "Job")
    ids = [row["segment"] for row in exported(db, project)]
    texts = "Öffnen", "Zumachen", "Heben", "Drehen", "", "Öffnen", "Wischen"
    for segment, text in zip(ids, texts, strict=False):
        work(db, project, segment, text)
    for number, text in ((0, "Öffnen"), (1, "Schließen"), (3, "Drehen"), (6, "")):
        work(db, project, ids[number], text, "Rita", 3.0)
    work(db, project, ids[2], "Heben", "Rita", 4.0, send_back=True, comment="Too vague")
    work(db, project, ids[3], "Wenden")
    return project


def texts(rows):
    return [(row["post_edit"], row["translator_post_edit"], row["review"]) for row in rows]


def kept(rows):
    names = "reviewer", "review_seconds", "review_comment", "started_from", "picked_by", "excluded"
    return texts(rows), [[row[name] for name in (*names, "seconds", "translator")] for row in rows]


def read_export(db, project, extension=".csv"):
    return formats.read_file("out" + extension, exporting.export(db, project, extension).data)


def test_a_table_has_the_delivered_text_and_the_translators_figures(db, job):
    rows = exported(db, job)
    assert texts(rows) == EXPECTED
    corrected, repeat = rows[1], rows[5]
    assert (corrected["seconds"], corrected["review_seconds"]) == (10, 3)
    assert (corrected["reviewer"], rows[2]["review_comment"]) == ("Rita", "Too vague")
    assert rows[6]["edit_distance"] < len(rows[6]["mt"]) == rows[4]["edit_distance"]
    assert (repeat["started_from"], repeat["excluded"]) == ("repeat", False)


def test_a_repeats_time_is_left_out_of_the_export_as_of_the_project(db, job):
    of_file, of_project = datasets.from_file(read_export(db, job)), datasets.from_project(db, job)
    assert of_file.ids == of_project.ids == ["0", "1", "2", "3", "4", "6"]
    assert not of_file.left_out and not of_project.left_out


@pytest.mark.parametrize("extension", formats.TABLE_EXTENSIONS)
def test_a_table_adds_nothing_to_its_project_and_is_whole_in_a_new_one(db, job, extension):
    file, rows = read_export(db, job, extension), exported(db, job)
    again = importing.import_file(db, "Job", file)
    assert (again.imported, again.labelled, exported(db, job)) == (0, 0, rows)
    assert again.warnings == ["The project already had 8 of the segments in job.tsv."]
    assert kept(exported(db, importing.import_file(db, "New", file).project)) == kept(rows)
    assert rows[0]["picked_by"] == "chosen"


def test_reviews_reach_a_project_that_has_the_segments_but_overwrite_no_work(db, job):
    other = unedited(db, "Other")
    work(db, other, exported(db, other)[1]["segment"], "Zu", "Ben")
    importing.import_file(db, "Other", read_export(db, job))
    rows = [row for row in exported(db, other) if row["delivered"] is not False]
    assert texts(rows) == [EXPECTED[0], ("Zu", "Zu", None), *EXPECTED[2:]]
    back = choosing.claim(db, other, "Ana", segment=rows[2]["segment"])
    assert (back.review.by, back.review.comment) == ("Rita", "Too vague")


def test_new_cat_files_carry_the_text_the_state_and_what_the_client_said(db, job):
    units = etree.fromstring(exporting.export(db, job, ".xlf").data).findall(".//{*}trans-unit")
    delivered = [text for text, _, _ in EXPECTED[:-1]]
    assert [unit.findtext("{*}target") for unit in units] == [*delivered, "MT von Keep it"]
    approved = [state == "approved" for _, _, state in EXPECTED]
    assert [unit.find("{*}target").get("state") == "signed-off" for unit in units] == approved
    assert {(unit.get("maxwidth"), unit.findtext("{*}note")) for unit in units} == {
        ("40", "A button")
    }
    memory = etree.fromstring(exporting.export(db, job, ".tmx").data)
    assert [unit[-1].findtext("seg") for unit in memory.iter("tu")] == [
        text for text in delivered if text != "Heben"
    ]
    assert units[2].find("{*}target").get("state") == "needs-review-translation"


def test_an_original_carries_the_reviewed_state_and_an_empty_text(db):
    project = importing.import_file(db, "Job", formats.read_file("a.xlf", tagged_xliff(3))).project
    first, second, third = (row["segment"] for row in exported(db, project))
    for segment, text in ((first, "⟦1⟧A⟦/1⟧⟦2/⟧"), (second, "⟦1⟧B⟦/1⟧⟦2/⟧"), (third, "")):
        work(db, project, segment, text)
    work(db, project, first, "⟦1⟧C⟦/1⟧⟦2/⟧", "Rita")
    targets = etree.fromstring(exporting.export(db, project, ".xlf").data).findall(".//{*}target")
    assert [("".join(each.itertext()), each.get("state")) for each in targets] == [
        ("<b>C</b>", "signed-off"),
        ("<b>B</b>", "translated"),
        ("", "translated"),
    ]


@pytest.mark.parametrize("extension", [".csv", ".xlf", ".tmx"])
def test_an_export_counts_what_is_open_and_gives_each_warning_once(db, job, extension):
    result = exporting.export(db, job, extension)
    assert (result.segments, result.unfinished, result.unreviewed, result.returned) == (8, 1, 3, 1)
    shown = project_status(db, job).delivery
    assert (shown.awaiting_review, shown.sent_back) == (3, 1)
    assert [("“4”" in each, "empty" in each) for each in result.warnings] == [
        (True, True),
        (False, True),
    ]


def test_a_dismissed_warning_is_neither_on_the_page_nor_in_a_table_or_a_new_file(db):
    project = make_project(db, [("Take 250 ml", "Nimm 250 ml")], **LANGUAGES)
    (row,) = exported(db, project)
    work(db, project, row["segment"], "Nimm 205 ml")
    (warning,) = delivery.all_warnings(db, project)
    assert "250" in warning
    assert [exporting.export(db, project, e).warnings for e in (".csv", ".xlf")] == [[warning]] * 2
    (found,) = reports.check_project(db, project).warnings
    set_dismissed(db, project, row["segment"], found.key, True, "Ana")
    assert not delivery.all_warnings(db, project)
    assert not any(exporting.export(db, project, e).warnings for e in (".csv", ".xlf"))


def test_history_awaits_no_review(db):
    file = ParsedFile(
        "old.tsv", [make_record("1", "A dog", "Hund", seconds=4, post_edit="Ein Hund")]
    )
    project = importing.import_file(db, "Job", file, history=True).project
    assert exporting.export(db, project, ".csv").unreviewed == 0


def test_work_that_left_its_file_is_marked_and_stays_out_of_a_new_xliff(db):
    pairs = [("One cat", "Eine Katze"), ("A dog", "Ein Hund"), ("A cow", "Eine Kuh")]
    project = make_project(db, pairs, "Job", **LANGUAGES)
    projects.set_strategy(db, project, "document-order")
    post_edit(db, project)
    records = [make_record(str(n), *pairs[n - 1]) for n in (2, 3)]
    importing.import_file(db, "Job", ParsedFile("job.tsv", records))
    for each in (
        project,
        importing.import_file(db, "New", read_export(db, project), **LANGUAGES).project,
    ):
        marks = [(row["id"], row["left_file"]) for row in exported(db, each)]
        assert marks == [("2", False), ("3", False), ("1", True)]
        result = delivery.deliver(db, each, ".xlf")
        assert b"Katze" not in result.data and (result.segments, result.unreviewed) == (2, 0)
        assert not any(row["delivered"] for row in exported(db, each))
    assert importing.import_file(db, "Job", read_export(db, project)).imported == 0


def test_past_work_is_in_no_delivery_but_its_review_and_choice_survive_a_table(db):
    labels = tuple(
        LabelRecord(4, MtRecord("Hund"), text, name, delivered=bool(review), review=review)
        for text, name, review in (
            ("Köter", "Ana", None),
            ("Rüde", "Ben", ReviewRecord("approved", "Ein Rüde", "Rita", 2, "")),
        )
    )
    past = ParsedFile("old.tsv", [Record("1", "A dog", (MtRecord("Hund"),), labels)])
    project = make_project(db, [("A cat", "Katze")], "Job", **LANGUAGES)
    importing.import_file(db, "Job", past, history=True)
    post_edit(db, project)
    for each in (
        project,
        importing.import_file(db, "New", read_export(db, project), **LANGUAGES).project,
    ):
        assert [(r["post_edit"], r["delivered"], r["review"]) for r in exported(db, each)] == [
            ("Katze", True, None),
            ("Köter", False, None),
            ("Ein Rüde", False, "approved"),
        ]
        for extension in (".xlf", ".tmx", ".csv"):
            result = exporting.export(db, each, extension)
            assert (result.segments, b"A dog" in result.data) == (1, extension == ".csv")


def test_one_id_in_two_files_is_no_clash_in_the_export(db):
    make_project(db, [("One cat", "Eine Katze")], "Job", "a.tsv")
    assert not read_export(db, make_project(db, [("A dog", "Ein Hund")], "Job", "b.tsv")).warnings


@pytest.mark.parametrize("kind", ["reviews", "questions"])
def test_removing_a_file_counts_reviews_and_questions_as_work(db, kind):
    project = make_project(db, [make_record("1", "A dog", "Hund", seconds=4, post_edit="Ein Hund")])
    assert importing.preview_removal(db, project, "job.tsv").warning is None
    claim = choosing.claim(
        db, project, "Rita", "reviewer", segment=exported(db, project)[0]["segment"]
    )
    if kind == "reviews":
        submit(db, claim)
    else:
        questions.ask(db, claim.claim, "q", "Which breed?")
        claims.release(db, claim.claim)
    with pytest.raises(UnconfirmedError, match=rf"deletes their {kind} \(1\)\."):
        importing.remove(db, project, "job.tsv")
