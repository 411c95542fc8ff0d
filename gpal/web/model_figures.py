"""The figures of a cross-validation's report."""

from collections.abc import Mapping, Sequence
from textwrap import wrap

from gpal.web.figures import BLUE, GREY, ORANGE, Curve, Figure, as_text, line_chart

_HEIGHT = 340
_HOVER_WIDTH, _HOVER_LINES = 50, 4


def calibration(levels: Sequence[float], coverage: Sequence[float], view: str) -> Figure:
    promised, found = ([100 * share for share in shares] for shares in (levels, coverage))
    curves = [Curve("Model", promised, found), _diagonal("Ideal", promised)]
    return line_chart(
        curves, x_title="Interval, %", y_title="Times inside it, %", view=view, height=_HEIGHT
    )


def predicted_against_actual(
    predicted: Sequence[float], actual: Sequence[float], sentences: Sequence[str], view: str
) -> Figure:
    """On log axes, unless a model with no warp has predicted a rate of zero or less."""
    figure = line_chart(
        [_diagonal("Exact", [min(predicted), max(predicted)])],
        x_title="Predicted seconds per token",
        y_title="Actual seconds per token",
        view=view,
        height=_HEIGHT,
    )
    lines = (
        wrap(text, _HOVER_WIDTH, max_lines=_HOVER_LINES, placeholder="…") for text in sentences
    )
    points = {
        "name": "Sentences",
        "x": list(predicted),
        "y": list(actual),
        "text": ["<br>".join(map(as_text, each)) for each in lines],
        "mode": "markers",
        "marker": {"color": BLUE, "size": 5, "opacity": 0.5},
        "hovertemplate": "%{text}<br>Predicted %{x:.2f}, actual %{y:.2f}<extra></extra>",
    }
    figure["data"].insert(0, points)
    figure["layout"]["hovermode"] = "closest"
    if min(predicted) > 0:
        for axis in ("xaxis", "yaxis"):
            figure["layout"][axis] |= {"type": "log", "minorloglabels": "complete"}
    return figure


def warp(rates: Sequence[float], warped: Sequence[float], view: str) -> Figure:
    curves = [Curve("Warp", rates, warped)]
    return line_chart(
        curves, x_title="Seconds per token", y_title="Warped rate", view=view, height=_HEIGHT
    )


def bars(values: Mapping[str, float], x_title: str, view: str) -> Figure:
    """From the top down, in the order given."""
    figure = line_chart([], x_title=x_title, view=view, height=_HEIGHT)
    names, lengths = list(map(as_text, values)), list(values.values())
    figure["data"] = [
        {
            "type": "bar",
            "orientation": "h",
            "x": lengths,
            "y": names,
            "marker": {"color": BLUE},
            "hovertemplate": "%{x:.4f}<extra></extra>",
        }
    ]
    layout = figure["layout"]
    layout |= {"showlegend": False, "hovermode": "closest", "annotations": []}
    layout["xaxis"] |= {"visible": True, "showgrid": True}
    layout["yaxis"] |= {"visible": True, "type": "category", "autorange": "reversed", "dtick": 1}
    return figure


def distribution(
    seconds: Sequence[float],
    density: Sequence[float],
    interval: tuple[float, float],
    actual: float,
    view: str,
) -> Figure:
    """A sentence's predicted time, with its 80% interval shaded."""
    top = max(density)
    curves = [
        Curve("Predicted", seconds, density),
        Curve("80% interval", interval, (0, 0), band=((0, 0), (top, top)), colour=GREY),
        Curve("Actual time", (actual, actual), (0, top), colour=ORANGE),
    ]
    figure = line_chart(curves, x_title="Seconds", y_title="Probability per second", view=view)
    predicted = next(trace for trace in figure["data"] if trace.get("name") == "Predicted")
    predicted["line"]["shape"] = "spline"
    figure["layout"]["hovermode"] = "closest"
    return figure


def _diagonal(name: str, x: Sequence[float]) -> Curve:
    return Curve(name, x, x, colour=GREY, dashed=True)
