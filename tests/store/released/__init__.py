"""Dumps of databases that releases wrote, by schema version. A dump is never changed.

Their sentences are generated and their times synthetic. Each has a JSON file beside it, of what the
release itself read from it.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from gpal.service import Database

FOLDER = Path(__file__).parent
VERSIONS = sorted(path.stem for path in FOLDER.glob("*.sql"))


def open_released(version, folder):
    path = folder / f"released-{version}.sqlite"
    with closing(sqlite3.connect(path)) as raw:
        raw.executescript((FOLDER / f"{version}.sql").read_text(encoding="utf-8"))
    return Database(str(path))
