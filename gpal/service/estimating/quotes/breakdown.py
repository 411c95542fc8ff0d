"""A quote's parts: its documents, bands, translators and segments."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gpal.gp.arrays import Ints
from gpal.gp.warps import Warp
from gpal.learning.estimating.costs import Costs
from gpal.learning.estimating.estimate import Estimate, correlations
from gpal.learning.estimating.marginals import Marginals
from gpal.learning.estimating.quote import JobHours
from gpal.learning.estimating.shares import TeamShares
from gpal.learning.models.fitted import FittedModel
from gpal.normal_forms import canonical
from gpal.service.estimating.quotes.job_to_quote import JobToQuote
from gpal.service.estimating.quotes.results import (
    AnotherHour,
    BandTime,
    DocumentTime,
    ExplainedSegment,
    TranslatorTime,
)
from gpal.service.estimating.quotes.segment_times import SegmentTimes
from gpal.service.projects.bands import NAMES
from gpal.service.time_estimate import TimeEstimate
from gpal.service.unmatched import Unmatched
from gpal.text.alignment import unmatched_words

MAX_DOCUMENTS = 500
_WORTHWHILE = 0.05  # of the interval's width
_WARP_POINTS = 2000
_SLOWEST = 10
_GRAIN = 2**-10  # of a second. Its multiples are added with no rounding error.


def bands(job: JobToQuote, sampled: Costs, found: JobHours) -> list[BandTime]:
    """Return the bands that the job has. They add up to its words and seconds exactly.

    If the rows that were predicted are a sample, each band goes at the rate of those in it.
    """
    mean, tokens = found.segments.mean[0], found.segments.tokens[0]
    costs = Costs(job.bands, sampled.by_band)
    seen, rates = sampled.totals(tokens), np.full(len(NAMES), mean.sum() / tokens.sum())
    np.divide(sampled.totals(mean), seen, out=rates, where=seen > 0)
    seconds = rates * costs.totals(costs.shares * np.maximum(job.sentences.tokens, 1))
    seconds = _GRAIN * np.round(seconds * found.total.seconds / seconds.sum() / _GRAIN)
    seconds[seconds.argmax()] += found.total.seconds - seconds.sum()
    words = costs.totals(job.words)
    sizes = np.bincount(costs.bands, minlength=len(NAMES))
    return [
        BandTime(
            name=NAMES[band],
            segments=sizes[band],
            words=round(words[band]),
            share=cost.against_mt,
            learned=cost.times > 0,
            seconds=seconds[band],
        )
        for band, cost in enumerate(costs.by_band)
        if sizes[band]
    ]


def documents(job: JobToQuote) -> list[tuple[str, Ints]]:
    """Return each document's name and segments. Beyond `MAX_DOCUMENTS`, the shortest are merged."""
    several = len(set(job.files)) > 1
    members = defaultdict(list)
    for row, (file, segment) in enumerate(zip(job.files, job.segments, strict=True)):
        document = None if segment.document == file else segment.document
        members[f"{file}: {document}" if several and document else document or file].append(row)
    others = []
    if len(members) > MAX_DOCUMENTS:
        shortest = sorted(members, key=lambda name: -len(members[name]))[MAX_DOCUMENTS - 1 :]
        rows = np.sort([row for name in shortest for row in members.pop(name)])
        others = [(f"{len(shortest):,} shorter documents", rows)]
    return [(name, np.array(rows)) for name, rows in members.items()] + others


def document_times(
    job: JobToQuote, parts: Sequence[tuple[str, Ints]], found: JobHours
) -> list[DocumentTime]:
    def by_band(rows: Ints) -> dict[str, int]:
        words = np.bincount(job.bands[rows], job.words[rows], len(NAMES))
        return {name: int(own) for name, own in zip(NAMES, words, strict=True) if own}

    return [
        DocumentTime(
            name=name,
            segments=len(rows),
            tokens=job.sentences.tokens[rows].sum(),
            words=job.words[rows].sum(),
            band_words=by_band(rows),
            **total.summary(),
        )
        for (name, rows), total in zip(parts, found.documents, strict=True)
    ]


