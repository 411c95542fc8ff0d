import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sqlalchemy import select

from gpal.errors import InputError
from gpal.formats import ParsedFile
from gpal.gp.posterior import condition
from gpal.learning.evaluation import metrics
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.hyperparameters import fit_hyperparameters
from gpal.learning.picking import learner
from gpal.learning.picking.names import strategies_for
from gpal.service import importing, people, projects
from gpal.service.editing import assignments, claims, verdicts
from gpal.service.people.assigning import assign
from gpal.service.projects.status import project_status
from gpal.service.trainer import live
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.project import ProjectTrainer
from gpal.service.trainer.queueing import MIN_QUEUE, Demand
from gpal.service.trainer.reporting import scoring
from gpal.store import labels, models
from gpal.store.editing import claims as stored
from gpal.store.schema import Claim, Label, Pick
from tests import texts
from tests.projects import exported, make_project, make_record, sentence_pairs, submit
from tests.server import wait_for
from tests.service.trainer.audit import audit_picks


def trainer_for(db, project, fit=fit_hyperparameters, background=None):
    return ProjectTrainer(db, project.id, fit, background)


def work(db, project, trainer, count, name="Ana"):
    for _ in range(count):
        trainer.step()
        held = claims.claim_next(db, project, name)
        submit(db, held, random.Random(held.source).lognormvariate(2.5, 0.6))
    trainer.step(final=True)


def history(db, project):
    with db.read() as tx:
        return models.history(tx, project.id)


def queue(db, project):
    with db.read() as tx:
        return [pick.segment_id for pick in stored.queue(tx, project.id)]


def from_scratch(db, project, size):
    """The scores after `size` labels, by the model in force then, conditioned afresh."""
    with db.read() as tx:
        usable = [x for x in labels.changed_since(tx, project.id, -1) if x.verdict != "excluded"]
    train = [x for x in usable if not x.segment.evaluation][:size]
    test = [x for x in usable if x.segment.evaluation]
    model = [m for m in history(db, project) if m.last_label_id <= train[-1].id][-1]
    cache = InputCache.load(db, model.feature_set_id)

    def data(found):
        rates = np.array([x.seconds / x.segment.tokens for x in found])
        names = [x.person.name if x.person else "" for x in found]
        return cache.by([x.segment_id for x in found], names, [x.order for x in found]), rates

    posterior = condition(FittedModel.from_json(model.spec, cache.featuriser).gp, *data(train))
    inputs, rates = data(test)
    return metrics.score(posterior.predict(inputs), rates)


def assert_honest_curves(db, project):
    curves = project_status(db, project).curves
    for point in [*range(0, len(curves.labels), 6), -1]:
        drawn = [curves.model[metric].value[point] for metric in ("nlpd", "mae", "r")]
        assert drawn == pytest.approx(from_scratch(db, project, curves.labels[point]), abs=1e-4)


@pytest.fixture
def project(db):
    return make_project(db, 150, source_lang="en", target_lang="en")


def test_ten_random_sentences_and_then_the_most_uncertain(db, project):
    work(db, project, trainer_for(db, project), 48)
    picked = Counter(row["picked_by"] for row in exported(db, project, labelled=True))
    assert picked == {"random": 10, "evaluation": 12, "model": 26}
    assert audit_picks(db, project) == 26
    assert [model.fitted_on for model in history(db, project)] == [0, 10, 13, 17, 22, 28, 35]
    assert project_status(db, project).trained_on == 36
    assert_honest_curves(db, project)


def test_picks_are_conditioned_on_what_others_hold(db, project):
    trainer = trainer_for(db, project)
    work(db, project, trainer, 16)
    held = [claims.claim_next(db, project, "Ben") for _ in range(6)]
    work(db, project, trainer, 16)
    with db.read() as tx:
        sides = {h.segment: tx.get(Claim, h.claim).segment.evaluation for h in held}
        pending = tx.get(Pick, stored.queue(tx, project.id)[0].id).pending
    assert {segment: segment not in pending for segment in sides} == sides
    assert audit_picks(db, project) and audit_picks(db, project, queued=True) >= MIN_QUEUE


def test_a_restart_picks_up_where_it_was(db, project):
    twin = make_project(db, 150, source_lang="en", target_lang="en")
    work(db, twin, trainer_for(db, twin), 40)
    work(db, project, trainer_for(db, project), 25)
    work(db, project, trainer_for(db, project), 15)
    rows, twins = ([r["id"] for r in exported(db, p, labelled=True)] for p in (project, twin))
    assert rows == twins
    nlpd, expected = (project_status(db, p).curves.model.nlpd for p in (project, twin))
    assert nlpd.value == pytest.approx(expected.value, abs=1e-4)


