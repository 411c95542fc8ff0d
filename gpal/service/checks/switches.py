"""Which checks a project runs."""

from collections.abc import Iterable, Mapping

from gpal.checks import CHECKS, switched_on
from gpal.errors import InputError
from gpal.service.projects.finding import lock
from gpal.service.projects.tasks import check_post_editing
from gpal.store.database import Database
from gpal.store.schema import Project


def switches_of(project: Project) -> dict[str, bool]:
    check_post_editing(project, "A check of translations")
    on = switched_on(project.checks)
    return {name: name in on for name in CHECKS}


def switch(db: Database, project: Project, wanted: Mapping[str, bool]) -> dict[str, bool]:
    """Switch some checks on or off, and return the state of all."""
    check_post_editing(project, "A check of translations")
    require_known(wanted)
    with db.write(project.id) as tx:
        project = lock(tx, project.id)
        states = project.checks | dict(wanted)
        project.checks = {name: on for name, on in states.items() if not on}
    return switches_of(project)


def require_known(names: Iterable[str]) -> None:
    if unknown := [name for name in names if name not in CHECKS]:
        raise InputError(
            f"There is no check “{unknown[0][:60]}”. Choose from: {', '.join(CHECKS)}."
        )
