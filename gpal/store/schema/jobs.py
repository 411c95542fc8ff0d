"""The tables of saved jobs, and of large files."""

from sqlalchemy.orm import Mapped, mapped_column

from gpal.store.schema.base import (
    JobState,
    Json,
    Numbered,
    Row,
    child_of,
    now,
)


class Job(Row):
    __tablename__ = "jobs"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int | None] = child_of("projects")
    kind: Mapped[str]
    params: Mapped[Json]
    state: Mapped[JobState] = mapped_column(default="running")
    progress: Mapped[float] = mapped_column(default=0.0)
    message: Mapped[str] = mapped_column(default="")
    #: The kind of error that stopped it.
    error: Mapped[str | None]
    result: Mapped[Json | None]
    created_at: Mapped[float] = now()
    alive_at: Mapped[float] = now()


class Piece(Numbered):
    """The next few megabytes of an imported file, or of a job's files until the job ends."""

    __tablename__ = "pieces"

    file_id: Mapped[int | None] = child_of("files")
    job_id: Mapped[int | None] = child_of("jobs")
    data: Mapped[bytes]


class JobPart(Row):
    """A finished piece of a job's result, such as one curve. It outlasts a cancel."""

    __tablename__ = "job_parts"

    id: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[int] = child_of("jobs")
    value: Mapped[Json]
