"""Which times are of MT, for every reader of them, and what a segment with no MT costs."""

import io
from datetime import date

import openpyxl
import pytest

from gpal import formats
from gpal.errors import InputError
from gpal.learning.models.choice import ModelChoice
from gpal.service import exporting, importing, projects
from gpal.service.comparisons.observations import Observations
from gpal.service.editing.claims import claim_next
from gpal.service.estimating import datasets
from gpal.service.estimating.priors import fitting
from gpal.service.estimating.quotes import computing
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.files.request import FileRequest
from gpal.service.files.times import Times
from gpal.service.jobs import Upload
from gpal.service.people import merging
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.workbooks import client_workbook
from gpal.service.projects.bands import NAMES
from gpal.service.projects.conditions import set_shares
from gpal.service.projects.status import project_status
from gpal.service.references import memories
from gpal.service.trainer.stand_in import catch_up
from gpal.text.tokens import count_tokens
from tests.projects import make_project, make_record, post_edit, submit
from tests.service.estimating.test_bands import LANGUAGES, job, prepare, shares, table, timed
from tests.service.pricing.tracking.examples import add_file, latest, send


def rest(db, project):
    request, model = QuoteRequest(), projects.model_of(project)
    return computing.prepare(request, model, (db, project)).quick_quote()


def exported(db, project):
    return formats.read_file("export.csv", exporting.export(db, project, ".csv").data)


def without_mt(records):
    return [record._replace(mts=()) for record in records]


def csv(name, *lines):
    return Upload(name, "\n".join(lines).encode())


def test_matches_and_repeats_teach_no_model_by_any_way_in(db):
    of_mt = timed(job(24, seed=2))
    others = timed(job(24, seed=3), 0.1, match=100) + timed(job(24, 2, seed=2)[24:], 0.1)
    project = make_project(db, of_mt + others + job(20), **LANGUAGES)
    catch_up(db, project)
    status, quote = project_status(db, project), rest(db, project)
    assert status.trained_on + (status.curves.evaluated if status.curves else 0) == 24
    assert quote.labels == prepare(table(job(5)), times=of_mt + others).quick_quote().labels == 24
    assert status.remaining.seconds == pytest.approx(quote.seconds, rel=0.05)
    assert fitting.learn(db, ModelChoice(), [project])[0].labels == 24
    for dataset in (datasets.from_project(db, project), datasets.from_file(exported(db, project))):
        assert (dataset.ids, dataset.left_out) == ([record.id for record in of_mt], [])


def test_a_merge_finds_the_repeats_of_the_one_person(db):
    rows = [make_record(name, "Open it", "Auf", seconds=5, translator=name) for name in "AB"]
    project = make_project(db, rows)
    assert len(datasets.from_project(db, project).pool) == 2
    merging.merge(db, project, "B", "A")
    assert [NAMES[time.band] for time in Times.of_project(db, project).every] == ["MT", "repeats"]


def test_picks_go_to_what_can_train_the_model_while_any_is_free(db):
    fresh, matched = job(16), [record._replace(match=100) for record in job(20, seed=2)]
    rows = [*fresh, *matched, *without_mt(job(10, seed=3)), *job(16, copies=2)[16:]]
    project = make_project(db, rows, **LANGUAGES)
    for _ in range(18):
        catch_up(db, project)
        post_edit(db, project, post_edit="Text")
    times = sorted(Times.of_project(db, project).every, key=lambda time: time.order)
    picked = [NAMES[time.band] for time in times if not time.segment.evaluation]
    assert len(picked) > 10 and set(picked[:11]) == {"MT"}


