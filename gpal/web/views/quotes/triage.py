"""The sentences of a quote that are probably quicker to translate from scratch."""

import streamlit as st

from gpal.service.estimating import quotes
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing.workbooks import triage_workbook
from gpal.service.wording import chance, count, duration, shortened
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.downloads import download

_ROWS_SHOWN = 20
_ASSUMED_RATE = 350.0
_HEADERS = (
    *("Id", "Source", "MT"),
    *("Post-editing (s)", "From scratch (s)", "Saved (s)", "Chance it is slower"),
)


def show_triage(job_id: int, quote: Quote) -> None:
    frame.section(
        "Quicker from scratch", "Sentences whose MT is likely to be more trouble than help."
    )
    usual = quote.scratch_rate or _ASSUMED_RATE
    origin = "measured in this project" if quote.scratch_rate else "assumed"
    typed = st.number_input(
        "Source words an hour, from scratch",
        *(1, 100_000, None, 50),
        placeholder=f"{usual:,.0f}, {origin}",
        key=f"scratch rate of quote {job_id}",
        width=320,
    )
    rate, times = typed or usual, quotes.saved_times(database(), job_id)
    found = times.triage(rate, _ROWS_SHOWN)
    if not found.count:
        plain.text("None: at that rate, every sentence is probably quicker to post-edit.")
        return
    plain.text(
        f"Translating {count(found.count, 'sentence')} afresh would save about "
        f"{duration(found.seconds_saved)}."
    )
    download(
        "Download the list",
        f"triage-{job_id}.xlsx",
        lambda: triage_workbook(times.triage(rate), synthetic=quote.synthetic),
    )
    rows = [
        [
            *(row.id, shortened(row.source, 90), shortened(row.mt, 90)),
            *(f"{each:,.1f}" for each in (row.mean, row.scratch_seconds, row.seconds_saved)),
            chance(row.probability),
        ]
        for row in found.rows
    ]
    sums = {"Total": found.seconds_saved}
    if others := found.count - len(rows):
        rest = found.seconds_saved - sum(row.seconds_saved for row in found.rows)
        sums = {count(others, "other"): rest, **sums}
    rows += [["", name, "", "", "", f"{seconds:,.1f}", ""] for name, seconds in sums.items()]
    plain.table("Triage", _HEADERS, rows, _HEADERS[3:])
