"""A project's task: post-editing, or rating texts on its targets."""

from typing import NamedTuple

from gpal.errors import InputError
from gpal.store.schema import Project
from gpal.targets import RatingTask, Target


class TaskWords(NamedTuple):
    """What pages call a task's people, the text that they are given, their work and its result."""

    person: str
    text: str
    verb: str
    label: str


def task_words(project: Project | None) -> TaskWords:
    if project and project.targets:
        return TaskWords("rater", "text", "rate", "rating")
    return TaskWords("translator", "sentence", "post-edit", "time")


def targets_of(project: Project) -> list[Target]:
    """Return what its people rate. A post-editing project has none."""
    return list(map(Target.from_json, project.targets))


def simulated_targets(project: Project) -> list[Target]:
    """Return its scales or else its first target: a simulation scores only one kind."""
    targets = targets_of(project)
    return [target for target in targets if not target.classes] or targets[:1]


def task_of(project: Project) -> RatingTask | None:
    """Return its texts' columns and its targets, or None for a post-editing project."""
    if not project.targets:
        return None
    return RatingTask(tuple(project.text_columns), tuple(targets_of(project)))


def check_post_editing(project: Project, what: str) -> None:
    """Refuse `what`, such as "A quote", in a rating project."""
    if project.targets:
        raise InputError(
            f"{what} needs a post-editing project, and “{project.name}” is for rating."
        )
