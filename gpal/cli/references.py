"""The commands for a project's translation memories and instructions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gpal.cli import options as o
from gpal.cli import paths
from gpal.cli.terminal import progress_bar, report, warn
from gpal.errors import InputError
from gpal.formats.decoding import decode
from gpal.service.references import memories
from gpal.service.references.instructions import set_instructions
from gpal.service.wording import count


def memory(
    files: Annotated[
        list[Path] | None, Argument(metavar="FILE…", help="TMX files or bilingual tables.")
    ] = None,
    *,
    project: o.ProjectName,
    remove: Annotated[str | None, Option(metavar="NAME", help="Remove this memory.")] = None,
    how: o.FileOptions,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Import translation memories, all or none, or remove one. Then list the project's."""
    if files and remove is not None:
        raise InputError("Give files to import or --remove, not both.")
    database, (found,) = o.open_projects(db, [project])
    if files:
        with progress_bar() as progress:
            warn(memories.import_memories(database, found, how.request(files), progress).warnings)
    elif remove is not None:
        memories.remove(database, found, remove)
    held = memories.list_memories(database, found)
    lines = [f"{each.name}: {count(each.entries, 'entry', 'entries')}" for each in held]
    none = f"“{found.name}” has no translation memory."
    report(as_json, {"memories": [each.model_dump() for each in held]}, *(lines or [none]))


def instructions(
    project: o.ProjectName,
    text: Annotated[str | None, Option("--set", help='The new text; "" removes it.')] = None,
    file: Annotated[Path | None, Option(metavar="FILE", help="A text file that holds it.")] = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Show or replace the instructions that a project's translators and reviewers see."""
    if file and text is not None:
        raise InputError("Give --set or --file, not both.")
    database, (found,) = o.open_projects(db, [project])
    if file:
        text = decode(*paths.load(file)).open().read()
    text = found.instructions if text is None else set_instructions(database, found, text)
    report(as_json, {"instructions": text}, text or f"“{found.name}” has no instructions.")