@pytest.mark.slow
def test_the_dashboard_counts_a_large_memory_as_the_quote_does(db):
    left = job(60)
    project = make_project(db, timed(job(30, seed=2)) + left, **LANGUAGES)
    catch_up(db, project)
    before = project_status(db, project).remaining.seconds
    pairs = [(r.source, r.mt) for r in left[10:]] + [(f"w{n} x{n}", "y") for n in range(10_001)]
    data = formats.write_table(".tsv", ["source", "target"], pairs)
    memories.import_memories(db, project, FileRequest(files=[Upload("memory.tsv", data)]))
    catch_up(db, project)
    now = project_status(db, project).remaining.seconds
    assert now == pytest.approx(rest(db, project).seconds, rel=0.05) and now < 0.6 * before
    sources = [claim_next(db, project, "Ben").source for _ in range(3)]
    assert len({record.source for record in left[:10]} & set(sources)) >= 2


def test_a_sent_quote_is_tracked_at_its_own_files_costs(db):
    fresh, matched = job(30), [record._replace(match=100) for record in job(60, seed=3)]
    project = make_project(db, timed(job(20, seed=2)) + fresh, file="a.tsv", **LANGUAGES)
    send(db, project, {"a.tsv": job(20, seed=2) + fresh}, 1000)
    add_file(db, project, "b.tsv", matched)
    catch_up(db, project)
    of_mt = next(band for band in rest(db, project).bands if band.name == "MT")
    assert latest(db, project).remaining.seconds == pytest.approx(of_mt.seconds, rel=0.08)


@pytest.mark.parametrize("header", ["mt", "mt_google"])
def test_a_pilot_enters_no_comparison_whatever_its_header(db, header):
    lines = [f"{record.source},{record.mt}" for record in job(12)]
    file = formats.read_file(*csv("job.csv", f"source,{header}", *lines))
    project = importing.import_file(db, "P", file).project
    for _ in range(4):
        post_edit(db, project, seconds=100)
    set_shares(db, project, {header.removeprefix("mt_"): 1, "scratch": 1})
    for _ in range(8):
        submit(db, claim_next(db, project, "Ana"), post_edit="Text")
    again = importing.import_file(db, "Again", exported(db, project)).project
    of_projects = (Times.of_project(db, each) for each in (project, again))
    for times in (*of_projects, Times.of_files([exported(db, project)])):
        observed = Observations.of(times)
        assert observed.left_out == {"with no condition": 4}
        assert observed.times.seconds.tolist() == [10] * 8
        assert set(observed.times.condition.names) == {header.removeprefix("mt_"), "scratch"}


def test_a_segment_with_no_mt_is_priced_in_a_band_of_its_own():
    times, rows = timed(job(seed=2)), job(30)
    whole = prepare(table(rows), times=times).quick_quote()
    half, segments = prepare(table(rows[:15] + without_mt(rows[15:])), times=times).full_quote()
    assert shares(half) == {"MT": (1, False), "no MT": (1.3, False)}
    assert (half.segments, half.words) == (30, whole.words)
    assert half.bands[0].seconds + half.bands[1].seconds / 1.3 == pytest.approx(whole.seconds, 0.1)
    assert segments.frame["band"].tolist() == ["MT"] * 15 + ["no MT"] * 15
    book = client_workbook(half, PricingTerms(hourly_rate=30), date.today())
    cells = {row[0]: row[1] for row in openpyxl.load_workbook(io.BytesIO(book)).active.values}
    assert cells["Translation from scratch"] == half.bands[1].words
    assert cells["Service"] == "Post-editing and translation"


def test_a_raw_job_is_quoted_as_post_editing_or_from_scratch_and_says_which():
    def wordy(records):
        return [make_record(r.id, r.source, f"{r.mt} {r.mt}") for r in records]

    times, rows = timed(wordy(job(seed=2))), wordy(job(30))
    with_mt = prepare(table(rows), times=times).quick_quote()
    edited, scratch, named = (
        prepare(table(without_mt(rows)), times=times, **way).quick_quote()
        for way in ({"as_post_editing": True}, {}, {"condition": "from scratch"})
    )
    assert edited.seconds == pytest.approx(with_mt.seconds, rel=0.15)
    assert edited.high / edited.low > with_mt.high / with_mt.low
    assert scratch.seconds == named.seconds == pytest.approx(1.3 * edited.seconds, rel=0.01)
    assert shares(edited) == {"no MT": (1, False)}
    for quote, service, way, band in (
        (edited, "Post-editing", "post-editing of an MT", "New text, to be post-edited"),
        (scratch, "Translation", "translation from scratch", "Translation from scratch"),
    ):
        assert f"(30 segments) is quoted as {way}" in " ".join(quote.notes)
        book = client_workbook(quote, PricingTerms(), date.today())
        cells = {row[0]: row[1] for row in openpyxl.load_workbook(io.BytesIO(book)).active.values}
        assert (cells["Service"], cells[band]) == (service, quote.words)
    with pytest.raises(InputError, match="Choose one"):
        QuoteRequest.of(FileRequest(), [], as_post_editing=True, condition="scratch")


