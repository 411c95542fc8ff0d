"""The commands that import files into a project, remove them, and export its work."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gpal.cli import options as o
from gpal.cli.outputs import Output, output
from gpal.cli.terminal import progress_bar, report, warn
from gpal.errors import confirmed_by
from gpal.service import Database, exporting
from gpal.service.people import assigning
from gpal.service.projects import address, get_project
from gpal.service.wording import count
from gpal.targets import Target

DryRunOption = Annotated[
    bool, Option("--dry-run", help="Say what it would do, and change nothing.")
]


def import_(
    files: Annotated[list[Path], Argument(metavar="FILE…", help="Documents, tables or CAT files.")],
    project: o.ProjectName,
    *,
    how: o.FileOptions,
    aligned: o.Aligned,
    text: o.RatedTextsOption = None,
    target: o.RatedTargetsOption = None,
    instructions: o.InstructionsOption = None,
    include_approved: o.IncludeApproved = False,
    history: Annotated[
        bool, Option("--history", help="Take only the rows with a time, as past work.")
    ] = False,
    condition: Annotated[
        str | None,
        Option(metavar="ENGINE", help="The engine of this MT. The project's segments gain it."),
    ] = None,
    version_of: Annotated[
        str | None, Option(metavar="NAME", help="The project's file that this one updates.")
    ] = None,
    like: Annotated[
        str | None,
        Option(metavar="PROJECT", help="A new project copies its memory, glossary and prices."),
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Let an update remove most of a file.")] = False,
    dry_run: DryRunOption = False,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Add files to a project or bring them up to date, all or none. Create it if needed."""
    from gpal.service.importing.job import (
        ImportRequest,  # loads NumPy
        import_request,
    )

    given = dict(how.request(files, aligned, include_approved=include_approved))
    given |= {"text_columns": text or [], "targets": list(map(Target.parse, target or ()))}
    given |= {"instructions": instructions, "like": like}
    database = Database(db)
    given |= {"history": history, "engine": condition, "version_of": version_of, "confirmed": yes}
    asked = ImportRequest(**given, project=address(database, project), dry_run=dry_run)
    with progress_bar() as progress, confirmed_by("--yes"):
        result = import_request(database, asked, progress)
    warn(result.warnings)
    warn(f"{question} To go on, add --yes." for question in result.questions if not yes)
    name = project if dry_run else get_project(database, result.project).name
    report(
        as_json,
        result.model_dump(exclude={"project", "warnings", "for_rating"}),
        result.in_words(name, dry_run=dry_run),
        *(str(each) for each in result.changes if each.known),
    )


def remove(
    name: Annotated[str, Argument(metavar="NAME", help="The imported file's name.")],
    project: o.ProjectName,
    yes: Annotated[bool, Option("--yes", help="Delete people's work on it too.")] = False,
    dry_run: DryRunOption = False,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Remove an imported file from a project, with its segments and their times."""
    from gpal.service import importing  # loads NumPy

    database, (found,) = o.open_projects(db, [project])
    if dry_run:
        result = importing.preview_removal(database, found, name)
        warn(filter(None, [result.warning]))
    else:
        with confirmed_by("--yes"):
            result = importing.remove(database, found, name, confirmed=yes)
    report(
        as_json,
        result.model_dump(),
        f"{'Would remove' if dry_run else 'Removed'} {', '.join(result.files)} from "
        f"“{found.name}”: {count(result.segments, 'segment')}, "
        f"{result.finished:,} of them finished.",
        *([f"MTs that go: {result.mts:,}."] if result.mts else []),
    )


def assign(
    name: Annotated[str, Argument(metavar="NAME", help="The imported file's name.")],
    project: o.ProjectName,
    to: Annotated[
        str | None, Option(metavar="PERSON", help="An invited translator. By default, everyone.")
    ] = None,
    db: o.Db = None,
) -> None:
    """Assign a file to a translator, who gets it first and in order. Others get their skips."""
    database, (found,) = o.open_projects(db, [project])
    report(False, {}, assigning.assign(database, found, name, to))


def export(
    project: o.ProjectName,
    out: Annotated[Output, output("FILE", "Its extension gives the format.")],
    labelled: Annotated[bool, Option("--labelled", help="Leave out unfinished segments.")] = False,
    file: Annotated[
        str | None, Option(metavar="NAME", help="Which of several imported files to write into.")
    ] = None,
    original: Annotated[
        bool, Option("--original", help="The client's own table, with its target column filled in.")
    ] = False,
    dry_run: DryRunOption = False,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Write a project's post-edits and times, or its ratings, to a file."""
    database, (found,) = o.open_projects(db, [project])
    result = exporting.export(
        database, found, out.suffix, labelled=labelled, file=file, original=original
    )
    warn(result.warnings)
    if not dry_run:
        out.write(result.data)
    counts = ("segments", "unfinished", "unreviewed", "returned")
    reviews = f"{result.unreviewed:,} unreviewed and {result.returned:,} sent back"
    noun, state = ("text", "unrated") if found.targets else ("segment", f"unfinished, {reviews}")
    report(
        as_json,
        {name: getattr(result, name) for name in counts} | {"warnings": result.warnings},
        f"{'Would write' if dry_run else 'Wrote'} {out}. {result.unfinished:,} of "
        f"{count(result.segments, noun)} {state}.",
    )
