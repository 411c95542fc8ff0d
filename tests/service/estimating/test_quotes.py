import io
import json
from datetime import date

import numpy as np
import openpyxl
import pytest
from sqlalchemy import text

from gpal.errors import InputError, NotFoundError
from gpal.learning.models.choice import ModelChoice
from gpal.service import jobs, projects
from gpal.service.editing import verdicts
from gpal.service.estimating import quotes
from gpal.service.estimating.quotes import computing
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.estimating.quotes.results import Triage
from gpal.service.estimating.quotes.segment_times import SegmentTimes
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.service.pricing.saved import start_quote
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.workbooks import quote_workbook, triage_workbook
from gpal.service.trainer.stand_in import catch_up
from gpal.text.tokens import count_tokens
from tests.projects import make_project, make_record, sentence_pairs, with_time

LANGUAGES = {"source_lang": "en", "target_lang": "en"}


def records(timed=60, size=120):
    """Ana takes about 2 s a token, and Ben 4."""
    noise = np.random.default_rng(0).lognormal(0, 0.3, size)
    for n, (source, mt) in enumerate(sentence_pairs(size)):
        record = make_record(str(n), source, mt, document=f"=Part {n // 40}")
        seconds = count_tokens(mt) * noise[n] * (2, 4)[n % 2]
        yield (
            with_time(record, seconds, translator=("Ana", "Ben")[n % 2]) if n < timed else record
        )


def prepare_rest(db, project, team=(), model=None):
    choice = model or projects.model_of(project)
    return computing.prepare(QuoteRequest(team=team), choice, (db, project))


def quote_rest(db, project, team=()):
    return prepare_rest(db, project, team).full_quote()[0]


def test_a_job_quotes_files_and_answers_from_what_it_saved(db):
    project = make_project(db, list(records()), **LANGUAGES)
    lines = [f"{source}\t{mt}" for source, mt in sentence_pairs(50, seed=1)]
    first = "\n".join(["source\tmt", "=1+1 der\t=1+1 red", "taob\t", "\tboat", *lines[:30]])
    second = "\n".join(["source\tmt", *lines[30:]])
    files = [Upload("a.tsv", first.encode()), Upload("b.tsv", second.encode())]
    job_id = start_quote(db, project, FileRequest(files=files), ["Ana", "Ben", "Cy"])

    result, times = quotes.QUOTE.wait(db, job_id), quotes.saved_times(db, job_id)
    rows = times.predictions()
    assert (result.segments, result.skipped, result.labels) == (52, 1, 60)
    assert [row.mean is None for row in rows] == [False, False, True] + [False] * 50
    assert [(each.name, each.segments) for each in result.documents] == [
        ("a.tsv", 32),
        ("b.tsv", 20),
    ]
    for parts in (result.documents, result.translators):
        assert sum(part.seconds for part in parts) == pytest.approx(result.seconds)
    assert sum(row.mean or 0 for row in rows) == pytest.approx(result.seconds, rel=1e-4)
    ana, ben, cy = (person.alone for person in result.translators)
    assert ben.seconds / ana.seconds == pytest.approx(2, rel=0.2)
    assert cy.high / cy.low > 1.5 * ana.high / ana.low

    # At the rate that equals a segment's q10, it is slower nine times in ten.
    row, source = rows[3], lines[0].split("\t")[0]
    triage = times.triage(3600 * len(source.split()) / row.q10)
    (found,) = (each for each in triage.rows if each.source == source)
    assert found.probability == pytest.approx(0.9, abs=0.002)
    assert times.triage(10) == Triage(count=0, seconds_saved=0, rows=[])

    every = times.triage(100_000)
    listed = openpyxl.load_workbook(io.BytesIO(triage_workbook(every, synthetic=False)))
    editing, afresh, saved = np.array([row[5:8] for row in listed["Triage"].values][1:]).T
    assert len(saved) == result.segments - 1  # one has no MT
    assert editing - afresh == pytest.approx(saved)
    assert saved.sum() == pytest.approx(every.seconds_saved)
    assert times.triage(100_000, limit=3).seconds_saved == every.seconds_saved

    written = quote_workbook(result, PricingTerms(hourly_rate=36), date.today(), times)
    book = openpyxl.load_workbook(io.BytesIO(written))
    assert dict(book["Summary"].values)["Expected cost"] == round(result.seconds / 100, 2)
    assert book.sheetnames == ["Quote", "Summary", "Bands", "Documents", "Translators", "Sentences"]
    assert (book["Sentences"]["D2"].value, book["Sentences"]["D2"].data_type) == ("=1+1 der", "s")

    jobs.delete_job(db, job_id)
    with pytest.raises(NotFoundError):
        quotes.saved_times(db, job_id)


