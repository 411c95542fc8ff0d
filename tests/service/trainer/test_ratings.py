"""The one trainer, serving rating projects."""

import random
from collections import Counter

import numpy as np
import pytest

from gpal.learning.evaluation import metrics
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import label_matrix
from gpal.service.editing import claims
from gpal.service.projects.status import needs_training, project_status
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.project import ProjectTrainer
from gpal.service.trainer.queueing import MIN_QUEUE
from gpal.service.trainer.rating_model import model_values, rating_model
from gpal.service.trainer.stand_in import catch_up
from gpal.store import labels, models, segments
from gpal.store.editing import claims as stored
from tests.projects import make_rating_project, rate, submit_ratings

GOOD, BAD = ["lovely", "superb", "charming"], ["awful", "dreadful", "gloomy"]
THINGS = ["room", "food", "view", "staff", "price", "garden", "pool", "street"]
TARGETS = "joy=0..10", "anger=0..10", "mood=good,bad"


def truth(text):
    joy = sum(word in GOOD for word in text.split())
    noise = random.Random(text).random()
    return {"joy": 3 * joy + noise, "anger": 9 - 3 * joy + noise, "mood": ["bad", "good"][joy > 1]}


def reviews(count):
    rng = random.Random(0)
    return [
        " ".join(f"{rng.choice(GOOD + BAD)} {thing}" for thing in rng.sample(THINGS, 3))
        for _ in range(count)
    ]


def work(db, project, trainer, count, name="Ana"):
    for _ in range(count):
        trainer.step(picks_only=trainer.is_loaded)
        rate(db, project, truth, name)
    trainer.step(final=True)


def stored_labels(db, project):
    with db.read() as tx:
        return labels.changed_since(tx, project.id, -1)


def history(db, project):
    with db.read() as tx:
        return models.history(tx, project.id)


def queue(db, project):
    with db.read() as tx:
        return stored.queue(tx, project.id)


def from_scratch(db, project, size):
    """Joy's scores and the mood's accuracy after `size` labels, by the model then in force."""
    found = stored_labels(db, project)
    train = [x for x in found if not x.segment.evaluation][:size]
    test = [x for x in found if x.segment.evaluation]
    row = [m for m in history(db, project) if m.last_label_id <= train[-1].id][-1]
    cache = InputCache.load(db, row.feature_set_id)
    model = FittedModel.from_json(row.spec, cache.featuriser)

    def data(some):
        inputs = cache.by([x.segment_id for x in some], [x.person.name for x in some])
        return inputs, label_matrix(model.targets, [x.ratings for x in some])

    joy, _, mood = model.by_target(model.given(*data(train)).predict(data(test)[0]))
    hits = [["good", "bad"][k] == x.ratings["mood"] for k, x in zip(mood.best, test, strict=True)]
    return *metrics.score(joy, [x.ratings["joy"] for x in test]), np.mean(hits)


def assert_honest_curves(db, project):
    joy, _, mood = (each.curves for each in project_status(db, project).targets)
    for point in (7, -1):
        drawn = [joy.model[metric].value[point] for metric in ("nlpd", "mae", "r")]
        expected = from_scratch(db, project, joy.labels[point])
        assert [*drawn, mood.model.accuracy.value[point]] == pytest.approx(expected, abs=1e-4)


@pytest.mark.slow
def test_it_picks_scores_and_averages_through_a_restart_and_a_changed_rating(db):
    texts = reviews(120)
    project = make_rating_project(db, [{"text": text} for text in texts], *TARGETS)
    work(db, project, ProjectTrainer(db, project.id), 20)
    before = [model.id for model in history(db, project)]
    trainer = ProjectTrainer(db, project.id)
    trainer.step(final=True)
    assert [model.id for model in history(db, project)] == before
    work(db, project, trainer, 20)
    assert len({model.feature_set_id for model in history(db, project)}) == 1
    picked = Counter(label.picked_by for label in stored_labels(db, project))
    assert picked == {"random": 10, "evaluation": 10, "model": 20}
    assert_honest_curves(db, project)
    status = project_status(db, project)
    joy, mood = status.targets_json()["joy"], status.targets_json()["mood"]
    assert joy["mae"] < joy["constant"]["mae"] and joy["rated"] == 40
    assert joy["low"] < np.mean([truth(text)["joy"] for text in texts]) < joy["high"]
    assert sum(mood["shares"].values()) == pytest.approx(1)
    assert status.rating_scores.scales == ["joy", "anger"]
    assert status.rating_scores.correlations[0][1] < -0.5

    while True:
        held = claims.claim_next(db, project, "Ana")
        submit_ratings(db, held, truth(*held.texts))
        if not stored_labels(db, project)[-1].segment.evaluation:
            break
    trainer.step(final=True)
    submit_ratings(db, held, {"joy": 10, "anger": 10, "mood": "bad"})
    trainer.step(final=True)
    assert_honest_curves(db, project)


