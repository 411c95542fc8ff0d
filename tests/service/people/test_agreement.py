import random

import pytest
from nltk.metrics import agreement as peer
from nltk.metrics import binary_distance, interval_distance

from gpal.service import projects
from gpal.service.people.agreement import Departure, agreement
from tests.projects import make_rating_project, rate


def test_alpha_is_nltks_with_missing_ratings(db):
    rng, rows = random.Random(0), []
    for n in range(60):
        truth = rng.uniform(2, 8)
        for rater in rng.sample("ABCD", rng.randint(1, 4)):
            value = round(truth + rng.uniform(-2, 2), 1)
            topic = rng.choice(["xyz"[n % 3], rng.choice("xyz"), None])
            rows.append({"text": f"Text {n}", "rater": rater, "q": value, "topic": topic})
    found = agreement(db, make_rating_project(db, rows, "q=0..10", "topic=x,y,z"))
    for name, distance in [("q", interval_distance), ("topic", binary_distance)]:
        data = [(row["rater"], row["text"], row[name]) for row in rows if row[name] is not None]
        assert found[name].alpha == pytest.approx(peer.AnnotationTask(data, distance).alpha())


def test_the_rater_who_departs_comes_first(db):
    project = make_rating_project(db, 3, "q=1..5", "topic=x,y")
    projects.set_overlap(db, project, 1.0, people=3)
    for name, value, topic in [("Ana", 4, "x"), ("Ben", 4, "x"), ("Cy", 1, "y")]:
        assert bool(agreement(db, project)) == (name == "Cy")
        for _ in range(3):
            rate(db, project, {"q": value, "topic": topic}, name)
    found = agreement(db, project)
    assert found["q"].raters[:2] == [Departure("Cy", 3, 3, -3), Departure("Ana", 3, 1.5, 1.5)]
    assert found["topic"].raters[:2] == [
        Departure("Cy", 3, 1, None),
        Departure("Ana", 3, 0.5, None),
    ]


def test_nobody_agrees_with_themselves_or_across_systems(db):
    rows = [{"text": "Same.", "quality": 1, "rater": name} for name in ("Ana", "Ana")]
    rows += [{"text": "Unnamed.", "quality": 2}] * 2
    rows += [{"text": "Two.", "quality": 3, "rater": who, "condition": who} for who in "AB"]
    assert agreement(db, make_rating_project(db, rows)) == {}


def test_alpha_is_undefined_if_all_values_are_equal(db):
    rows = [{"id": who, "text": "One.", "quality": 3, "rater": who} for who in "AB"]
    found = agreement(db, make_rating_project(db, rows))["quality"]
    assert (found.alpha, found.texts) == (None, 1)
