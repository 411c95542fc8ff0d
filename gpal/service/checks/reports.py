"""The warnings as one list, for the page, the route and the command."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from gpal.checks import CHECKS, CheckWarning
from gpal.service.checks.checker import project_warnings
from gpal.service.checks.switches import require_known
from gpal.service.projects.tasks import check_post_editing
from gpal.store.database import Database
from gpal.store.editing.checks import TargetText
from gpal.store.schema import Project


@dataclass(frozen=True, slots=True)
class ListedWarning:
    #: None in a file.
    segment: int | None
    #: The segment's place in the reading order, from 1, and the `id` that its file gives it.
    number: int
    id: str
    source: str
    target: str
    check: str
    key: str
    message: str


@dataclass(frozen=True)
class WarningList:
    #: How many segments were checked.
    checked: int
    #: How many warnings each check gave, whichever are listed.
    counts: dict[str, int]
    #: How many warnings fit the filter, and the page of them that was asked for.
    total: int
    warnings: list[ListedWarning]


def check_project(
    db: Database,
    project: Project,
    *,
    check: str | None = None,
    dismissed: bool = False,
    offset: int = 0,
    limit: int | None = None,
) -> WarningList:
    """Check a project's delivered texts. With `dismissed`, list those warnings instead."""
    check_post_editing(project, "A check of translations")
    with db.read() as tx:
        found = listed(project_warnings(tx, project.id, dismissed=dismissed), check)
    return replace(found, warnings=found.warnings[offset:][:limit])


def listed(
    found: Iterable[tuple[TargetText, list[CheckWarning]]], check: str | None
) -> WarningList:
    """Count the warnings of some texts, and list those of one `check`, or all."""
    require_known([check] if check else [])
    checked, counts, shown = 0, Counter[str](), list[ListedWarning]()
    for text, warnings in found:
        checked += 1
        place = text.segment, text.position + 1, text.key, text.source, text.target
        for each in warnings:
            counts[each.check] += 1
            if not check or each.check == check:
                shown.append(ListedWarning(*place, each.check, each.key, each.message))
    in_order = {name: counts[name] for name in CHECKS if counts[name]}
    return WarningList(checked, in_order, len(shown), shown)
