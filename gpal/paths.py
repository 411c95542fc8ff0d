"""Where the app's files are, in a checkout and in an installed copy."""

from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "_app").is_dir()

#: Holds `app.py`, `pages/` and the migrations in `db/`.
APP_DIR = _PACKAGE / "_app" if _INSTALLED else _PACKAGE.parent
#: Holds the default database.
DATA_DIR = user_data_path("gpal", appauthor=False) if _INSTALLED else APP_DIR / "db"
