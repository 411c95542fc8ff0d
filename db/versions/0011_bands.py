"""Each label's band, conditions for compared times alone, and tokens without markup.

A segment's `best_match` is filled by the trainer, when it next steps the project.
"""

import sqlalchemy as sa
from alembic import op

from gpal.text.tokens import count_tokens, tokenize

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("segments", sa.Column("best_match", sa.Integer()))
    op.add_column("labels", sa.Column("band", sa.Integer(), nullable=False, server_default="3"))
    op.execute("""
        UPDATE labels SET condition = NULL WHERE condition IS NOT NULL AND EXISTS (
            SELECT 1 FROM edits JOIN claims ON claims.id = edits.claim_id
            WHERE claims.condition IS NULL
                AND edits.id = (SELECT MIN(id) FROM edits WHERE label_id = labels.id))""")
    _fill_bands()
    _count_tokens(op.get_bind())
    op.execute("UPDATE projects SET revision = revision + 1")  # so that the trainer looks again


def _fill_bands() -> None:
    """The bands are repeats, 100%, fuzzy, MT and no MT, from 0."""
    op.execute("""
        UPDATE labels SET band = banded.band FROM (
            SELECT labels.id, CASE
                WHEN started_from = 'repeat' OR labels.segment_id != FIRST_VALUE(labels.segment_id)
                    OVER (
                        PARTITION BY labels.project_id, person_id, source_hash, condition,
                            CASE WHEN person_id IS NULL THEN mts.text END
                        ORDER BY labels."order" IS NULL, labels."order", labels.id
                    ) THEN 0
                WHEN mt_id IS NOT NULL AND segments.match >= 100 THEN 1
                WHEN mt_id IS NOT NULL AND segments.match >= 50 THEN 2
                WHEN started_from = 'memory' AND (labels.project_id, segments.source) IN (
                    SELECT project_id, source FROM memories
                    JOIN memory_entries ON memory_id = memories.id) THEN 1
                WHEN started_from = 'memory' THEN 2
                WHEN mt_id IS NULL THEN 4
                ELSE 3 END AS band
            FROM labels JOIN segments ON segments.id = labels.segment_id
            LEFT JOIN mts ON mts.id = mt_id
        ) AS banded
        WHERE banded.id = labels.id AND banded.band != 3""")


def _count_tokens(db: sa.Connection) -> None:
    """Count the texts with markup again, unless their file gave the count, and flag their times."""
    texts = {
        "mts": "SELECT id, text, tokens FROM mts",
        "segments": """
            SELECT segments.id, COALESCE(text, source), segments.tokens FROM segments
            LEFT JOIN mts ON segment_id = segments.id AND rank = 0""",
    }
    for table, query in texts.items():
        changed = [
            {"id": id_, "tokens": count}
            for id_, text, tokens in db.execute(sa.text(query))
            if (count := count_tokens(text)) != tokens and tokens == len(tokenize(text))
        ]
        if changed:
            db.execute(sa.text(f"UPDATE {table} SET tokens = :tokens WHERE id = :id"), changed)
    if changed:  # segments, whose projects' feature statistics must be taken again
        renew = """
            UPDATE projects SET pool_version = pool_version + 1
            WHERE id = (SELECT project_id FROM segments WHERE id = :id)"""
        db.execute(sa.text(renew), changed)
    times = sa.text("""
        SELECT labels.id, seconds, flag, mts.tokens, source FROM labels
        JOIN segments ON segments.id = labels.segment_id
        LEFT JOIN mts ON mts.id = mt_id""")
    for id_, seconds, flag, tokens, source in db.execute(times).all():
        count = count_tokens(source) if tokens is None else tokens
        is_long = seconds > max(300, 30 * count)
        if (new := "no-tokens" if count == 0 else "too-long" if is_long else flag) != flag:
            change = sa.text("UPDATE labels SET flag = :flag WHERE id = :id")
            db.execute(change, {"id": id_, "flag": new})
