import numpy as np
import pytest

from gpal.errors import InputError
from gpal.formats import write_table
from gpal.learning.models.choice import ModelChoice
from gpal.service import projects
from gpal.service.estimating.forecast import band_measured_by
from gpal.service.estimating.quotes import computing
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.estimating.stated_shares import StatedShares
from gpal.service.files.request import FileRequest
from gpal.service.files.times import Times
from gpal.service.jobs import Upload
from gpal.service.pricing.terms import PricingTerms, save_terms
from gpal.service.projects.bands import FUZZY, NAMES, REPEATS
from gpal.service.projects.status import project_status
from gpal.service.trainer.stand_in import StandIn, catch_up
from gpal.text.tokens import count_tokens
from tests.projects import make_project, make_record, post_edit, sentence_pairs, with_time

LANGUAGES = {"source_lang": "en", "target_lang": "en"}
_COLUMNS = ["id", "source", "mt", "document", "seconds", "translator", "match"]


def job(size=40, copies=1, seed=1):
    return [
        make_record(f"{seed}-{copy}-{n}", source, mt, document=f"Copy {copy}")
        for copy in range(copies)
        for n, (source, mt) in enumerate(sentence_pairs(size, seed=seed))
    ]


def timed(records, share=1.0, match=None, translator="Ana"):
    """Ana takes about 2 s a token of MT."""
    noise = np.random.default_rng(len(records)).lognormal(0, 0.25, len(records))
    return [
        with_time(
            r._replace(match=match),
            2 * share * count_tokens(r.mt or r.source) * factor,
            translator=translator,
        )
        for r, factor in zip(records, noise, strict=True)
    ]


def table(records, name="job.csv"):
    def row(record):
        label = record.labels[0] if record.labels else None
        work = (label.seconds, label.translator) if label else (None, record.translator)
        return [record.id, record.source, record.mt, record.document, *work, record.match]

    rows = map(row, records)
    return Upload(name, write_table(".csv", _COLUMNS, rows))


def prepare(*files, times=(), **asked):
    history = FileRequest(files=[table(times)]) if times else None
    return computing.prepare(QuoteRequest(files=files, **asked), ModelChoice(**LANGUAGES), history)


def shares(quote):
    return {band.name: (band.share, band.learned) for band in quote.bands}


@pytest.mark.slow
def test_five_copies_cost_one_and_four_shares_in_every_part(monkeypatch):
    asked = {"times": timed(job(seed=2)), "team": ["Ana", "Cy"]}
    one, once = prepare(table(job()), **asked).full_quote()
    quoter = prepare(table(job(copies=5)), **asked)
    five, times = quoter.full_quote()

    assert five.seconds == pytest.approx(2.2 * one.seconds, rel=0.01)
    assert (five.words, five.repeated_words, one.repeated_words) == (
        5 * one.words,
        4 * one.words,
        0,
    )
    assert sum(band.seconds for band in five.bands) == five.seconds
    assert shares(five) == {"repeats": (0.3, False), "MT": (1, False)}
    assert five.high / five.low > one.high / one.low
    assert [d.seconds / one.seconds for d in five.documents] == pytest.approx(
        [1] + [0.3] * 4, rel=0.01
    )
    for person, before in zip(five.translators, one.translators, strict=True):
        assert person.seconds == pytest.approx(2.2 * before.seconds, rel=0.01)
    assert 0 < five.correlations[0][1] < 1
    for column in ("mean", "median", "q90"):
        assert times.frame[column].sum() == pytest.approx(2.2 * once.frame[column].sum(), rel=0.01)
    assert quoter.predict().frame["mean"].sum() == pytest.approx(5 * one.seconds, rel=0.01)

    monkeypatch.setattr("gpal.service.estimating.quotes.quoter.SAMPLE_SEGMENTS", 60)
    quick = quoter.quick_quote()
    assert quick.seconds == pytest.approx(five.seconds, rel=0.03)
    assert sum(band.seconds for band in quick.bands) == quick.seconds


def test_words_are_counted_as_cat_tools_do_and_sorted_into_bands():
    rows = [
        ("Close the lid .", 101),  # 3 words
        ("请关上盖子。", 82),  # 5 characters
        ("Café au lait", 30),
        (" Cafe\u0301 au lait", 100),  # the same, as the editor compares them
        ("café au lait", None),
    ]
    records = [make_record(str(n), source, "x y", match=m) for n, (source, m) in enumerate(rows)]
    quote = prepare(table(records[:3]), table(records[3:], "more.csv")).quick_quote()
    words = {band.name: band.words for band in quote.bands}
    assert words == {"repeats": 3, "100%": 3, "fuzzy": 5, "MT": 6}
    assert (quote.words, quote.repeated_words) == (17, 3)