@pytest.mark.parametrize("of_mt", [0, 40])
def test_times_from_scratch_correct_the_cost_of_a_job_with_no_mt(db, of_mt):
    left = without_mt(job(60))
    truth = 6 * sum(count_tokens(record.source) for record in left)
    blank = prepare(table(left)).quick_quote()
    assert (blank.service, shares(blank)) == ("Translation", {"no MT": (1.3, False)})
    times = timed(job(of_mt, seed=2)) + timed(without_mt(job(60, seed=3)), 3)
    project = make_project(db, times + left, **LANGUAGES)
    catch_up(db, project)
    quotes = prepare(table(left), times=times).quick_quote(), rest(db, project)
    for found in (*quotes, project_status(db, project).remaining):
        assert found.seconds == pytest.approx(truth, rel=0.12)
        assert found.low < truth < found.high < 2 * found.low


def test_predictions_leave_rows_with_no_mt_empty_and_say_so():
    quoter = prepare(table(job(1) + without_mt(job(2, seed=2))), banded=False)
    assert [row.mean is None for row in quoter.predict().predictions()] == [False, True, True]
    assert "no MT have no times here, though a quote prices them: 2." in quoter.job.notes[0]
    with pytest.raises(InputError, match="has no MT to predict"):
        prepare(table(without_mt(job(2))), banded=False)


def test_the_clients_page_says_what_it_does_not_price():
    quote = prepare(csv("a.csv", "source,mt", "Open it,Auf", ",Zu")).quick_quote()
    book = client_workbook(quote, PricingTerms(), date.today())
    texts = [row[0] for row in openpyxl.load_workbook(io.BytesIO(book)).active.values]
    assert "Not included: 1 locked, approved or empty segment." in texts


@pytest.mark.parametrize("names", [("a.csv", "b.csv"), ("a.csv", "a.csv")])
def test_two_engines_files_are_one_job(names):
    first, second = (
        csv(name, "id,source,mt,condition", f"1,Open it,Auf {n},e{n}", f"2,Shut it,Zu {n},e{n}")
        for n, name in enumerate(names)
    )
    both, rows = prepare(first, second).full_quote()
    assert (both.segments, len(rows.frame)) == (2, 4)
    assert both.seconds == pytest.approx(prepare(first).quick_quote().seconds)


def test_two_files_of_one_name_are_both_quoted():
    quote, _ = prepare(table(job(3)), table(job(5, seed=2))).full_quote()
    found = [(each.name, each.segments) for each in quote.documents]
    assert found == [("job.csv: Copy 0", 3), ("job.csv (2): Copy 0", 5)]


def test_markup_that_is_written_out_costs_nothing():
    def marked(text):
        return f'<p class="lead" style="margin: 0">{text.replace(" ", "&nbsp;", 1)}</p>'

    def quote(change):
        rows = [make_record(r.id, change(r.source), change(r.mt)) for r in job(12)]
        times = FileRequest(files=[table(timed(job(20, seed=2)))])
        request = QuoteRequest(files=[table(rows)])
        return computing.prepare(request, ModelChoice(**LANGUAGES), times).full_quote()

    (plain, _), (tagged, rows) = quote(str), quote(marked)
    assert (tagged.tokens, tagged.quantiles) == (plain.tokens, plain.quantiles)
    assert rows.frame["source"][0].startswith("<p class")
