"""A transaction's changes in one round trip to PostgreSQL, where the ORM takes one for each row."""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import CTE, Column, Select, Table, bindparam, insert, inspect, select, update
from sqlalchemy.orm import MANYTOONE, Session

from gpal.store.schema import Row

#: Stands for the id of a row that the same statement adds.
_NEW_ID = object()


class _Write(NamedTuple):
    """The form of one row's INSERT or UPDATE, without its values."""

    table: Table
    is_new: bool
    columns: tuple[str, ...]


def flush_at_once(tx: Session) -> None:
    """Write the added and changed rows, as a transaction's last step. New ids are not read back.

    The parts of one statement run in no set order, which two rows of a table might need. So those,
    like deletions and all that goes to SQLite, are left to the ORM.
    """
    rows = [*tx.dirty, *tx.new]
    tables = {row.__table__ for row in rows}
    if tx.get_bind().dialect.name == "sqlite" or tx.deleted or len(tables) < len(rows):
        tx.flush()
        return
    writes: list[_Write] = []
    values: dict[str, Any] = {}
    for row, changes in _changes(rows).items():
        if changes:
            writes.append(_Write(row.__table__, inspect(row).pending, tuple(sorted(changes))))
            values |= {f"{row.__table__}_{k}": v for k, v in ({"id": row.id} | changes).items()}
    tx.expunge_all()
    if writes:
        writes.sort(key=lambda write: _parents_first().index(write.table))
        unknown = frozenset(key for key, value in values.items() if value is _NEW_ID)
        known = {key: value for key, value in values.items() if key not in unknown}
        tx.connection().execute(_statement(tuple(writes), unknown), known)


def _changes(rows: list[Any]) -> dict[Any, dict[str, Any]]:
    """Return the columns to write for each row, with its relationships as foreign keys."""
    changes: dict[Any, dict[str, Any]] = {row: {} for row in rows}
    for row in rows:
        state = inspect(row)
        changed = state.dict.keys() - state.unmodified
        for column in row.__table__.columns:
            if column.key in changed:
                changes[row][column.key] = state.dict[column.key]
            elif state.pending and (default := column.default):
                changes[row][column.key] = default.arg(None) if default.is_callable else default.arg
    for row in rows:
        state = inspect(row)
        for link in (each for each in state.mapper.relationships if not each.viewonly):
            [(own, other)] = link.local_remote_pairs
            for related in state.attrs[link.key].history.added:
                if link.direction is MANYTOONE:
                    changes[row][own.key] = related and (related.id or _NEW_ID)
                else:
                    changes[related][other.key] = row.id or _NEW_ID
    return changes


@cache
def _parents_first() -> list[Table]:
    return Row.metadata.sorted_tables


@cache
def _statement(writes: tuple[_Write, ...], unknown: frozenset[str]) -> Select[Any]:
    """Return the writes as WITH clauses. Their parameters are named TABLE_COLUMN."""
    parts: dict[Table, CTE] = {}

    def value(column: Column[Any]) -> Any:
        if (name := f"{column.table}_{column.key}") not in unknown:
            return bindparam(name, type_=column.type)
        [key] = column.foreign_keys
        return select(parts[key.column.table].c.id).scalar_subquery()

    for table, is_new, columns in writes:
        write = insert(table) if is_new else update(table).where(table.c.id == value(table.c.id))
        values = {key: value(table.c[key]) for key in columns}
        parts[table] = write.values(values).returning(table.c.id).cte()
    return select(1).add_cte(*parts.values())
