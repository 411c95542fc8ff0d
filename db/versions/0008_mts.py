"""MTs in a table of their own, past work outside the job's order, and no staged imports."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from gpal.names import name_key
from gpal.text.tokens import count_tokens

revision = "0008"
down_revision = "0007"

#: Plus its id, the position of a segment outside the job.
_OUTSIDE = -(2**31) + 1000


def upgrade() -> None:
    db = op.get_bind()
    tables = sa.MetaData()
    tables.reflect(db)
    for stage in db.execute(sa.text("SELECT * FROM projects WHERE kind = 'stage'")).all():
        if stage.state == "committed" and _has_project(db, stage.target_id):
            _settle(db, tables.tables, stage.id, stage.target_id)
    # What is left of a stage is deleted at the next import, or as the trainer starts.
    op.execute("UPDATE projects SET kind = 'hidden', alive_at = 0 WHERE kind = 'stage'")
    op.drop_table("segment_changes")
    for column in ("target_id", "size", "state"):
        op.drop_column("projects", column)

    op.execute("""
        INSERT INTO pieces (file_id, data) SELECT id, original FROM files
        WHERE original IS NOT NULL""")
    op.drop_column("files", "original")
    _move_mts(db, tables.tables["segments"])

    op.execute(f"UPDATE segments SET position = {_OUTSIDE} + id WHERE history AND position >= 0")
    op.execute("""
        UPDATE segments SET position = job.number
        FROM (
            SELECT id, ROW_NUMBER() OVER (PARTITION BY project_id ORDER BY position) - 1 AS number
            FROM segments WHERE position >= 0
        ) AS job
        WHERE job.id = segments.id AND position != job.number""")


def _move_mts(db: sa.Connection, segments: sa.Table) -> None:
    mts = op.create_table(
        "mts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("segment_id", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer()),
        sa.Column("engine", sa.Text()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("tree", sa.Text()),
        sa.ForeignKeyConstraint(
            ["segment_id"], ["segments.id"], name=op.f("fk_mts_segment_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mts")),
        sa.UniqueConstraint("segment_id", "rank", name=op.f("uq_mts_segment_id_rank")),
        sqlite_autoincrement=True,
    )
    op.execute("""
        INSERT INTO mts (segment_id, rank, engine, text, tokens, tree)
        SELECT id, 0, condition, mt, tokens, mt_tree FROM segments WHERE mt != '' ORDER BY id""")
    several = sa.select(segments.c.id, segments.c.mt, segments.c.tokens, segments.c.other_mts)
    others = [
        {"segment_id": id_, "rank": rank, "engine": None if engine == "mt" else engine}
        | {"text": text, "tokens": tokens if text == mt else count_tokens(text)}
        for id_, mt, tokens, texts in db.execute(several.where(segments.c.other_mts.is_not(None)))
        for rank, (engine, text) in enumerate((texts or {}).items(), int(bool(mt)))
    ]
    if others:
        db.execute(mts.insert(), others)
    for table in ("claims", "labels"):
        with op.batch_alter_table(table) as altered:
            altered.add_column(sa.Column("mt_id", sa.Integer()))
            altered.create_foreign_key(
                op.f(f"fk_{table}_mt_id"), "mts", ["mt_id"], ["id"], ondelete="SET NULL"
            )
        op.execute(f"""
            UPDATE {table} SET mt_id = COALESCE(
                (SELECT MAX(id) FROM mts WHERE segment_id = {table}.segment_id
                    AND COALESCE(engine, 'mt') = {table}.condition),
                (SELECT id FROM mts WHERE segment_id = {table}.segment_id AND rank = 0))
            WHERE COALESCE(condition, '') != 'scratch'""")
        op.create_index(f"ix_{table}_mt_id", table, ["mt_id"])
    for column in ("mt", "condition", "other_mts", "mt_tree"):
        op.drop_column("segments", column)


def _has_project(db: sa.Connection, id_: int) -> bool:
    return db.scalar(sa.text("SELECT id FROM projects WHERE id = :id"), {"id": id_}) is not None


def _withdraw(db: sa.Connection, segment: int) -> None:
    for statement in (
        "UPDATE segments SET overlap_left = 0 WHERE id = :id",
        "UPDATE claims SET state = 'released' WHERE segment_id = :id AND state = 'open'",
        "DELETE FROM picks WHERE segment_id = :id AND queued",
    ):
        db.execute(sa.text(statement), {"id": segment})


def _settle(db: sa.Connection, tables: Any, stage: int, project: int) -> None:
    """Finish an import or a removal that had committed, and was stopped as its rows moved."""
    segments, changes, people = (tables[n] for n in ("segments", "segment_changes", "people"))
    labels, reviews, files = (tables[n] for n in ("labels", "reviews", "files"))
    for change in db.execute(changes.select().where(changes.c.stage_id == stage)).all():
        own = segments.c.id == change.segment_id
        if old := db.execute(segments.select().where(own)).first():
            values = {"position": change.position, **(change.details or {})}
            if change.state and old.state != "done":
                values["state"] = change.state
            if patch := values.pop("other_mts", None):  # an MT that may be in use stays
                values["other_mts"] = {n: t for n, t in patch.items() if t} | (old.other_mts or {})
            db.execute(segments.update().where(own).values(values))
            if change.state == "withdrawn":
                _withdraw(db, change.segment_id)
    db.execute(segments.update().where(segments.c.project_id == stage).values(project_id=project))
    every = db.execute(people.select().where(people.c.project_id.in_([stage, project]))).all()
    known = {name_key(each.name): each.id for each in every if each.project_id == project}
    for person in (each for each in every if each.project_id == stage):
        if (same := known.get(name_key(person.name))) is None:
            db.execute(people.update().where(people.c.id == person.id).values(project_id=project))
            continue
        done = sa.select(labels.c.segment_id).where(labels.c.person_id == same).correlate(None)
        theirs = labels.c.person_id == person.id, labels.c.segment_id.not_in(done)
        db.execute(labels.update().where(*theirs).values(person_id=same))
        for column in reviews.c["person_id", "translator_id"]:
            db.execute(reviews.update().where(column == person.id).values({column: same}))
    left = sa.select(people.c.id).where(people.c.project_id == stage)
    moved = labels.c.project_id == stage, sa.func.coalesce(labels.c.person_id, 0).not_in(left)
    db.execute(labels.update().where(*moved).values(project_id=project))
    db.execute(reviews.update().where(reviews.c.project_id == stage).values(project_id=project))
    # The stage's own files are those that it removes.
    removed = segments.c.file_id.in_(sa.select(files.c.id).where(files.c.project_id == stage))
    gone, edits = sa.select(segments.c.id).where(removed), tables["edits"]
    # SQLite does not cascade during a migration.
    of_gone = sa.select(labels.c.id).where(labels.c.segment_id.in_(gone))
    db.execute(edits.delete().where(edits.c.label_id.in_(of_gone)))
    for name in ("reviews", "labels", "claims", "picks", "questions", "dismissals"):
        db.execute(tables[name].delete().where(tables[name].c.segment_id.in_(gone)))
    db.execute(segments.delete().where(removed))
    version = tables["projects"].c.pool_version
    db.execute(version.table.update().values({version: version + 1}).filter_by(id=project))
