"""Quotes from labels that no log-normal describes. The times are synthetic."""

import numpy as np
import pytest

from gpal.formats import write_table
from gpal.learning.models.choice import ModelChoice
from gpal.service.estimating.quotes.computing import prepare
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.text.tokens import count_tokens
from tests.projects import sentence_pairs

PAIRS = list(sentence_pairs(600))
TOKENS = np.array([count_tokens(mt) for _, mt in PAIRS])
JOB = slice(300, None)

ODDITIES = {
    "two modes": lambda s, rng: np.where(rng.random(len(s)) < rng.uniform(0.1, 0.6), 0.01, s),
    "the short ones at a glance": lambda s, rng: np.where(TOKENS < 8, 0.02, s),
    "ties": lambda s, rng: np.ceil(s / 30) * 30,
    "one huge time": lambda s, rng: np.where(np.arange(len(s)) == 3, 299.0, s / 10),
    "one flagged time": lambda s, rng: np.where(np.arange(len(s)) == 3, 36_000.0, s),
    "equal times": lambda s, rng: np.full(len(s), 20.0),
    "equal rates": lambda s, rng: 2.0 * TOKENS,
    "all at a glance": lambda s, rng: np.full(len(s), 0.01),
}


def usual_seconds(rng):
    return TOKENS * rng.lognormal(0.7, 0.6, len(TOKENS))


def quote_from(seconds, labels, **model):
    def table(headers, rows):
        return [Upload("table.tsv", write_table(".tsv", headers, rows))]

    timed = [(*pair, float(time)) for pair, time in zip(PAIRS[:labels], seconds, strict=False)]
    times = FileRequest(files=table(["source", "mt", "seconds"], timed))
    job = QuoteRequest(files=table(["source", "mt"], PAIRS[JOB]))
    choice = ModelChoice(source_lang="en", target_lang="en", **model)
    return prepare(job, choice, times).full_quote()


@pytest.mark.parametrize("prior", [None, "none"])
@pytest.mark.parametrize("oddity", ODDITIES)
def test_a_quote_is_finite_inside_its_interval_and_near_the_flat_rate_or_says_why(oddity, prior):
    rng = np.random.default_rng([len(oddity), prior is None])
    for labels in (int(rng.integers(11, 50)), int(rng.integers(50, 150))):
        quote, times = quote_from(ODDITIES[oddity](usual_seconds(rng), rng), labels, prior=prior)
        assert 0 < quote.low < quote.seconds < quote.high < np.inf
        assert times.frame["mean"].sum() == pytest.approx(quote.seconds, rel=0.01)
        over_flat = quote.seconds / quote.flat_seconds
        assert 1 / 3 < over_flat < 3
        assert 0.8 < over_flat < 1.25 or any("pace so far: " in note for note in quote.notes)


@pytest.mark.parametrize("glance", [0.01, 0.5])
def test_sentences_accepted_at_a_glance_are_ordinary(glance):
    seconds = usual_seconds(np.random.default_rng(0))
    seconds[::10] = glance
    quote, _ = quote_from(seconds, 300)
    assert quote.seconds == pytest.approx(seconds[JOB].sum(), rel=0.15)
    assert quote.high / quote.low < 2.5


def test_a_quote_says_how_many_flagged_hours_it_left_out():
    seconds = usual_seconds(np.random.default_rng(0))
    seconds[[2, 5]] = 3600, 5400
    quote, _ = quote_from(seconds, 30)
    assert (quote.labels, quote.flagged_seconds) == (28, 9000)
    assert any("2, of 2.50 hours" in note for note in quote.notes)
