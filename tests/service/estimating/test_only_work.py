"""What is no work is not priced, and what is no finished MT edit teaches nothing, in any file."""

import pytest

from gpal.errors import InputError
from gpal.formats import TABLE_EXTENSIONS, ParsedFile, read_file
from gpal.service import exporting, importing
from gpal.service.editing import choosing
from gpal.service.estimating.quotes.job_to_quote import JobToQuote
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.files.request import FileRequest
from gpal.service.files.times import Times
from gpal.service.jobs import Upload
from gpal.service.projects.bands import EXACT, MT, REPEATS
from gpal.service.references.memories.reading import read_memory
from gpal.store.schema import Label
from tests.projects import make_project, make_record, submit


def phrase(*steps):
    """A timed segment for each step that has confirmed it. The second step is the review."""
    units = "".join(
        f'<trans-unit id="u{n}" m:confirmed="{step}" m:trans-origin="mt"><source>Oil hinge {n}.'
        f'</source><target>Scharnier {n} ölen.</target><alt-trans origin="machine-trans"><target>'
        f"Öl {n}.</target></alt-trans><m:editing-stats><m:editing-time>5000</m:editing-time>"
        "</m:editing-stats></trans-unit>"
        for n, step in enumerate(steps)
    )
    text = (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" m:level="1" '
        'xmlns:m="http://www.memsource.com/mxlf/2.0"><file original="a" source-language="en" '
        f'target-language="de"><body>{units}</body></file></xliff>'
    )
    return Upload("a.mxliff", text.encode())


def quoted(file, **options):
    return JobToQuote.of_request(QuoteRequest(files=[file], **options))


def export(db, project, extension=".csv"):
    return Upload(f"out{extension}", exporting.export(db, project, extension).data)


def test_an_approved_segment_gives_its_time_but_is_not_priced():
    file = phrase(2, 1, 2)
    assert [len(row.labels) for row in read_file(*file).records] == [1, 1, 1]
    job = quoted(file)
    assert (job.ids, job.skipped) == (["u1"], 2)
    assert quoted(file, include_approved=True).ids == ["u0", "u1", "u2"]
    with pytest.raises(InputError, match="only approved segments"):
        quoted(phrase(2))


def test_an_export_is_quoted_without_past_work_and_rows_that_left(db):
    rows = [make_record(key, f"Part {key}.", f"Teil {key}.") for key in "abc"]
    done = make_record("d", "Part d.", "Teil d.", seconds=4.0)
    project = make_project(db, [*rows, done], name="Job")
    importing.import_file(db, "Job", ParsedFile("job.tsv", rows))
    past = [make_record("p", "Old part.", "Altes Teil.", seconds=6.0)]
    importing.import_file(db, "Job", ParsedFile("past.tsv", past), history=True)
    job = quoted(export(db, project))
    assert (job.ids, job.skipped) == (["a", "b", "c"], 0)
    assert job.rows == [0, 1, 2, "out.csv", "out.csv"]


def test_an_export_keeps_the_bands_that_only_its_project_knew(db):
    rows = [make_record(key, f"Part {key}.", f"Teil {key}.", seconds=4.0) for key in "abc"]
    project, bands = make_project(db, rows), [EXACT, MT, REPEATS]
    with db.write() as tx:
        labels = tx.query(Label).filter_by(project_id=project.id).order_by(Label.id)
        for label, band in zip(labels, bands, strict=True):
            label.band = band
    file = read_file(*export(db, project))
    copy = importing.import_file(db, "Copy", file).project
    for times in Times.of_files([file]), Times.of_project(db, copy):
        assert [time.band for time in times.every] == bands


def test_an_export_as_a_memory_lacks_what_was_sent_back(db):
    timed = {"seconds": 4.0, "translator": "Ana"}
    rows = [make_record(k, f"Part {k}.", "Teil.", post_edit=f"Teil {k}.", **timed) for k in "ab"]
    project = make_project(db, rows)
    work = choosing.claim(db, project, "Rita", "reviewer")
    submit(db, work, post_edit=work.post_edit, send_back=True, comment="Wrong part.")
    for extension in TABLE_EXTENSIONS:
        file = export(db, project, extension)
        memory = read_memory(project, FileRequest(files=[file]), file)
        assert [row.mt for row in memory.records] == ["Teil b."]
