"""A job's forecasts over time, kept sparsely."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from gpal.errors import ConflictError
from gpal.service.pricing.tracking.scope import QuoteScope
from gpal.service.pricing.tracking.work import work_on
from gpal.service.time_estimate import TimeEstimate
from gpal.store import tracking
from gpal.store.database import Database, Transaction
from gpal.store.schema import Forecast

#: Under one sent quote, or under none.
MAX_FORECASTS = 200
#: The wait between two is a hundredth of the time since the first, within these seconds.
_LEAST_WAIT, _MOST_WAIT = 2.0, 900.0


class ForecastPoint(NamedTuple):
    at: float
    spent: float
    forecast: TimeEstimate


def record_forecast(db: Database, project_id: int) -> None:
    """Store the present forecast if one is due. Past `MAX_FORECASTS`, an old one makes room."""
    with db.read() as tx:
        sent_id, scope = next(iter(tracking.scopes(tx, project_id).items()), (None, None))
        earlier = tracking.forecasts(tx, project_id, [sent_id])
        found = tracking.time_left(tx, project_id)
        if not (found and _is_due(earlier)):
            return
        work = work_on(tx, project_id, QuoteScope(**scope) if scope else None, found[0][1])
    if not work.remaining or work.is_finished:
        return
    with suppress(ConflictError), db.write() as tx:  # the quote or the project may be gone
        times = dict(work.remaining, spent=work.spent.seconds)
        tx.add(Forecast(project_id=project_id, sent_quote_id=sent_id, **times))
        if len(earlier) >= MAX_FORECASTS and (spare := tx.get(Forecast, _least_missed(earlier))):
            tx.delete(spare)


def recorded(tx: Transaction, project_id: int, *, whole_job: bool) -> list[ForecastPoint]:
    """Return the forecasts for the segments of the latest sent quote, oldest first.

    If these are the project's `whole_job`, the forecasts that were made with no quote count too.
    """
    scopes = tracking.scopes(tx, project_id)
    segments = {id_: (scope["files"], scope["since"]) for id_, scope in scopes.items()}
    alike = [id_ for id_ in segments if segments[id_] == segments[max(segments)]]
    return [
        ForecastPoint(
            row.created_at,
            row.spent,
            TimeEstimate(
                seconds=row.spent + row.seconds, low=row.spent + row.low, high=row.spent + row.high
            ),
        )
        for row in tracking.forecasts(tx, project_id, [*alike, None] if whole_job else alike)
    ]


def _is_due(earlier: Sequence[Forecast]) -> bool:
    if not earlier:
        return True
    now = time.time()
    wait = min(max((now - earlier[0].created_at) / 100, _LEAST_WAIT), _MOST_WAIT)
    return abs(now - earlier[-1].created_at) >= wait


def _least_missed(rows: Sequence[Forecast]) -> int:
    """Return the id of the row whose neighbours are closest in time."""
    threes = zip(rows, rows[1:], rows[2:], strict=False)
    return min(threes, key=lambda three: three[2].created_at - three[0].created_at)[1].id