def test_excluded_flagged_and_revised_labels_rebuild_the_model(db, project):
    trainer = trainer_for(db, project)
    work(db, project, trainer, 32)
    with db.read() as tx:
        training = [x for x in labels.changed_since(tx, project.id, -1) if not x.segment.evaluation]
        last = labels.last_claim(tx, training[-3].id)
        reopened = assignments.assignment(tx, project, last)
    verdicts.exclude(db, project, training[2].id)
    submit(db, reopened, 30)
    trainer.step(final=True)
    assert project_status(db, project).trained_on == 23
    assert history(db, project)[-1].fitted_on == 23
    assert_honest_curves(db, project)
    submit(db, reopened, 5000)
    trainer.step(final=True)
    assert project_status(db, project).trained_on == 22


def test_imported_times_give_a_whole_curve_and_a_new_file_joins_the_pool(db):
    pairs = enumerate(sentence_pairs(100))
    records = [make_record(str(n), *pair, seconds=5.0 + n % 17) for n, pair in pairs]
    project = make_project(db, records, "Job")
    trainer = trainer_for(db, project)
    trainer.step(final=True)
    assert [model.fitted_on for model in history(db, project)] == [0, 20, 40, 80, 90]
    assert queue(db, project) == []
    make_project(db, list(sentence_pairs(50, seed=3)), "Job", file="more.tsv")
    work(db, project, trainer, 8)
    assert audit_picks(db, project) == 6
    assert_honest_curves(db, project)


def test_a_slow_refit_does_not_hold_up_the_picks(db, project):
    go = threading.Event()

    def slow(*data):
        go.wait()
        return fit_hyperparameters(*data)

    with ThreadPoolExecutor(1) as background:
        trainer = trainer_for(db, project, slow, background)
        try:
            work(db, project, trainer, 40)
            assert audit_picks(db, project) == 20
            assert project_status(db, project).trained_on == 30
        finally:
            go.set()
        wait_for(lambda: trainer.step() or history(db, project)[-1].fitted_on == 30)


def test_a_failed_refit_keeps_the_last_model_and_is_reported(db, project):
    work(db, project, trainer_for(db, project), 16)

    def broken(*_):
        raise FloatingPointError("overflow")

    with ThreadPoolExecutor(1) as background:
        trainer = trainer_for(db, project, broken, background)
        work(db, project, trainer, 16)
        wait_for(lambda: trainer.step() or project_status(db, project).error)
    assert "overflow" in project_status(db, project).error
    assert history(db, project)[-1].fitted_on == 10
    assert audit_picks(db, project) == 14


def test_skipped_picks_do_not_starve_the_person_who_skipped_them(db, project):
    trainer = trainer_for(db, project)
    work(db, project, trainer, 16)
    for _ in range(40):
        claims.skip(db, claims.claim_next(db, project, "Ana").claim)
        trainer.step()
    work(db, project, trainer, 4)
    assert "fallback" not in {row["picked_by"] for row in exported(db, project, labelled=True)}


def test_a_pool_larger_than_the_candidates_is_worked_to_its_end(db, monkeypatch):
    monkeypatch.setattr(live, "MAX_CANDIDATES", 12)
    project = make_project(db, 60)
    work(db, project, trainer_for(db, project), 60)
    picked = Counter(row["picked_by"] for row in exported(db, project))
    assert picked == {"random": 10, "evaluation": 6, "model": 44}


def test_skips_do_not_shorten_the_random_start(db, project):
    trainer = trainer_for(db, project)
    for _ in range(12):
        trainer.step()
        claims.skip(db, claims.claim_next(db, project, "Ana").claim)
    work(db, project, trainer, 16)
    picked = Counter(row["picked_by"] for row in exported(db, project, labelled=True))
    assert picked == {"random": 10, "evaluation": 4, "model": 2}


@pytest.mark.parametrize("strategy", strategies_for(()))
def test_a_live_project_follows_a_change_of_strategy(db, project, strategy):
    trainer = trainer_for(db, project)
    work(db, project, trainer, 16)
    projects.set_strategy(db, project, strategy)
    work(db, project, trainer, 8, name="Ben")
    picked = {r["picked_by"] for r in exported(db, project) if r["translator"] == "Ben"}
    expected = {"random": "random", "document-order": "order"}.get(strategy, "model")
    assert picked - {"evaluation"} == {expected}
    with db.read() as tx:
        queued = {pick.strategy for pick in stored.queue(tx, project.id)}
    assert queued == ({strategy} if expected == "model" else set())
    assert project_status(db, project).trained_on >= 18


