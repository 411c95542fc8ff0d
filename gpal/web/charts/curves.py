"""Plotly figures as plain dicts: `plotly.graph_objects` is too slow to run every second."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import zip_longest
from textwrap import wrap
from typing import Any, Literal

from gpal.formats.tables.delimited import write_csv
from gpal.service.projects.curves import Curves

Figure = dict[str, Any]
Values = Sequence[float | None]
Axis = Literal["labels", "hours"]

# Each can be read on the light theme and on the dark one.
BLUE = "#3b78d8"
GREY = "#8a8f98"
ORANGE = "#e07b1a"
GREEN = "#1f9d6b"
_GRID = "rgba(128,128,128,0.2)"
_CLEAR = "rgba(0,0,0,0)"
#: Up to this many points, each has a marker: a line alone would hide a single one.
_FEW_POINTS = 12
_HOVER_WIDTH, _HOVER_LINES = 50, 4
_LEAD = "Lead over the constant"

AXIS_TITLES: dict[Axis, str] = {"labels": "Labels", "hours": "Translator hours"}


@dataclass(frozen=True)
class Curve:
    """None, or a value that is not finite, leaves a gap. `colour` is #rrggbb."""

    name: str
    x: Sequence[float]
    y: Values
    band: tuple[Values, Values] | None = None
    colour: str = BLUE
    dashed: bool = False
    #: A text for each point, shown on hovering.
    texts: Sequence[str] = ()
    #: Plotly's attributes, in place of the usual ones.
    style: Mapping[str, Any] = field(default_factory=dict)
    #: Whether it is drawn in a second panel, under the others.
    below: bool = False


def chart(
    traces: list[Figure],
    points: Iterable[Mapping[str, Any]],
    *,
    x_title: str,
    view: str,
    y_title: str = "",
    height: int = 270,
    **layout: Any,
) -> Figure:
    """Return a chart whose zoom lasts while `view` is the same.

    `points` are the rows of its CSV, by the keys of `_as_csv`. `layout` is Plotly's.
    """
    axis = {"gridcolor": _GRID, "zerolinecolor": _GRID, "automargin": True, "visible": bool(traces)}
    usual = {
        "uirevision": view,
        # Not Plotly's own `height`, which would stop the width from following the page.
        "meta": {"height": height, "csv": _as_csv(list(points), x_title, y_title)},
        "margin": {"l": 36, "r": 8, "t": 28, "b": 40},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "xaxis": axis | {"title": {"text": as_text(x_title), "standoff": 6}, "showgrid": False},
        "yaxis": axis
        | {"title": {"text": as_text(y_title), "standoff": 8}, "ticklabelstandoff": 4},
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#262730", "font": {"color": "#fafafa"}},
    }
    return {"data": traces, "layout": usual | layout}


def line_chart(curves: Sequence[Curve], *, empty: str = "", **options: Any) -> Figure:
    """Return a `chart` of the curves. With none, it says `empty`."""
    middle = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
    said = [] if curves else [middle | {"text": as_text(empty)}]
    usual: Figure = {"showlegend": True, "hovermode": "x unified", "annotations": said}
    points = [point for curve in curves for point in _points(curve)]
    return chart([*map(_band, curves), *map(_line, curves)], points, **usual | options)


def learning_curve(curves: Curves, metric: str, axis: Axis, view: str) -> Figure:
    """Return the chart of one metric for the model and the constant, above the model's lead.

    The lead has the band, since two bands on the same labels would overlap and hide it. Where
    the constant has no score, there is no lead, and the model has the band.
    """
    drawn = []
    x = curves.labels if axis == "labels" else [s / 3600 for s in curves.seconds]
    model, constant, lead = (curves[of][metric] for of in ("model", "baseline", "lead"))
    if _has_values(model.value):
        band = None if _has_values(lead.value) else (model.low, model.high)
        drawn.append(Curve("Model", x, model.value, band))
    if _has_values(constant.value):
        drawn.append(Curve("Constant", x, constant.value, colour=GREY, dashed=True))
    if _has_values(lead.value):
        band, style = (lead.low, lead.high), {"showlegend": False}
        drawn.append(Curve(_LEAD, x, lead.value, band, GREEN, style=style, below=True))
    figure = line_chart(
        drawn, x_title=AXIS_TITLES[axis], view=f"{view} {axis}", empty="No scores yet", height=350
    )
    if _has_values(lead.value):
        _add_lead_panel(figure["layout"])
    return figure