@pytest.mark.slow
def test_shares_are_learned_and_leave_the_level_of_mt_alone(db):
    first = timed(job(60, seed=2))
    again = timed(job(60, copies=2, seed=2)[60:], 0.1)
    history = first + again + timed(job(60, seed=3), 0.5, match=85)
    new = job(copies=2) + [r._replace(match=(80, 100)[n % 2]) for n, r in enumerate(job(seed=4))]
    by_file = prepare(table(new), times=history).quick_quote()

    assert shares(by_file) == {
        "repeats": (pytest.approx(0.1, abs=0.02), True),
        "100%": (0.3, False),
        "fuzzy": (pytest.approx(0.5, abs=0.05), True),
        "MT": (1, False),
    }
    said = " ".join(by_file.notes)
    assert "going by 60 timed segments. A 100% match is assumed to take 30% of the time" in said
    plain = prepare(table(job()), times=first).quick_quote()
    assert by_file.bands[-1].seconds == pytest.approx(plain.seconds, rel=0.01)

    project = make_project(db, history + new, **LANGUAGES)
    rest = computing.prepare(QuoteRequest(), projects.model_of(project), (db, project))
    assert rest.quick_quote().seconds == pytest.approx(by_file.seconds, rel=0.01)
    catch_up(db, project)
    assert project_status(db, project).remaining.seconds == pytest.approx(by_file.seconds, rel=0.05)


@pytest.mark.slow
def test_a_projects_finished_work_gives_repeats_and_matches_at_its_own_shares(db):
    done = [with_time(r, post_edit=r.mt) for r in timed(job(30, seed=2))]
    longest = max(done, key=lambda r: len(r.source.split()))
    near = make_record("near", f"{longest.source} more", longest.mt)
    left = [*job(30, copies=2, seed=2)[30:], near, *job(5)]
    project = make_project(db, done + left, **LANGUAGES)
    trainer = StandIn(db, project.id)
    trainer.step()
    save_terms(db, project, PricingTerms(stated_shares=StatedShares(repeats=0.1)))
    history = db, projects.get_project(db, project.slug)

    def quote(*files):
        request = QuoteRequest(files=files)
        return computing.prepare(request, projects.model_of(project), history).quick_quote()

    rest, as_file = quote(), quote(table(left))
    assert [(b.name, b.segments, b.share) for b in rest.bands] == [
        ("repeats", 30, 0.1),
        ("fuzzy", 1, 0.8),
        ("MT", 5, 1),
    ]
    assert [(b.name, b.segments) for b in as_file.bands] == [("100%", 30), ("fuzzy", 1), ("MT", 5)]
    trainer.step()
    assert project_status(db, project).remaining.seconds == pytest.approx(rest.seconds, rel=0.05)


def test_live_times_measure_the_band_that_they_began_from(db):
    source = "Close the blue lid of the box"
    project = make_project(db, [(source, "a"), (source, "b"), (f"{source} now", "c"), ("x y", "d")])
    projects.set_strategy(db, project, "document-order")
    for seconds, start in ((1, None), (2, None), (3, "mt"), (4, "memory")):
        post_edit(db, project, seconds=seconds, started_from=start)
        catch_up(db, project)
    times = Times.of_project(db, project).every
    assert [NAMES[time.band] for time in times] == ["MT", "repeats", "MT", "fuzzy"]
    # The third had a match but began with the MT, so it teaches the model and the share.
    assert list(map(band_measured_by, times)) == [None, REPEATS, FUZZY, FUZZY]


def test_a_file_that_is_given_twice_counts_once():
    file = table(job(5))
    once, thrice = prepare(file), prepare(file, file, table(job(5), "copy.csv"))
    assert thrice.quick_quote().seconds == once.quick_quote().seconds
    assert thrice.warnings == [
        "job.csv was given more than once, and counts once.",
        "copy.csv is the same file as job.csv, and is left out.",
    ]


@pytest.mark.slow
def test_the_chosen_team_wins_over_the_jobs_translator_column():
    times = timed(job(seed=2)) + timed(job(seed=3), 2, translator="Ben")
    named = [record._replace(translator="Ben") for record in job()]
    (with_names, rows), (without, same) = (
        prepare(table(records), times=times, team=["Ana"]).full_quote()
        for records in (named, job())
    )
    assert with_names.translators == without.translators
    assert rows.frame.equals(same.frame)
    assert "translator column is not used" in with_names.split


def test_stated_shares_are_changed_by_name():
    assert StatedShares().changed(["Repeats = 25%", "100%=0.1"]) == StatedShares(0.25, 0.1)
    assert StatedShares().changed(["no-mt=2", "100=20%"]) == StatedShares(exact=0.2, no_mt=2)
    for wrong in ("repeats", "MT=1", "fuzzy=much", "fuzzy=30", "fuzzy=nan"):
        with pytest.raises(InputError, match="band"):
            StatedShares().changed([wrong])
