import csv
import io

from gpal.web.charts.curves import Curve, line_chart
from gpal.web.charts.evaluation import predicted_against_actual
from gpal.web.charts.rows import bars, correlation_map, interval_chart


def table(figure):
    return list(csv.reader(io.StringIO(figure["layout"]["meta"]["csv"].removeprefix("\ufeff"))))


def test_a_curve_has_its_band_beside_it_even_where_x_repeats():
    band = [0.5, None, 2.5, 3.5], [1.5, None, 3.5, 4.5]
    curves = [Curve("=A&B", [1, 2, 3, 3], [1.25, None, 3.25, 4.25], band), Curve("C", [1], [-2.5])]
    assert table(line_chart(curves, x_title="Labels", y_title="r < 1", view="")) == [
        ["Series", "Labels", "r < 1", "Low", "High"],
        ["'=A&B", "1", "1.25", "0.5", "1.5"],
        ["'=A&B", "2", "", "", ""],
        ["'=A&B", "3", "3.25", "2.5", "3.5"],
        ["'=A&B", "3", "4.25", "3.5", "4.5"],
        ["C", "1", "-2.5", "", ""],
    ]


def test_bars_have_their_names_and_errors():
    assert table(bars({"<b>": (1.5, 0.25)}, "Gain", "")) == [
        ["Gain", "Name", "Low", "High"],
        ["1.5", "<b>", "1.25", "1.75"],
    ]


def test_a_heat_map_has_names_in_full():
    long = "María de los Ángeles Fernández"
    rows = table(correlation_map(["@Ana", long], [[1, 0.5], [0.5, 1]], ""))
    assert (len(rows), rows[2]) == (5, [long, "'@Ana", "0.5"])


def test_points_have_their_sentences():
    rows = table(predicted_against_actual([1.5], [2.5], ['=cmd("a<br>b")'], ""))
    assert rows[1] == ["Sentences", "1.5", "2.5", '\'=cmd("a<br>b")']


def test_ratios_have_their_names_and_intervals():
    assert table(interval_chart([("007", 1.5, 1.25, 2.5)], "Speed", "", 270)) == [
        ["Speed", "Name", "Low", "High"],
        ["1.5", "007", "1.25", "2.5"],
    ]
