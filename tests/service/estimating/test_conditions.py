import numpy as np
import pytest

from gpal.errors import InputError
from gpal.formats import write_table
from gpal.learning.models.choice import ModelChoice
from gpal.service import importing, projects
from gpal.service.estimating.quotes.computing import prepare
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.service.projects.conditions import set_shares
from gpal.service.projects.status import project_status
from gpal.service.trainer.stand_in import StandIn
from tests.projects import sentence_pairs

LANGUAGES = {"source_lang": "en", "target_lang": "en"}
#: Seconds for each source word. The engine "wordy" gives twice the tokens.
PACES = {"terse": 2.0, "wordy": 2.5, "scratch": 3.5}
JOB = list(sentence_pairs(60, seed=1))
WORDS = sum(len(source.split()) for source, _ in JOB)


def mts(mt):
    return {"terse": mt, "wordy": f"{mt} {mt}", "scratch": ""}


def times(size=180, person=lambda n: ("Ana", "Ben")[n % 2]):
    noise, rows = np.random.default_rng(0).lognormal(-0.02, 0.2, size), []
    for n, (source, mt) in enumerate(sentence_pairs(size)):
        condition = list(PACES)[n % 3]
        seconds = PACES[condition] * len(source.split()) * noise[n]
        rows.append([f"t{n}", source, mts(mt)[condition], condition, person(n), seconds])
    headers = ["id", "source", "mt", "condition", "translator", "seconds"]
    return FileRequest(files=[Upload("times.csv", write_table(".csv", headers, rows))])


def job():
    rows = [
        [n, source, mts(mt)[engine], engine]
        for engine in ("terse", "wordy")
        for n, (source, mt) in enumerate(JOB)
    ]
    return [Upload("job.csv", write_table(".csv", ["id", "source", "mt", "condition"], rows))]


def quote(condition, history):
    request = QuoteRequest(files=job(), condition=condition)
    return prepare(request, ModelChoice(**LANGUAGES), history).quick_quote()


@pytest.mark.slow
@pytest.mark.parametrize("condition", PACES)
def test_a_condition_is_quoted_at_its_own_pace(condition):
    found = quote(condition.upper(), times())
    assert (found.condition, found.words, found.repeated_words) == (condition, WORDS, 0)
    assert found.seconds == pytest.approx(PACES[condition] * WORDS, rel=0.08)
    assert found.low < PACES[condition] * WORDS < found.high
    assert found.scratch_rate == pytest.approx(3600 / PACES["scratch"], rel=0.05)


def test_a_condition_that_is_not_measured_is_refused():
    with pytest.raises(InputError, match=r"Nobody has been timed in .*“other”.*terse, wordy"):
        quote("other", times(12))
    with pytest.raises(InputError, match="Run a comparison first"):
        quote("scratch", None)
    with pytest.raises(InputError, match="do not measure “scratch”"):
        quote("scratch", times(30, person=lambda n: ("Ana", "Ben", "Cy")[n % 3]))


@pytest.mark.slow
def test_the_rest_of_a_comparison_is_quoted_at_its_shares(db):
    for file in (*times().read(), *FileRequest(files=job()).read()):
        project = importing.import_file(db, "P", file, **LANGUAGES).project
    set_shares(db, project, {"terse": 1, "scratch": 3})
    project = projects.get_project(db, project.slug)
    found = prepare(QuoteRequest(), projects.model_of(project), (db, project)).quick_quote()
    pace = (PACES["terse"] + 3 * PACES["scratch"]) / 4
    assert found.seconds == pytest.approx(pace * WORDS, rel=0.08)
    assert "It is for terse 25%, scratch 75%" in " ".join(found.notes)


@pytest.mark.slow
def test_the_time_left_follows_a_comparisons_shares(db):
    for file in (*times().read(), *FileRequest(files=job()).read()):
        project = importing.import_file(db, "P", file, **LANGUAGES).project
    trainer = StandIn(db, project.id)
    for shares in ({"terse": 1, "scratch": 3}, {"terse": 1}, {"wordy": 1}):
        set_shares(db, project, shares)
        trainer.step()
        pace = np.average([PACES[name] for name in shares], weights=[*shares.values()])
        left = project_status(db, project).remaining
        assert left.seconds == pytest.approx(pace * WORDS, rel=0.08)
