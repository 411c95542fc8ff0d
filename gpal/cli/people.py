"""The command that merges people."""

from typing import Annotated

from typer import Argument, Option

from gpal.cli import options as o
from gpal.cli.terminal import report
from gpal.errors import InputError
from gpal.service.people import merging


def merge(
    project: o.ProjectName,
    name: Annotated[str | None, Argument(metavar="NAME", help="The name that goes.")] = None,
    into: Annotated[str | None, Option(metavar="NAME", help="The name that stays.")] = None,
    twins: Annotated[
        bool, Option("--twins", help="Merge all names that differ only in case, spacing or form.")
    ] = False,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Make one person of two, keeping all their work. It cannot be undone."""
    database, (found,) = o.open_projects(db, [project])
    if twins and not (name or into):
        done = merging.merge_twins(database, found)
    elif name and into and not twins:
        done = [merging.merge(database, found, name, into)]
    else:
        raise InputError("Give either NAME and --into NAME, or --twins.")
    lines = [
        f"“{each.name}” is merged into “{each.into}”. Labels moved: {each.labels:,}, of which "
        f"summed with one on the same segment: {each.summed:,}."
        for each in done
    ]
    report(as_json, {"merged": [vars(each) for each in done]}, *lines or ["There are no twins."])
