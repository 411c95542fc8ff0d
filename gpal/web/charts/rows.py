"""Figures with a row for each name: a translator, a condition, a target or a feature."""

from collections.abc import Mapping, Sequence

from gpal.service.wording import shortened
from gpal.web.charts.curves import BLUE, GREY, Figure, as_text, chart

#: Pixels for the slanted names under a heat map.
_SLANTED_NAMES = 90


def interval_chart(
    rows: Sequence[tuple[str, float, float, float]],
    x_title: str,
    view: str,
    height: int,
    series: str | None = None,
    line_at: float = 1,
) -> Figure:
    """Return a dot and a bar for each name, value, low and high, and a line: at 1 for ratios."""
    dots = {
        "name": series,
        "x": [value for _, value, _, _ in rows],
        "y": list(range(len(rows))),
        "error_x": {
            "array": [high - value for _, value, _, high in rows],
            "arrayminus": [value - low for _, value, low, _ in rows],
        },
        "mode": "markers",
        "marker": {"color": BLUE, "size": 9},
        "hovertemplate": "%{x:.2f}<extra></extra>",
    }
    points = (dict(zip(("y", "x", "low", "high"), row, strict=True), series=series) for row in rows)
    same = {"type": "line", "x0": line_at, "x1": line_at, "yref": "paper", "y0": 0, "y1": 1}
    shapes = [same | {"line": {"color": GREY, "dash": "dot"}}]
    figure = chart([dots], points, x_title=x_title, view=view, height=height, shapes=shapes)
    figure["layout"]["yaxis"] |= _names([name for name, *_ in rows]) | {"autorange": "reversed"}
    return figure


def bars(values: Mapping[str, tuple[float, float]], x_title: str, view: str) -> Figure:
    """Return a bar for each name's value and error, from the top down in the order given."""
    lengths, errors = map(list, zip(*values.values(), strict=True))
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": lengths,
        "y": list(map(as_text, values)),
        "error_x": {"array": errors, "color": GREY, "thickness": 1.5, "width": 2},
        "marker": {"color": BLUE},
        "hovertemplate": "%{x:.4f}<extra></extra>",
    }
    points = ({"x": x, "y": y, "low": x - e, "high": x + e} for y, (x, e) in values.items())
    figure = chart([trace], points, x_title=x_title, view=view, height=340)
    figure["layout"]["xaxis"]["showgrid"] = True
    figure["layout"]["yaxis"] |= {"type": "category", "autorange": "reversed", "dtick": 1}
    return figure


def correlation_map(
    names: Sequence[str], correlations: Sequence[Sequence[float]], view: str
) -> Figure:
    cells = {
        "type": "heatmap",
        "z": correlations,
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, "#f0b070"], [0.5, "#f4f4f4"], [1, "#8ab2ee"]],  # pale, under dark text
        "textfont": {"color": "#1a1a1a"},
        "colorbar": {"thickness": 12, "outlinewidth": 0},
        "texttemplate": "%{z:.2f}" if len(names) <= 10 else "",
        "hovertemplate": "%{y} and %{x}: %{z:.2f}<extra></extra>",
        "xgap": 2,
        "ygap": 2,
    }
    points = (
        {"x": x, "y": y, "z": z}
        for y, row in zip(names, correlations, strict=True)
        for x, z in zip(names, row, strict=True)
    )
    figure = chart(
        [cells], points, x_title="", view=view, height=max(270, 22 * len(names)) + _SLANTED_NAMES
    )
    figure["layout"]["xaxis"] |= _names(names)
    figure["layout"]["yaxis"] |= _names(names) | {"autorange": "reversed", "showgrid": False}
    return figure


def _names(names: Sequence[str]) -> Figure:
    """As tick labels: on a category axis, Plotly would take a name such as 007 for a number."""
    labels = [as_text(shortened(name, 24)) for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": labels, "ticks": "", "zeroline": False}
