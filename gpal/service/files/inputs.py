"""The files that a project was given, known by their contents, so that no output replaces one."""

import time
from collections.abc import Iterable
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from gpal.errors import GpalError
from gpal.store import projects as stored
from gpal.store.database import Database
from gpal.store.schema import Project


def remember(db: Database, project: Project, files: Iterable[tuple[str, bytes]]) -> None:
    """Record files that have just been imported. No failure here fails their import."""
    given = {sha256(data).hexdigest(): time.time() for _, data in files}
    with suppress(GpalError), db.write(project.id) as tx:
        if stored.hold(tx, project.id):
            stored.set_setting(tx, _key(project), stored.setting(tx, _key(project)) | given)


def is_input(db: Database, project: Project, path: Path) -> bool:
    """Return whether the file was imported into the project, and has not been written since.

    A later copy is none: the export of a file that nobody has worked on can equal its original.
    """
    with db.glance() as tx:
        imported_at = stored.setting(tx, _key(project))
    with suppress(OSError), path.open("rb") as file:
        at = imported_at.get(file_digest(file, "sha256").hexdigest())
        return at is not None and path.stat().st_mtime <= at
    return False


def _key(project: Project) -> str:
    return f"inputs {project.id}"
