"""Priors from synthetic studies, in which the truth is known."""

import json
from dataclasses import replace

import numpy as np
import pytest

from gpal.errors import InputError
from gpal.learning.estimating.quote import quote
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.priors import built_in, read_prior
from gpal.learning.pool import LabelledPool
from gpal.learning.prior_fitting import Study, fit_prior
from gpal.learning.sentences import ANYONE, Sentences
from gpal.text.alignment import ALIGNMENT_TITLES
from gpal.text.features import FEATURE_TITLES
from gpal.text.tokens import count_tokens, count_words
from tests.projects import WORDS, sentence_pairs

ENGLISH = ModelChoice(source_lang="en", target_lang="en")


def pool_of(seed, level=1.0, paces=None, size=300):
    """A sentence with a comma takes e times as long."""
    rng = np.random.default_rng(seed)
    slow, (source, mt) = rng.random(size) < 0.5, zip(*sentence_pairs(size, seed), strict=True)
    mt = [text.replace(" ", ", ", int(comma)) for text, comma in zip(mt, slow, strict=True)]
    tokens, names = np.array(list(map(count_tokens, mt))), np.resize(list(paces or [ANYONE]), size)
    logs = level + slow + [(paces or {}).get(name, 0) for name in names] + rng.normal(0, 0.3, size)
    sentences = Sentences(source, mt, tokens, translator=names.tolist())
    return LabelledPool(sentences, tokens * np.exp(logs), np.zeros(size, bool))


def untrained(sentences, **options):
    choice = replace(ENGLISH, **options)
    return FittedModel.untrained(choice, Featuriser.for_model(choice, sentences))


def total(model, sentences, name=ANYONE):
    inputs = model.featuriser.transform(replace(sentences, translator=None))
    return quote(model.posterior, inputs.take, len(inputs), {name: 1.0}).total


@pytest.fixture(scope="module")
def agency():
    pools = pool_of(1, -1, {"Ana": -0.4, "Ben": 0.4}), pool_of(2, -0.9, {"Ana": -0.4, "Cy": 0})
    studies = [Study.of(str(n), pool, ENGLISH) for n, pool in enumerate(pools)]
    return replace(fit_prior("two", studies, built_in("default")), projects=("acme", "zenith"))


def test_what_is_slow_carries_over_and_the_levels_give_the_spread():
    levels = [0.0, 0.5, 1.0, 2.0]
    studies = [Study.of(str(n), pool_of(n, level), ENGLISH) for n, level in enumerate(levels)]
    prior, new = fit_prior("four", studies), pool_of(9)
    assert prior.spread == pytest.approx(np.std(levels, ddof=1) * 1.25**0.5, rel=0.05)
    assert prior.paces == {}
    medians = untrained(new.sentences, prior=prior).predict(new.sentences).median()
    assert np.corrcoef(np.log(medians), np.log(new.rates))[0, 1] > 0.7


def test_an_agencys_prior_has_its_level_and_each_persons_pace(agency):
    assert agency.paces["Ben"] - agency.paces["Ana"] == pytest.approx(0.8, abs=0.12)
    for name, pace in (("Ana", -0.4), ("Ben", 0.4)):
        job = pool_of(3, -0.95, {name: pace})
        found = total(untrained(job.sentences, prior=agency), job.sentences, name)
        assert found.quantile(0.05) < job.seconds.sum() < found.quantile(0.95)
        assert found.quantile(0.95) / found.quantile(0.05) < 4


def test_a_pace_is_found_under_any_case_and_spacing(agency):
    job = pool_of(3).sentences
    model = untrained(job, prior=agency)
    assert total(model, job, " ANA").seconds == total(model, job, "Ana").seconds
    assert total(model, job, "Ana").seconds < 0.9 * total(model, job, "Anna").seconds


def test_a_priors_file_holds_no_text_and_reads_back(agency):
    data = agency.to_file()
    assert not any(f" {word} " in data.decode() for word in WORDS) and b"acme" not in data
    assert read_prior("own.json", data) == replace(agency, name="own.json", projects=())
    for damage in (b"", b"[]", json.dumps(json.loads(data) | {"spread": -1}).encode()):
        with pytest.raises(InputError, match=r"bad\.json is not a prior"):
            read_prior("bad.json", damage)


def test_a_prior_knows_the_pools_that_it_has_seen(agency):
    tokenised = [source.upper().replace(".", " .") for source in pool_of(1).sentences.source]
    assert agency.has_seen(tokenised)
    assert not agency.has_seen(pool_of(7).sentences.source)


@pytest.mark.parametrize("size", [1, 200])
def test_the_usual_pace_sets_the_level_and_narrows_the_interval(size):
    job = pool_of(0, size=size).sentences
    vague, paced = (total(untrained(job, words_per_hour=pace), job) for pace in (None, 500))
    assert paced.seconds == pytest.approx(3600 * sum(map(count_words, job.source)) / 500, rel=0.1)
    widths = [np.divide(*each.quantile([0.95, 0.05])) for each in (vague, paced)]
    assert widths[0] > 6 and widths[1] < (3.5 if size > 1 else widths[0])


def test_labels_overrule_a_prior_that_is_far_out():
    pool = pool_of(0, level=-2)
    model = FittedModel.fit(ENGLISH, pool.sentences.take(slice(30)), pool.rates[:30])
    assert total(model, pool.sentences).seconds == pytest.approx(pool.seconds.sum(), rel=0.25)


def test_only_models_that_have_a_prior_use_one():
    sentences = pool_of(0, size=20).sentences
    assert untrained(sentences).featuriser.prior
    assert untrained(sentences, prior="none").featuriser.prior is None
    assert untrained(sentences, name="thesis", features="text").gp.trend is None
    with pytest.raises(InputError, match="takes no prior"):
        ModelChoice("thesis", prior=built_in("default"))


def test_the_built_in_priors_have_todays_features():
    assert list(built_in("default").slopes) == [*FEATURE_TITLES]
    assert list(built_in("aligned").slopes) == [*FEATURE_TITLES, *ALIGNMENT_TITLES]


@pytest.mark.parametrize(
    ("text", "words"), [("It's well-known — 3.5 kg.", 4), ("请关闭 USB 盖。", 5), ("⟦1/⟧ …", 0)]
)
def test_words_are_counted_as_cat_tools_count_them(text, words):
    assert count_words(text) == words
