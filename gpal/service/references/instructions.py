"""What the client asks of everybody who works on a project."""

from gpal.errors import InputError, check_unchanged
from gpal.formats.decoding import storable
from gpal.service import projects
from gpal.store.database import Database
from gpal.store.schema import Project

MAX_LENGTH = 20_000


def checked_instructions(text: str) -> str:
    """Return the text as it is stored."""
    text = "\n".join(storable(text).strip().splitlines())
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"The instructions have {len(text):,} characters; the limit is {MAX_LENGTH:,}."
        )
    return text


def set_instructions(db: Database, project: Project, text: str, seen: str | None = None) -> str:
    """Replace the instructions, and return them as stored. An empty text removes them."""
    text = checked_instructions(text)
    with db.write(project.id) as tx:
        project = projects.lock(tx, project.id)
        check_unchanged(seen, project.instructions, text)
        project.instructions = text
    return text