def test_the_margin_queue_is_short_and_drawn_again_for_each_label(db):
    rows = [{"text": text, "mood": truth(text)["mood"]} for text in reviews(80)]
    for row in rows[15:]:
        del row["mood"]
    project = make_rating_project(db, rows, "mood=good,bad")
    trainer = ProjectTrainer(db, project.id)
    trainer.step()
    assert project.strategy == "margin" and 0 < len(queue(db, project)) < MIN_QUEUE / 2
    for _ in range(3):
        rate(db, project, {"mood": "good"})
        trainer.step(picks_only=True)
        last = max(x.id for x in stored_labels(db, project) if not x.segment.evaluation)
        assert {pick.last_label_id for pick in queue(db, project)} == {last}


def test_a_fully_rated_file_gives_the_plain_means_of_its_texts(db):
    rows = [
        {"text": text, "condition": "AB"[n % 2], "rater": "Ana", "joy": truth(text)["joy"]}
        for n, text in enumerate(dict.fromkeys(reviews(14)))
    ]
    second = rows[0] | {"rater": "Ben", "joy": 10}
    project = make_rating_project(db, [*rows, second], *TARGETS[:2])
    assert needs_training(db, project)
    catch_up(db, project)
    found, values = project_status(db, project).targets_json(), [row["joy"] for row in rows]
    values[0] = (values[0] + 10) / 2
    assert [found["joy"][k] for k in ("low", "mean", "high")] == pytest.approx(
        [np.mean(values)] * 3
    )
    assert found["joy"]["by_condition"]["B"]["mean"] == pytest.approx(np.mean(values[1::2]))
    assert found["anger"]["mean"] is None and not needs_training(db, project)


def test_a_harsh_rater_is_not_taken_for_a_bad_system(db):
    """Ben rates 3 lower, and has had most of B's texts. The systems are alike."""
    rows = []
    for n, text in enumerate(reviews(400)):
        row = {"text": text, "condition": "AB"[n % 2]}
        if n < 60:
            is_ben = (n % 2 == 1) == (n >= 16)
            row |= {"rater": ["Ana", "Ben"][is_ben], "joy": 3 + truth(text)["joy"] / 2 - 3 * is_ben}
        rows.append(row)
    project = make_rating_project(db, rows, "joy=0..10")
    catch_up(db, project)
    status = project_status(db, project)
    offsets, systems = status.rating_scores.offsets, status.targets_json()["joy"]["by_condition"]
    assert offsets["Ana"]["joy"] - offsets["Ben"]["joy"] == pytest.approx(3, abs=0.4)
    fair = [np.mean([truth(row["text"])["joy"] / 2 for row in rows[k::2]]) for k in (0, 1)]
    assert systems["A"]["mean"] - systems["B"]["mean"] == pytest.approx(fair[0] - fair[1], abs=0.4)


def test_the_model_gives_every_text_a_value_with_no_trainer(db):
    rows = [{"text": text} | (truth(text) if n < 40 else {}) for n, text in enumerate(reviews(60))]
    assert rating_model(db, make_rating_project(db, rows[35:], *TARGETS)) is None
    project = make_rating_project(db, rows, *TARGETS)
    with db.read() as tx:
        unrated = list(segments.in_order(tx, project.id))[40:]
    found = model_values(rating_model(db, project), unrated)
    wanted = [truth(segment.source) for segment in unrated]
    pairs = list(zip(found, wanted, strict=True))
    assert np.mean([abs(ours["joy"].value - true["joy"]) for ours, true in pairs]) < 1.5
    assert all(0 <= x["joy"].low <= x["joy"].value <= x["joy"].high <= 10 for x in found)
    assert np.mean([ours["mood"].value == true["mood"] for ours, true in pairs]) > 0.7
    assert all(0.5 <= x["mood"].probability <= 1 for x in found)
