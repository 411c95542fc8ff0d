"""Quotes keep their hours and prices under the new defaults, and know their files."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_jobs = sa.table(
    "jobs",
    *map(sa.column, ("id", "kind")),
    *(sa.column(name, sa.JSON) for name in ("params", "result")),
)
_parts = sa.table("job_parts", *map(sa.column, ("id", "job_id")), sa.column("value", sa.JSON))
_sent = sa.table("sent_quotes", sa.column("id"), sa.column("terms", sa.JSON))
_projects = sa.table("projects", sa.column("id"), sa.column("terms", sa.JSON))
_ONE_PRICE = dict.fromkeys(("repeats_percent", "exact_percent", "fuzzy_percent"), 100.0)


def upgrade() -> None:
    db = op.get_bind()
    for job in db.execute(_jobs.select().where(_jobs.c.kind == "quote")).all():
        own = _jobs.update().where(_jobs.c.id == job.id)
        db.execute(own.values(params=job.params | {"terms": _as_quoted(job.params["terms"])}))
        if job.result:
            db.execute(own.values(result=job.result | {"files": _files(db, job.id)}))
    for id_, terms in db.execute(_sent.select()).all():
        db.execute(_sent.update().where(_sent.c.id == id_).values(terms=_as_quoted(terms)))
    for id_, terms in db.execute(_projects.select()).all():
        if terms.get("overrun_weight") == 1:  # the old default, which was saved unasked
            terms["overrun_weight"] = None
        db.execute(_projects.update().where(_projects.c.id == id_).values(terms=_priced(terms)))


def _as_quoted(terms: Any) -> Any:
    return {"overrun_weight": 1.0} | _priced(terms)


def _priced(terms: Any) -> Any:
    """Return the terms with any price per word still the price of every word."""
    return terms if terms.get("word_price") is None else _ONE_PRICE | terms


def _files(db: sa.Connection, job_id: int) -> list[str]:
    names: dict[str, None] = {}
    ids = db.scalars(sa.select(_parts.c.id).where(_parts.c.job_id == job_id).order_by(_parts.c.id))
    for id_ in ids.all()[1:]:  # the first is the warp
        block = db.execute(sa.select(_parts.c.value).where(_parts.c.id == id_)).scalar_one()
        names |= dict.fromkeys(block["file"])
    return list(names)
