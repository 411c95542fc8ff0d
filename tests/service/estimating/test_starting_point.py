import pytest

from gpal.errors import InputError
from gpal.learning.models.choice import ModelChoice
from gpal.service import projects
from gpal.service.estimating import priors, quotes
from gpal.service.estimating.priors import fitting
from gpal.service.estimating.quotes import computing
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.files.request import FileRequest
from gpal.service.pricing.saved import start_quote
from tests.projects import make_project, timed_records, with_time

ENGLISH = {"source_lang": "en", "target_lang": "en"}


@pytest.fixture
def past(db):
    return make_project(db, timed_records(40, {"Ana": 1, "Sam": 3}), **ENGLISH)


def test_a_large_project_is_sampled_the_same_way_each_time(db, past, monkeypatch):
    monkeypatch.setattr(fitting, "MAX_LABELS", 25)
    prior, warnings = fitting.learn(db, ModelChoice(), [past])
    assert (prior.labels, prior.projects) == (25, (past.slug,))
    assert warnings == [f"{past.name}: A random 25 of the 40 labels are used."]
    assert fitting.learn(db, ModelChoice(), [past])[0] == prior


def test_a_base_keeps_its_people_and_its_synthetic_mark(db, past):
    made_up = [with_time(record, synthetic=True) for record in timed_records(20, {"Cy": 1}, 1)]
    base, _ = fitting.learn(db, ModelChoice(), [make_project(db, made_up, **ENGLISH)])
    prior, _ = fitting.learn(db, ModelChoice(prior=base), [past])
    assert prior.synthetic and prior.paces.keys() == {"Ana", "Cy", "Sam"}
    new = make_project(db, 5, **ENGLISH)
    quote = computing.prepare(QuoteRequest(), ModelChoice(prior=prior), (db, new)).quick_quote()
    assert quote.synthetic and past.name not in quote.model_dump_json()


def test_a_project_that_the_prior_learned_from_is_seen_however_short_its_text(db, past):
    model = ModelChoice(prior=fitting.learn(db, ModelChoice(), [past])[0])
    assert priors.lab_warnings([model], ["Yes"], past.slug)
    assert not priors.lab_warnings([model], ["Yes"], "another")


def test_a_later_choice_cancels_the_learning(db, past):
    project = make_project(db, 5, **ENGLISH)
    first, second = (priors.start_learning(db, project, [past]) for _ in range(2))
    priors.set_prior(db, project, "none")
    assert [priors.PRIOR.get(db, job).state for job in (first, second)] == ["cancelled"] * 2
    assert projects.model_of(projects.get_project(db, project.slug)).prior == "none"


def test_what_cannot_work_starts_no_job(db, past):
    with pytest.raises(InputError, match="twice"):
        priors.start_learning(db, past, [past])
    with pytest.raises(InputError, match="from 1 to"):
        start_quote(db, past, FileRequest(), [], words_per_hour=-5)
    assert priors.PRIOR.saved(db) == quotes.QUOTE.saved(db) == []