def translators(
    found: JobHours, shares: TeamShares, labels: Counter[str]
) -> tuple[list[TranslatorTime], list[list[float]]]:
    """Return each person's time, and the correlations between the logs of those times."""
    parts = {name: alone.share(shares[name]) for name, alone in found.alone.items()}
    people = [
        TranslatorTime(
            **part.total().summary(),
            name=name or "Unnamed",
            labels=labels[name],
            share=shares[name],
            alone=TimeEstimate(**found.alone[name].total().summary()),
        )
        for name, part in parts.items()
        if name or len(shares) > 1
    ]
    return people, correlations(found.estimate, [*parts.values()]).tolist() if people else []


def another_hour(estimate: Estimate) -> AnotherHour:
    now, later = (
        TimeEstimate(**each.total().summary()) for each in (estimate, estimate.after(3600))
    )
    narrowing = 1 - (later.high - later.low) / (now.high - now.low)
    worthwhile = narrowing >= _WORTHWHILE and estimate.seconds > 3600
    if estimate.seconds <= 3600:
        text = "Another hour would probably finish the job."
    elif worthwhile:
        text = f"Another hour of timed work would narrow the interval by about {narrowing:.0%}."
    else:
        amount = f"about {narrowing:.0%}" if narrowing >= 0.01 else "under 1%"
        text = f"Another hour of timed work would hardly narrow the interval: by {amount}."
    return AnotherHour(narrowing=narrowing, worthwhile=worthwhile, text=text)


def slowest(job: JobToQuote, model: FittedModel, marginals: Marginals) -> list[ExplainedSegment]:
    """Return the segments that most exceed the job's median rate, in seconds, each once."""
    text, aligner = job.sentences, model.choice.aligner
    if not aligner:
        return []
    median, tokens = marginals.seconds(model.gp.warp)["median"], marginals.tokens[0]
    usual = tokens * np.median(median / tokens)
    first: dict[tuple[str, str], int] = {}
    for row in np.argsort(usual - median, kind="stable").tolist():
        if len(first) == _SLOWEST or median[row] <= usual[row]:
            break
        if text.mt[row]:
            first.setdefault((canonical(text.source[row]), canonical(text.mt[row])), row)
    shown = text.take(rows := list(first.values()))
    found = unmatched_words(aligner, shown.source, shown.mt)
    return [
        ExplainedSegment(
            id=job.ids[row],
            source=text.source[row],
            mt=text.mt[row],
            median=median[row],
            usual=usual[row],
            unmatched=Unmatched(**words),
        )
        for row, words in zip(rows, found, strict=True)
    ]


def segment_times(job: JobToQuote, warp: Warp, marginals: Marginals, places: Ints) -> SegmentTimes:
    """`places` says where in `marginals` to find each input row that has a segment."""
    text = job.sentences
    centre, spread = marginals.centre[0], marginals.spread[0]
    shares = marginals.tokens[0, places] / np.maximum(text.tokens[job.filled], 1)
    texts = {
        "id": job.ids,
        "document": [segment.document for segment in job.segments],
        "source": [segment.source for segment in job.segments],
        "mt": [mt.text if mt else "" for mt in job.mts],
        "tokens": text.tokens.tolist(),
        "words": job.words.tolist(),
    }
    times = marginals.seconds(warp) | {"centre": centre, "spread": spread}
    frame = (
        pd.DataFrame(texts, dtype=object)
        .take(job.filled)
        .assign(**{name: values[places].round(4) for name, values in times.items()})
        .assign(band=np.array(NAMES)[job.bands[job.filled]], share=shares.round(4))
        .set_axis([number for number, row in enumerate(job.rows) if isinstance(row, int)])
        .reindex(range(len(job.rows)))
        .assign(file=[row if isinstance(row, str) else job.files[row] for row in job.rows])
        .astype(object)
    )
    warped = np.linspace((centre - 6 * spread).min(), (centre + 6 * spread).max(), _WARP_POINTS)
    table = {"rates": warp.inverse(warped).tolist(), "warped": warped.tolist()}
    return SegmentTimes(frame.where(frame.notna(), None), table)
