"""A job's standing in words, for the dashboard, the overview and `gpal status`."""

from gpal.service.pricing.amounts import written
from gpal.service.pricing.tracking.overview import PastQuotes
from gpal.service.pricing.tracking.results import TrackedQuote, Tracking
from gpal.service.wording import chance, count, duration, interval, shortened


def offered(quote: TrackedQuote) -> str:
    """Return the hours and price that the client got."""
    hours = f"{written(quote.hours)} h"
    if quote.allowance:
        hours += f" with {100 * quote.allowance:g}% allowance"
    return hours if quote.price is None else f"{hours}, {written(quote.price, quote.currency)}"


def forecast(job: Tracking) -> str:
    if job.is_finished:
        return duration(job.spent.seconds)
    if not job.forecast:
        return "–"
    return f"{duration(job.forecast.seconds)} (90%: {interval(job.forecast)})"


def deadline(job: Tracking, quote: TrackedQuote) -> str:
    if quote.deadline_chance is None:
        return "–"
    if job.is_finished:
        return "Met" if quote.deadline_chance else "Missed"
    return chance(quote.deadline_chance)


def due(quote: TrackedQuote) -> str:
    day = quote.deadline
    return f"{day.day} {day:%b %Y}" if day else "the hours available"


def difference(seconds: float, quoted: float) -> str:
    change = seconds / quoted - 1
    size = f"{abs(change):.0%}" if abs(change) >= 0.01 else "less than 1%"
    return f"{size} {'over' if change > 0 else 'under'}"


def outcome(job: Tracking, quote: TrackedQuote) -> str:
    if quote.state == "finished":
        side = "above" if job.spent.seconds > quote.predicted.high else "below"
        gap = difference(job.spent.seconds, quote.editing_seconds)
        return f"{gap} the quote, {'inside' if quote.inside else side} the interval"
    return {
        "open": "not finished",
        "replaced": "replaced by a later quote",
        "incomparable": "not judged: the work that was timed is not what was quoted",
        "hindsight": "not judged: it was quoted after the work",
    }[quote.state]


def warnings(job: Tracking) -> list[str]:
    quote, said = job.quote, []
    if quote and job.awaiting_mt:
        said.append(
            f"“{shortened(quote.name, 60)}” was quoted as post-editing, and the MT for "
            f"{count(job.awaiting_mt, 'segment')} is still to be fetched. Until then, the time "
            "left is that of translating from scratch."
        )
    if quote and "overrun" in quote.warnings:
        lead = f"is likely to be overrun (chance: {chance(quote.overrun_chance)})"
        if job.spent.seconds > quote.editing_seconds:
            lead = f"is overrun already, with {duration(job.spent.seconds)} spent"
        said.append(
            f"The quote for “{shortened(quote.name, 60)}” {lead}. The forecast is "
            f"{forecast(job)}, against {duration(quote.editing_seconds)} quoted."
            + " Fetching the MT should shorten it."
            * bool(job.awaiting_mt)
        )
    if quote and "deadline" in quote.warnings:
        late = chance(1 - (quote.deadline_chance or 0))
        said.append(
            f"The deadline for “{shortened(quote.name, 60)}” ({due(quote)}) is likely to be "
            f"missed (chance: {late})."
        )
    return said


def notes(job: Tracking, quote: TrackedQuote) -> list[str]:
    """Return what a reader must know to compare the forecast with the quote."""
    said = []
    if job.not_imported:
        said.append(
            f"Still to be imported, under the same name: {shortened(', '.join(job.not_imported))}."
        )
    if job.segments != quote.segments:
        said.append(
            f"The quote is for {count(quote.segments, 'segment')}, and the job now has "
            f"{job.segments:,}."
        )
    if job.unquoted:
        said.append(f"Outside this quote: {count(job.unquoted, 'unfinished segment')}.")
    if job.follows_quote:
        said.append("The forecast follows the quote until the model has times from this job.")
    return said


def what_counts(job: Tracking) -> str:
    spent, quote = job.spent, job.quote
    counted = "Spent is post-editing time" + (" on the quoted segments" if quote else "")
    if spent.flagged:
        counted += f", with {duration(spent.flagged)} that is flagged"
    apart = {"review": spent.review, "overlap": spent.overlap, "excluded times": spent.excluded}
    listed = ", ".join(f"{name} {duration(seconds)}" for name, seconds in apart.items() if seconds)
    said = f"{counted}. Not counted: {listed or 'review'} and imported history."
    if quote and quote.allowance:
        allowed = duration(quote.editing_seconds * quote.allowance)
        said += f" The allowance for review and breaks, {allowed}, is left out of both sides."
    return said


def summary(past: PastQuotes) -> str:
    return (
        f"{past.inside:,} of {past.quotes:,} ended inside their 90% interval, and {past.overrun:,} "
        f"ran over. In all, {duration(past.spent_seconds)} were spent against "
        f"{duration(past.quoted_seconds)} quoted: "
        f"{difference(past.spent_seconds, past.quoted_seconds)}."
    )


def report(job: Tracking) -> list[str]:
    """Return the lines that `gpal status` prints."""
    lines = []
    if job.forecast and not job.is_finished:
        lines.append(f"Forecast: {forecast(job)}, of which {duration(job.spent.seconds)} is spent.")
    if quote := job.quote:
        lines.append(f"Quote sent for {quote.name}: {offered(quote)}.")
        if job.is_finished:
            lines.append(f"It took {forecast(job)}, {outcome(job, quote)}.")
        else:
            lines.append(f"Chance of an overrun: {chance(quote.overrun_chance)}.")
        if quote.deadline_chance is not None:
            lines.append(f"Meeting the deadline ({due(quote)}): {deadline(job, quote).lower()}.")
        lines += notes(job, quote)
    return lines
