"""Holding the work on a job against the quote that was sent for it."""

from datetime import datetime

from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing.results import Offer
from gpal.service.pricing.saved import day_of
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.tracking.chances import deadline_chance, overrun_chance
from gpal.service.pricing.tracking.results import QuoteState, Risk, TrackedQuote
from gpal.service.pricing.tracking.scope import QuoteScope
from gpal.service.pricing.tracking.work import JobStanding
from gpal.store.schema import SentQuote

#: An offer at even odds starts with half a chance of an overrun, which is no news.
LIKELY_OVERRUN = 2 / 3
LIKELY_LATE = 1 / 2
#: The share by which the segments with a time may differ in number from those quoted.
_TOLERANCE = 0.05


def judge(
    sent: SentQuote, work: JobStanding, now: datetime, *, replaced: bool, archived: bool
) -> TrackedQuote:
    quote, terms, scope = Quote(**sent.quote), PricingTerms(**sent.terms), QuoteScope(**sent.scope)
    offer, state = Offer(**sent.offer), _state(work, quote, scope, replaced)
    editing = offer.quoted_seconds / (1 + terms.allowance)
    overrun = overrun_chance(work, editing)
    in_time = deadline_chance(work, quote, terms, day_of(scope.quoted_at), now)
    likely: dict[Risk, bool] = {
        "overrun": overrun > LIKELY_OVERRUN,
        "deadline": in_time is not None and 1 - in_time > LIKELY_LATE,
    }
    return TrackedQuote(
        id=sent.id,
        name=quote.name,
        sent_at=sent.created_at,
        segments=quote.segments,
        hours=offer.hours,
        price=offer.price,
        currency=offer.currency,
        allowance=terms.allowance,
        deadline=terms.deadline if terms.available_hours is None else None,
        editing_seconds=editing,
        predicted=scope.predicted,
        state=state,
        overrun_chance=overrun,
        deadline_chance=in_time,
        inside=quote.low <= work.spent.seconds <= quote.high if state == "finished" else None,
        warnings=[risk for risk in likely if likely[risk] and state == "open" and not archived],
    )


def _state(work: JobStanding, quote: Quote, scope: QuoteScope, replaced: bool) -> QuoteState:
    if replaced:
        return "replaced"
    if not work.is_finished:
        return "open"
    if abs(work.finished - work.untimed - quote.segments) > _TOLERANCE * quote.segments:
        return "incomparable"
    return "hindsight" if (work.last_finished_at or 0) < scope.quoted_at else "finished"
