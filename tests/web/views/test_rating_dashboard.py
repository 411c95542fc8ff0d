import json

from gpal.service.projects.status import project_status
from gpal.service.trainer.stand_in import catch_up
from tests.projects import make_rating_project
from tests.service.trainer.test_ratings import TARGETS, reviews, truth


def dots(tab, key):
    figure = json.loads(tab.components[f"chart-{key}"]["figure"])
    return dict(zip(figure["layout"]["yaxis"]["ticktext"], figure["data"][0]["x"], strict=True))


def test_it_shows_the_chosen_targets_curves_and_averages(db, visit):
    project = make_rating_project(db, 5, *TARGETS)
    assert "Nothing is rated yet" in visit(db, "dashboard", project=project.slug).text

    rows = [
        {"text": text, "condition": ["<b>A", "B"][n % 2]}
        | (truth(text) | {"rater": ["Ana", "Ben"][n // 2 % 2]} if n < 20 else {})
        for n, text in enumerate(reviews(60))
    ]
    project = make_rating_project(db, rows, *TARGETS)
    catch_up(db, project)
    known = project_status(db, project).targets_json()
    tab = visit(db, "dashboard", project=project.slug)
    assert tab.figures["Texts rated"] == "20 of 60"
    assert tab.figures["MAE"] == f"{known['joy']['mae']:.2f}"
    shown = tab.table("Averages")
    assert shown["Target"] == ["joy", "anger", "mood: good", "mood: bad"]
    assert shown["90% interval"][0] == f"{known['joy']['low']:.2f} to {known['joy']['high']:.2f}"
    assert dots(tab, "by-condition")["&lt;b&gt;A"] == known["joy"]["by_condition"]["<b>A"]["mean"]
    assert "chart-correlations" in tab.components and "Offset" in tab.table("Raters")
    assert not any(word in tab.text.lower() for word in ("hour", "translator", "post-edit"))

    tab.fill("Target", "mood").run().fill("Class", "bad").run()
    assert tab.figures["Accuracy"] == f"{known['mood']['accuracy']:.2f}"
    assert (
        dots(tab, "by-condition")["B"] == 100 * known["mood"]["by_condition"]["B"]["shares"]["bad"]
    )