def _add_lead_panel(layout: Figure) -> None:
    zero = {"rangemode": "tozero", "zerolinecolor": GREY, "zerolinewidth": 2}
    layout["yaxis2"] = layout["yaxis"] | zero | {"domain": [0, 0.4]}
    layout["yaxis"]["domain"], layout["xaxis"]["anchor"] = [0.53, 1], "y2"
    layout["hoversubplots"] = "axis"
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 0.4, "yanchor": "bottom"}
    layout["annotations"] = [place | {"text": _LEAD, "showarrow": False}]


def _has_values(values: Values) -> bool:
    return any(value is not None for value in _finite(values))


def _line(curve: Curve) -> dict[str, Any]:
    y = _finite(curve.y)
    lines = (
        wrap(text, _HOVER_WIDTH, max_lines=_HOVER_LINES, placeholder="…") for text in curve.texts
    )
    return {
        "name": as_text(curve.name),
        "legendgroup": curve.name,
        "yaxis": "y2" if curve.below else "y",
        "x": list(curve.x),
        "y": y,
        "mode": "lines+markers" if len(y) - y.count(None) <= _FEW_POINTS else "lines",
        "line": {"color": curve.colour, "width": 2, "dash": "dot" if curve.dashed else "solid"},
        "text": ["<br>".join(map(as_text, each)) for each in lines],
        "yhoverformat": ".3f",
        **curve.style,
    }


def _band(curve: Curve) -> dict[str, Any]:
    """One closed outline: out along the upper edge, and back along the lower."""
    edges = ((point["x"], point["low"], point["high"]) for point in _points(curve))
    known = [edge for edge in edges if None not in edge]
    outline = [(x, high) for x, _, high in known] + [(x, low) for x, low, _ in reversed(known)]
    red, green, blue = bytes.fromhex(curve.colour[1:])
    return {
        "legendgroup": curve.name,
        "yaxis": "y2" if curve.below else "y",
        "x": [x for x, _ in outline],
        "y": [y for _, y in outline],
        "mode": "none",
        "fill": "toself",
        "fillcolor": f"rgba({red},{green},{blue},0.16)",
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _points(curve: Curve) -> list[dict[str, Any]]:
    low, high = map(_finite, curve.band or ((), ()))
    rows = zip_longest(curve.x, _finite(curve.y), low, high, curve.texts)
    keys = "series", "x", "y", "low", "high", "text"
    return [dict(zip(keys, (curve.name, *row), strict=True)) for row in rows]


def _as_csv(points: Sequence[Mapping[str, Any]], x_title: str, y_title: str) -> str:
    def header(axis: str, title: str) -> str:
        return title or ("Name" if points and isinstance(points[0][axis], str) else "Value")

    headers = {"series": "Series", "x": header("x", x_title), "y": header("y", y_title)}
    headers |= {"z": "Value", "low": "Low", "high": "High", "text": "Text"}
    used = [k for k in headers if k in "xy" or any(x.get(k) is not None for x in points)]
    rows = ([point.get(key) for key in used] for point in points)
    return write_csv([headers[key] for key in used], rows).decode()


def _finite(values: Values) -> list[float | None]:
    return [value if value is not None and math.isfinite(value) else None for value in values]


def as_text(text: str) -> str:
    """Plotly reads tags, links among them, in any text."""
    return escape(text, quote=False)
