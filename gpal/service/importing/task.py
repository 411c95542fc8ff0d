"""A project's first import decides its task, and later ones must be for the same task."""

from collections.abc import Sequence
from itertools import product

from gpal.errors import InputError
from gpal.formats import ParsedFile
from gpal.learning.picking.names import default_strategy
from gpal.service.projects.tasks import task_of
from gpal.store import segments
from gpal.store.database import Transaction
from gpal.store.schema import Project
from gpal.targets import RatingTask, Target


def asked_task(
    project: Project | None, texts: Sequence[str], targets: Sequence[Target]
) -> RatingTask | None:
    """Return what to read a file for. What is not named is the project's."""
    if own := project and task_of(project):
        return RatingTask(tuple(texts) or own.text_columns, tuple(targets) or own.targets)
    if bool(texts) != bool(targets):
        lacking = "a target, such as quality=1..5" if texts else "the column of its texts"
        raise InputError(f"A rating project also needs {lacking}.")
    return RatingTask(tuple(texts), tuple(targets)) if texts else None


def check_task(tx: Transaction, project: Project, files: Sequence[ParsedFile]) -> None:
    """Refuse files that were read for another task than the project's, unless it is empty."""
    own = task_of(project)
    for file in files:
        if own and file.task is None:
            raise InputError(f"“{project.name}” is for rating, so {file.name} cannot join it.")
        if file.task and not own and segments.files(tx, project.id):
            raise InputError(
                f"“{project.name}” is a post-editing project. Import texts to rate into a new one."
            )
        if own and file.task and _shape(file.task) != _shape(own):
            raise InputError(
                f"“{project.name}” rates {' and '.join(own.text_columns)} on "
                f"{' '.join(str(each.without_ends()) for each in own.targets)}, and that cannot "
                "change. For other texts or targets, import into a new project."
            )
        for old, new in product(own.targets, file.task.targets) if own and file.task else ():
            if new.name == old.name and new.reverses(old):
                raise InputError(
                    f"“{project.name}” rates on {old}, and {new} is its reverse. Import ratings "
                    "on that scale into a new project."
                )


def adopt_task(project: Project, task: RatingTask) -> None:
    """Make it a rating project. One that is already takes only the ends that are newly named."""
    if own := task_of(project):
        named = {each.name: each for each in task.targets if each != each.without_ends()}
        project.targets = [named.get(each.name, each).to_json() for each in own.targets]
    else:
        project.targets = [target.to_json() for target in task.targets]
        project.text_columns = list(task.text_columns)
        project.strategy, project.model = default_strategy(task.targets), {}


def _shape(task: RatingTask) -> tuple[int, set[Target]]:
    return len(task.text_columns), {target.without_ends() for target in task.targets}
