import json
import math

import plotly.graph_objects as go

from gpal.service.projects.curves import Curves
from gpal.web.charts import evaluation, rows
from gpal.web.charts.curves import Curve, learning_curve, line_chart

SCORES = {"value": [2.0, 1.0], "low": [1.5, 0.75], "high": [2.5, 1.25]}
NONE = dict.fromkeys(SCORES, (None, None))
CURVES = Curves(
    labels=[5, 6],
    seconds=[1800, 5400],
    model={"nlpd": SCORES, "r": SCORES},
    baseline={"nlpd": SCORES, "r": NONE},
    lead={"nlpd": {"value": [0, 0.2], "low": [-0.1, 0.1], "high": [0.1, 0.3]}, "r": NONE},
)


def lines(figure):
    return {trace["name"]: trace for trace in figure["data"] if "name" in trace}


def test_plotly_accepts_every_attribute():
    assert len(go.Figure(learning_curve(CURVES, "nlpd", "labels", "job")).data) == 6
    assert go.Figure(learning_curve(Curves(), "nlpd", "labels", "job")).layout.annotations


def test_hours_are_another_view_of_the_same_scores():
    labels, hours = (learning_curve(CURVES, "nlpd", axis, "job") for axis in ("labels", "hours"))
    assert lines(labels)["Model"]["x"] == [5, 6]
    assert lines(hours)["Model"]["x"] == [0.5, 1.5]
    assert labels["layout"]["uirevision"] != hours["layout"]["uirevision"]


def test_a_curve_with_no_values_is_left_out():
    assert list(lines(learning_curve(CURVES, "r", "labels", "job"))) == ["Model"]


def test_the_lead_has_the_only_band_and_a_panel_of_its_own():
    def bands(metric):
        traces = learning_curve(CURVES, metric, "labels", "job")["data"]
        return [(each["yaxis"], each["y"]) for each in traces if "fill" in each and each["y"]]

    assert bands("nlpd") == [("y2", [0.1, 0.3, 0.1, -0.1])]
    assert bands("r") == [("y", [2.5, 1.25, 0.75, 1.5])]


def test_values_that_are_not_numbers_leave_gaps():
    curve = Curve("a", [1, 2, 3], [1, math.nan, 3], band=([0, None, 2], [2, math.inf, 4]))
    figure = line_chart([curve], x_title="x", view="v")
    band, line = json.loads(json.dumps(figure, allow_nan=False))["data"]
    assert line["y"] == [1, None, 3]
    assert (band["x"], band["y"]) == ([1, 3, 3, 1], [2, 4, 2, 0])


def test_markup_is_escaped():
    figure = line_chart([Curve("<b>A&B</b>", [1], [1])], x_title="<i>", view="v")
    assert list(lines(figure)) == ["&lt;b&gt;A&amp;B&lt;/b&gt;"]
    assert figure["layout"]["xaxis"]["title"]["text"] == "&lt;i&gt;"


def test_a_wide_log_axis_has_few_ticks():
    figure = evaluation.predicted_against_actual([1, 3], [0.3, 12], ["a", "b"], "run")
    layout = go.Figure(figure).layout
    assert (layout.xaxis.dtick, layout.yaxis.dtick) == (None, "D2")


def test_bars_carry_their_errors():
    (bars,) = go.Figure(rows.bars({"a": (2, 0.5), "b": (1, 0.25)}, "x", "run")).data
    assert (bars.y, bars.x, bars.error_x.array) == (("a", "b"), (2, 1), (0.5, 0.25))
