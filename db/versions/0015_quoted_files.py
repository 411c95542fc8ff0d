"""A sent quote names its project's files, in place of a sample of their sources to look for."""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_sent = sa.table("sent_quotes", *map(sa.column, ("id", "project_id")), sa.column("scope", sa.JSON))
_files = sa.table("files", *map(sa.column, ("id", "name")))
_segments = sa.table(
    "segments",
    *map(sa.column, ("project_id", "file_id", "state", "position")),
    sa.column("source_hash", sa.BigInteger),
    sa.column("history", sa.Boolean),
)
_own = _segments.c


def upgrade() -> None:
    db = op.get_bind()
    for id_, project_id, scope in db.execute(_sent.select()).all():
        files: dict[str, int] = {}
        # A quote for the rest of a project has a start, and its files' own names already.
        is_rest = bool(scope["since"])
        for quoted in scope["files"]:
            name, found = quoted["name"], {} if is_rest else _holders(db, project_id, quoted, files)
            if len(found) > 1:
                files |= {each: _size(db, file_id) for each, file_id in found.items()}
            else:
                files[next(iter(found), name)] = quoted["segments"]
            namesake = _in_project(project_id).where(_files.c.name == name).limit(1)
            if not (is_rest or found) and db.execute(namesake).first():
                scope["since"] = scope["quoted_at"]  # that file's earlier work is not this quote's
        scope["files"] = [{"name": name, "segments": size} for name, size in files.items()]
        db.execute(_sent.update().where(_sent.c.id == id_).values(scope=scope))


def _holders(db: sa.Connection, project_id: int, quoted: Any, taken: Any) -> dict[str, int]:
    """Return the ids, by name, of the files in which the last release found a quoted one."""
    sample, held = quoted["source_hashes"], defaultdict(set)
    rows = db.execute(_in_project(project_id).where(_own.source_hash.in_(sample)))
    for file_id, name, source_hash in rows:
        if name not in taken:
            held[file_id, name].add(source_hash)
    wanted, found = set(sample), {}
    while wanted and held:
        best = max(held, key=lambda f: (len(held[f] & wanted), f[1] == quoted["name"], f))
        if 10 * len(held[best] & wanted) < len(sample):
            break
        found[best[1]] = best[0]
        wanted -= held[best]
    enough = 0.5 if quoted["name"] in found else 0.8
    return found if len(wanted) <= (1 - enough) * len(sample) else {}


def _in_project(project_id: int) -> Any:
    query = sa.select(_files.c.id, _files.c.name, _own.source_hash)
    query = query.join_from(_files, _segments, _own.file_id == _files.c.id)
    return query.where(_own.project_id == project_id, _own.state != "withdrawn", ~_own.history)


def _size(db: sa.Connection, file_id: int) -> int:
    query = sa.select(sa.func.count()).where(_own.file_id == file_id, _own.position >= 0)
    return db.scalar(query) or 0
