"""Where the app's files are, in a checkout and in an installed copy."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "_app").is_dir()

#: Holds `app.py`, `pages/` and the migrations in `db/`.
APP_DIR = _PACKAGE / "_app" if _INSTALLED else _PACKAGE.parent
#: Holds the default database.
DATA_DIR = user_data_path("gpal", appauthor=False) if _INSTALLED else APP_DIR / "db"


def make_private(file: Path) -> None:
    """Leave to its owner alone a file that all users may open. A group's file stays shared."""
    with suppress(OSError):  # only its owner may change it
        if (mode := file.stat().st_mode) & 0o007:
            file.chmod(mode & 0o700)
