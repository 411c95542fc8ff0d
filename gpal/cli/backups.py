"""The commands that copy a whole database."""

from typing import Annotated

from typer import Argument, Option

from gpal.cli import options as o
from gpal.cli.outputs import Output, output
from gpal.cli.terminal import report
from gpal.errors import InputError
from gpal.service import Database, backups
from gpal.service.projects import list_projects


def backup(
    file: Annotated[
        Output | None, Argument(metavar="FILE", parser=Output, help="A new file to write.")
    ] = None,
    out: Annotated[Output | None, output("FILE", "The same as FILE.")] = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Copy the whole database into one verified SQLite file, while people go on working."""
    target = file or out
    if target is None or (file and out):
        raise InputError("Name the one file to write: gpal backup FILE.")
    backups.back_up(Database(db, create=False), target.path)
    report(as_json, {"file": str(target)}, f"Wrote {target}.")


def restore(
    file: o.FileArgument,
    replace: Annotated[
        bool, Option("--replace", help="Replace a database that has projects, and keep it aside.")
    ] = False,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Copy a backup, or any SQLite database of gpal's, into an SQLite or PostgreSQL one."""
    aside = None
    if replace:
        aside = backups.replace(file, db)
    else:
        backups.restore(file, db)
    count = len(list_projects(Database(db, create=False)))
    kept = f" The database that it replaced is kept as {aside}." if aside else ""
    result = {"projects": count, "replaced": aside and str(aside)}
    report(as_json, result, f"Restored {file}. Projects: {count:,}.{kept}")
