"""The figures of a cross-validation's report."""

from collections.abc import Sequence

from gpal.web.charts.curves import BLUE, GREY, ORANGE, Curve, Figure, line_chart

_HEIGHT = 340


def calibration(levels: Sequence[float], coverage: Sequence[float], view: str) -> Figure:
    promised, found = ([100 * share for share in shares] for shares in (levels, coverage))
    curves = [_diagonal("Ideal", (0, 100)), Curve("Model", promised, found)]
    return line_chart(
        curves, x_title="Interval, %", y_title="Times inside it, %", view=view, height=_HEIGHT
    )


def predicted_against_actual(
    predicted: Sequence[float], actual: Sequence[float], sentences: Sequence[str], view: str
) -> Figure:
    """Return a scatter plot, on log axes unless a model with no warp predicted zero or less."""
    style = {
        "mode": "markers",
        "marker": {"color": BLUE, "size": 5, "opacity": 0.5},
        "hovertemplate": "%{text}<br>Predicted %{x:.2f}, actual %{y:.2f}<extra></extra>",
    }
    points = Curve("Sentences", predicted, actual, texts=sentences, style=style)
    figure = line_chart(
        [points, _diagonal("Exact", [min(predicted), max(predicted)])],
        x_title="Predicted seconds per token",
        y_title="Actual seconds per token",
        view=view,
        height=_HEIGHT,
        hovermode="closest",
    )
    if min(predicted) > 0:
        for axis, rates in (("xaxis", predicted), ("yaxis", actual)):
            figure["layout"][axis] |= {"type": "log", "minorloglabels": "complete"}
            if max(rates) > 10 * min(rates):  # ticks at 1, 2 and 5: at every digit they collide
                figure["layout"][axis]["dtick"] = "D2"
    return figure


def warp(rates: Sequence[float], warped: Sequence[float], view: str) -> Figure:
    titles: Figure = {"x_title": "Seconds per token", "y_title": "Warped rate"}
    return line_chart(
        [Curve("Warp", rates, warped)], view=view, height=_HEIGHT, showlegend=False, **titles
    )


def distribution(
    seconds: Sequence[float],
    density: Sequence[float],
    interval: tuple[float, float],
    actual: float,
    view: str,
) -> Figure:
    """Return the chart of a sentence's predicted time, with its 80% interval shaded."""
    top = max(density)
    curves = [
        Curve("Predicted", seconds, density, style={"line": {"color": BLUE, "shape": "spline"}}),
        Curve("80% interval", interval, (0, 0), band=((0, 0), (top, top)), colour=GREY),
        Curve("Actual time", (actual, actual), (0, top), colour=ORANGE),
    ]
    return line_chart(
        curves, x_title="Seconds", y_title="Probability per second", view=view, hovermode="closest"
    )


def _diagonal(name: str, x: Sequence[float]) -> Curve:
    return Curve(name, x, x, colour=GREY, dashed=True, style={"mode": "lines", "hoverinfo": "skip"})
