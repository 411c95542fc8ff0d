"""The hours spent and forecast over time, against the quote."""

from collections.abc import Sequence

from gpal.service.pricing.tracking.history import ForecastPoint
from gpal.web.charts.curves import GREY, ORANGE, Curve, Figure, line_chart

_UNITS = (("Days", 86400), ("Hours", 3600), ("Minutes", 60))


def forecast_chart(
    points: Sequence[ForecastPoint], quoted_seconds: float | None, view: str
) -> Figure:
    """Time runs from the first point, since the server does not know the reader's time zone."""
    elapsed = [point.at - points[0].at for point in points]
    longest = max(elapsed, default=0)
    unit, length = next((each for each in _UNITS if longest >= 2 * each[1]), _UNITS[-1])
    x = [seconds / length for seconds in elapsed]
    curves = []
    if points:
        hours = [(p.spent, p.forecast.seconds, p.forecast.low, p.forecast.high) for p in points]
        spent, total, low, high = ([s / 3600 for s in each] for each in zip(*hours, strict=True))
        curves = [Curve("Forecast", x, total, (low, high)), Curve("Spent", x, spent, colour=GREY)]
    if points and quoted_seconds:
        quoted = [quoted_seconds / 3600] * len(x)
        curves.append(Curve("Quoted", x, quoted, colour=ORANGE, dashed=True))
    return line_chart(
        curves,
        x_title=f"{unit} since the first forecast",
        y_title="Hours of post-editing",
        view=f"{view} {unit}",
        empty="No forecast was recorded for these segments",
    )
