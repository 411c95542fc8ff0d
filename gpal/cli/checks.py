"""The commands that check translations and keep a project's glossary."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gpal.cli import options as o
from gpal.cli import paths
from gpal.cli.terminal import report, warn
from gpal.errors import InputError
from gpal.service.checks import CHECKS, reports
from gpal.service.references import glossary as terms


def check(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A table or a CAT file.")] = None,
    project: Annotated[str | None, Option(metavar="P", help="Check its delivered texts.")] = None,
    *,
    how: o.FileOptions,
    glossary: Annotated[Path | None, Option(metavar="FILE", help="With FILE: its terms.")] = None,
    only: Annotated[str | None, Option(metavar="CHECK", help=f"{', '.join(CHECKS)}.")] = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """List the warnings of a project's delivered texts, or of a file's translations."""
    from gpal.service.checks.files import check_file  # loads NumPy

    if file and not project:
        (parsed,), termbase = (
            how.request([file], include_approved=True).read(),
            paths.load(glossary) if glossary else None,
        )
        result, notes = check_file(parsed, **how.languages, glossary=termbase, check=only)
        warn(notes)
    elif project and not (file or glossary or any(how)):
        database, (found,) = o.open_projects(db, [project])
        result = reports.check_project(database, found, check=only)
    else:
        raise InputError("Give either a FILE, with any options for reading it, or --project.")
    report(
        as_json,
        asdict(result),
        *(f"Segment {each.id}, {each.check}: {each.message}" for each in result.warnings),
        f"Segments checked: {result.checked:,}. Warnings: {result.total:,}.",
    )


def glossary(
    project: o.ProjectName,
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE]…", help="Tables or TBX files to add.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Keep only the files' terms.")] = False,
    remove: Annotated[str | None, Option(metavar="TERM", help="Remove a source term.")] = None,
    clear: Annotated[bool, Option("--clear", help="Remove every term.")] = False,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Detected by default.")] = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Add files to a project's glossary, or remove terms. With neither, list the terms."""
    if bool(files) + (remove is not None) + clear > 1 or (replace and not files):
        raise InputError("Give only one of FILE, --remove and --clear. --replace needs a FILE.")
    database, (found,) = o.open_projects(db, [project])
    if files:
        loaded = map(paths.load, files)
        change = terms.import_glossary(database, found, loaded, replace=replace, encoding=encoding)
    elif remove is not None:
        change = terms.remove_named(database, found, remove)
    elif clear:
        change = terms.remove_terms(database, found, None)
    else:
        listed = terms.list_terms(database, found)
        lines = [f"{t.source}\t{t.target}\t{'forbidden' * t.forbidden}\t{t.note}" for t in listed]
        result = {"terms": [term._asdict() for term in listed], "total": len(listed)}
        report(as_json, result, *(lines or ["The glossary is empty."]))
        return
    warn(change.warnings)
    report(as_json, asdict(change), str(change))
