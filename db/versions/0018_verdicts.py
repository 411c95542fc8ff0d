"""A saved simulation's one verdict goes under the name of the score that it judged."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

_jobs = sa.table("jobs", sa.column("id"), sa.column("kind"), sa.column("result", sa.JSON))


def upgrade() -> None:
    db = op.get_bind()
    for id_, _, result in db.execute(_jobs.select().where(_jobs.c.kind == "simulation")).all():
        if result:
            result["series"] = list(map(_by_score, result["series"]))
            db.execute(_jobs.update().where(_jobs.c.id == id_).values(result=result))


def _by_score(series: Any) -> Any:
    verdict, score = series.pop("verdict", None), "accuracy" if series.get("accuracy") else "nlpd"
    return {"verdicts": {score: verdict} if verdict else {}} | series