def test_a_live_project_follows_a_change_of_model(db, project):
    trainer = trainer_for(db, project)
    work(db, project, trainer, 20)
    given = ModelChoice("thesis", features="given")
    for unfit, words in ((given, "feat_"), (ModelChoice("svr"), "cannot pick")):
        with pytest.raises(InputError, match=words):
            projects.set_model(db, project, unfit)
    projects.set_model(db, project, ModelChoice("thesis", "se", ard=True))
    work(db, project, trainer, 8)
    assert history(db, project)[-1].spec["choice"]["kernel"] == "se"
    assert audit_picks(db, project) == 11
    assert_honest_curves(db, project)


def test_a_live_project_picks_and_learns_with_a_tree_kernel(db):
    project = make_project(db, texts.records(80, timed=False), source_lang="en", target_lang="en")
    projects.set_model(db, project, ModelChoice("sasstk+string"))
    work(db, project, trainer_for(db, project), 20)
    work(db, project, trainer_for(db, project), 4)
    assert audit_picks(db, project) >= 8
    assert history(db, project)[-1].spec["choice"]["name"] == "sasstk+string"
    assert_honest_curves(db, project)


def test_past_the_exact_limit_a_project_goes_on_learning(db, project, monkeypatch):
    monkeypatch.setattr(live, "CAPACITY", learner.Capacity(exact=15))
    monkeypatch.setattr(learner, "_RECENT_LABELS", 2)
    trainer = trainer_for(db, project)
    work(db, project, trainer, 24)
    work(db, project, trainer, 16, "Ben")
    status = project_status(db, project)
    assert status.trained_on == 30 and status.curves.labels == [*range(5, 16), 30]
    drawn = status.curves.model.nlpd.value[-1]
    assert drawn == pytest.approx(from_scratch(db, project, 30).nlpd, abs=0.05)

    with db.read() as tx:
        first = next(
            x for x in labels.changed_since(tx, project.id, -1) if not x.segment.evaluation
        )
    verdicts.exclude(db, project, first.id)
    trainer.step(final=True)
    assert project_status(db, project).trained_on == 29
    assert len(queue(db, project)) >= MIN_QUEUE


def test_an_exclusion_may_leave_a_summarised_model_under_the_limit(db, project, monkeypatch):
    monkeypatch.setattr(live, "CAPACITY", learner.Capacity(exact=20))
    monkeypatch.setattr(learner, "_RECENT_LABELS", 2)
    trainer = trainer_for(db, project)
    work(db, project, trainer, 28)
    with db.read() as tx:
        training = [x for x in labels.changed_since(tx, project.id, -1) if not x.segment.evaluation]
    verdicts.exclude(db, project, training[-1].id)
    trainer.step(final=True)
    status = project_status(db, project)
    assert status.trained_on == status.curves.labels[-1] == len(training) - 1


def test_a_new_evaluation_label_does_not_factorise_a_past_model_again(db, project, monkeypatch):
    conditioned, condition_past = Counter(), scoring.Scorer._condition

    def counted(self, model, *rest):
        conditioned[model.id] += 1
        return condition_past(self, model, *rest)

    monkeypatch.setattr(scoring.Scorer, "_condition", counted)
    trainer = trainer_for(db, project)
    for _ in range(8):
        work(db, project, trainer, 4)
    assert len(conditioned) >= 3 and set(conditioned.values()) == {1}


def test_total_records_each_picks_probability_and_gives_its_label_the_weight(db, project):
    projects.set_strategy(db, project, "total")
    work(db, project, trainer_for(db, project), 20)
    with db.read() as tx:
        picks = tx.scalars(select(Pick).where(Pick.picked_by == "model", ~Pick.queued)).all()
        weights = {label.segment_id: label.weight for label in tx.scalars(select(Label))}
    assert len({pick.weight for pick in picks}) == len(picks) > 3
    for pick in picks:
        assert 0 < pick.probability < 1 and 0 < pick.weight == weights[pick.segment_id] <= 5


def test_an_assigned_file_is_left_out_of_the_picks_until_it_is_freed(db):
    project = make_project(db, 60)
    other = [make_record(str(n), *pair) for n, pair in enumerate(sentence_pairs(200, seed=1))]
    importing.import_file(db, project.slug, ParsedFile("other.tsv", other))
    people.invite(db, "Bo", project)
    trainer = trainer_for(db, project)
    work(db, project, trainer, 16)

    def queued_files():
        trainer.step()
        with db.read() as tx:
            picks = stored.queue(tx, project.id)
            return Counter(p.segment.position >= 60 for p in picks)

    assert queued_files()[True]
    assign(db, project, "other.tsv", "Bo")
    assert claims.claim_next(db, project, "Ana").source in dict(sentence_pairs(60))
    found = queued_files()
    assert (found[True], found[False] >= MIN_QUEUE) == (0, True)
    assign(db, project, "job.tsv", "Bo")
    assert not queued_files()
    with db.read() as tx:
        assert not Demand.of(tx, project.id).is_short
    assign(db, project, "other.tsv", None)
    assert set(queued_files()) == {True}
