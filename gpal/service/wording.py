"""Numbers, durations and moments in words."""

import time

from gpal.service.time_estimate import TimeEstimate

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Return "1 segment" or "1,200 segments". Give the `plural` if it is not the noun and an s."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


def interval(span: TimeEstimate) -> str:
    """Return `low`–`high`, in the unit that `duration` gives the span's `seconds`."""
    unit = duration(span.seconds).split()[1]
    size, form = {"s": (1, ".0f"), "min": (60, ".0f"), "h": (3600, ",.1f")}[unit]
    return f"{span.low / size:{form}}–{span.high / size:{form}} {unit}"


def chance(probability: float) -> str:
    """Return a percentage, but never 0% or 100%: no model is that sure."""
    if 0.01 <= probability <= 0.99:
        return f"{probability:.0%}"
    return "under 1%" if probability < 0.01 else "over 99%"


def moment(at: float | None) -> str:
    """Return a time relative to now, since the server does not know the reader's time zone."""
    if at is None:
        return "at an unknown time"
    ahead = at - time.time()
    for unit, length in _UNITS:
        if abs(ahead) >= length:
            span = count(round(abs(ahead) / length), unit)
            return f"in {span}" if ahead > 0 else f"{span} ago"
    return "within a minute" if ahead > 1 else "just now"


def shortened(text: str, most: int = 160) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