def test_the_rest_of_a_project_starts_from_its_model_and_ignores_bad_times(db):
    rows = list(records())
    rows[0], rows[1] = with_time(rows[0], 3600.0), with_time(rows[1], 250.0)
    project = make_project(db, rows, **LANGUAGES)
    (label,) = verdicts.list_labels(db, project, containing=rows[1].source)
    verdicts.exclude(db, project, label.id)
    cold = prepare_rest(db, project)
    catch_up(db, project)
    warm = prepare_rest(db, project)
    result, again = cold.quick_quote(), warm.quick_quote()

    assert (result.labels, result.segments) == (58, 60)
    assert result.low < 3.1 * result.tokens < result.high
    # The stored featuriser is of the whole pool.
    assert warm.model.featuriser.scaling != cold.model.featuriser.scaling
    assert again.seconds == pytest.approx(result.seconds, rel=0.05)


def test_a_newcomer_is_uncertain_even_after_one_persons_labels(db):
    rows = [with_time(row, translator="Ana") if row.labels else row for row in records()]
    project = make_project(db, rows, **LANGUAGES)
    ana, new = (quote_rest(db, project, [name]) for name in ("Ana", "Cy"))
    assert np.log(new.high / new.low) > 2 * np.log(ana.high / ana.low)


def test_a_sample_of_a_large_job_gives_its_total(db, monkeypatch):
    monkeypatch.setattr("gpal.service.estimating.quotes.quoter.SAMPLE_SEGMENTS", 150)
    monkeypatch.setattr("gpal.service.estimating.quotes.breakdown.MAX_DOCUMENTS", 4)
    project = make_project(db, list(records(size=400)), **LANGUAGES)
    quoter = prepare_rest(db, project, model=ModelChoice("thesis", features="text"))
    (full, _), quick = quoter.full_quote(), quoter.quick_quote()
    for key in ("seconds", "low", "high"):
        assert getattr(quick, key) == pytest.approx(getattr(full, key), rel=0.03)
    assert full.documents[-1].name == "6 shorter documents"
    assert sum(each.segments for each in full.documents) == 340


@pytest.mark.parametrize(("timed", "message"), [(9, "at least 10 usable"), (20, "is finished")])
def test_too_few_labels_for_no_prior_or_nothing_left(db, timed, message):
    project = make_project(db, list(records(timed, 20)))
    with pytest.raises(InputError, match=message):
        prepare_rest(db, project, model=ModelChoice(prior="none")).full_quote()


def test_a_project_whose_stored_model_is_damaged_is_quoted_with_a_warning(db):
    project = make_project(db, list(records(30, 40)), **LANGUAGES)
    fresh = quote_rest(db, project)
    catch_up(db, project)
    assert quote_rest(db, project).warnings == []

    def replacing(key, value):
        return lambda stored: json.dumps(json.loads(stored) | {key: value})

    def with_values(value):
        return lambda stored: replacing(
            "values", dict.fromkeys(json.loads(stored)["values"], value)
        )(stored)

    damages = [
        ("models", "spec", lambda stored: "{}"),
        ("models", "spec", replacing("choice", {"name": "withdrawn"})),
        ("models", "spec", replacing("values", {})),
        ("models", "spec", with_values(-1.0)),
        ("feature_sets", "statistics", lambda stored: "[]"),
        ("feature_sets", "statistics", replacing("tokeniser", -1)),
        ("feature_sets", "statistics", replacing("scaling", {"centres": [0], "spreads": [1]})),
    ]
    if db.url.startswith("sqlite"):  # PostgreSQL refuses to store what is not JSON
        damages += [("models", "spec", lambda stored: stored[:-9])]
    for table, column, damage in damages:
        overwrite = text(f"UPDATE {table} SET {column} = :value")
        with db.write() as tx:
            sound = tx.scalar(text(f"SELECT CAST({column} AS TEXT) FROM {table} ORDER BY id DESC"))
            tx.execute(overwrite, {"value": damage(sound)})
        quote = quote_rest(db, project)
        (warning,) = quote.warnings
        assert warning.startswith("The stored model cannot be read")
        assert quote.quantiles == fresh.quantiles
        with db.write() as tx:
            tx.execute(overwrite, {"value": sound})


def test_times_come_back_from_several_parts_with_their_gaps(db, monkeypatch):
    monkeypatch.setattr("gpal.service.estimating.quotes.segment_times._PART_ROWS", 2)
    project = make_project(db, list(records(20, 20)), **LANGUAGES)
    table = b"id,source,mt\n007,der,red\nb,,x\nc,,y\nd,,z\nNA,taob,None\n"
    request = QuoteRequest(files=[Upload("a.csv", table)])
    _, times = computing.prepare(request, projects.model_of(project), (db, project)).full_quote()
    loaded = SegmentTimes.from_parts(json.loads(json.dumps([*times.parts()], allow_nan=False)))
    _, rows = loaded.table(synthetic=True)
    assert rows == times.table(synthetic=True)[1]
    assert rows[1] == ["a.csv", *[None] * 9, "synthetic"]
    assert rows[4][:6] == ["a.csv", "NA", None, "taob", "None", 1]
    assert {row.id for row in loaded.triage(1_000_000).rows} == {"007", "NA"}
