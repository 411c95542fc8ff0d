"""The quotes of schema 0001 with their terms, words, bands and correlations, and no `upload`."""

from collections import Counter
from math import log
from statistics import NormalDist
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_jobs = sa.table(
    "jobs",
    *map(sa.column, ("id", "kind")),
    *(sa.column(name, sa.JSON) for name in ("params", "result")),
)
_parts = sa.table("job_parts", *map(sa.column, ("id", "job_id")), sa.column("value", sa.JSON))
_sent = sa.table("sent_quotes", sa.column("id"), sa.column("quote", sa.JSON))


def upgrade() -> None:
    db = op.get_bind()
    op.drop_column("jobs", "upload")  # only a running job had one, and the upgrade has stopped it
    for job in db.execute(_jobs.select().where(_jobs.c.kind == "quote")).all():
        own = _jobs.update().where(_jobs.c.id == job.id)
        if not job.params.get("terms"):  # the page showed it with these
            db.execute(own.values(params=job.params | {"terms": {"overrun_weight": 3.0}}))
        if job.result and job.result.get("words") is None:
            db.execute(own.values(result=_completed(job.result, _band_rows(db, job.id))))
    for id_, quote in db.execute(_sent.select()).all():
        if quote.get("words") is None:  # its offer is frozen, so nothing reads its words
            db.execute(_sent.update().where(_sent.c.id == id_).values(quote=_completed(quote, [])))


def _band_rows(db: sa.Connection, job_id: int) -> list[tuple[str, str | None, int]]:
    """Put all of a quote's rows in the band MT. Return each segment's file, document and words."""
    segments: dict[tuple[str, ...], tuple[str, str | None, int]] = {}
    ids = db.scalars(sa.select(_parts.c.id).where(_parts.c.job_id == job_id).order_by(_parts.c.id))
    for id_ in ids.all()[1:]:  # the first is the warp
        block = db.execute(sa.select(_parts.c.value).where(_parts.c.id == id_)).scalar_one()
        for column, value in (("band", "MT"), ("share", 1.0)):
            block[column] = [None if words is None else value for words in block["words"]]
        db.execute(_parts.update().where(_parts.c.id == id_).values(value=block))
        columns = (block[name] for name in ("file", "id", "source", "mt", "document", "words"))
        for file, *identity, document, words in zip(*columns, strict=True):
            if words is not None:
                segments.setdefault((file, *identity), (file, document, words))
    return list(segments.values())


def _completed(quote: Any, segments: list[tuple[str, str | None, int]]) -> Any:
    several, words = len({file for file, _, _ in segments}) > 1, Counter[str]()
    for file, document, count in segments:
        words[f"{file}: {document}" if several and document else document or file] += count
    total, documents = words.total(), quote["documents"]
    for document in documents:
        document["words"] = words.pop(document["name"], 0)
    if documents:  # of very many, the shortest were put together in the last
        documents[-1]["words"] += words.total()
    band = {"name": "MT", "words": total, "share": 1.0, "learned": False}
    return quote | {
        "words": total,
        "repeated_words": 0,
        "bands": [band | {name: quote[name] for name in ("segments", "seconds")}],
        "rests_on": next(iter(quote["notes"]), ""),
        "correlations": _correlations(quote),
    }


def _correlations(quote: Any) -> list[list[float]]:
    """Return the one correlation between all pairs of people that gives the total's variance."""

    def deviation(time: Any) -> float:
        spread = log(time["high"] / time["low"]) / 2 / NormalDist().inv_cdf(0.95)
        return float(time["seconds"] * max(spread, 1e-9))

    parts, common = list(map(deviation, quote["translators"])), 0.0
    if len(parts) > 1:
        squares = sum(part**2 for part in parts)
        common = min(max((deviation(quote) ** 2 - squares) / (sum(parts) ** 2 - squares), 0), 1)
    return [[1.0 if i == j else common for j in range(len(parts))] for i in range(len(parts))]
