"""A project's task: post-editing, or rating texts on its targets."""

from gpal.errors import InputError
from gpal.store.schema import Project
from gpal.targets import Target


def targets_of(project: Project) -> list[Target]:
    """Return what its people rate. A post-editing project has none."""
    return list(map(Target.from_json, project.targets))


def check_post_editing(project: Project, what: str) -> None:
    """Refuse `what`, such as "A quote", in a rating project."""
    if project.targets:
        raise InputError(
            f"{what} needs a post-editing project, and “{project.name}” is for rating."
        )
