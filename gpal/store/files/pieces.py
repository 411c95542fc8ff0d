"""The bytes of uploads and originals. One write would lock SQLite for a second per 100 MB."""

from collections.abc import Iterator
from io import BytesIO

from sqlalchemy import ColumnElement, delete, insert, select

from gpal.store.database import Transaction
from gpal.store.schema import File, Job, Piece

SIZE = 2**22  # bytes


def split(data: bytes) -> Iterator[bytes]:
    return (data[start : start + SIZE] for start in range(0, len(data), SIZE))


def add(
    tx: Transaction, data: bytes, *, file_id: int | None = None, job_id: int | None = None
) -> None:
    tx.execute(insert(Piece), {"file_id": file_id, "job_id": job_id, "data": data})


def original(tx: Transaction, file: File) -> bytes:
    """Return a file as it came."""
    return _joined(tx, Piece.file_id == file.id)


def delete_of_file(tx: Transaction, file_id: int) -> None:
    tx.execute(delete(Piece).where(Piece.file_id == file_id))


def upload(tx: Transaction, job: Job) -> bytes:
    """Return a job's files, end to end."""
    return _joined(tx, Piece.job_id == job.id)


def delete_of_job(tx: Transaction, job_id: int) -> bool:
    """Delete one piece of a job's upload. Return whether there was one."""
    if (found := tx.scalar(select(Piece.id).where(Piece.job_id == job_id).limit(1))) is not None:
        tx.execute(delete(Piece).where(Piece.id == found))
    return found is not None


def _joined(tx: Transaction, wanted: ColumnElement[bool]) -> bytes:
    whole = BytesIO()
    query = select(Piece.data).where(wanted).order_by(Piece.id)
    whole.writelines(tx.scalars(query.execution_options(yield_per=1)))
    return whole.getvalue()
