"""The ways of choosing sentences, for menus and help texts: importing this loads no numerics."""

from collections.abc import Sequence

from gpal.errors import InputError
from gpal.targets import Target

UNCERTAINTY = "uncertainty"
VARIANCE_REDUCTION = "variance-reduction"
MARGIN = "margin"
PER_SECOND = "per-second"
RANDOM = "random"
DOCUMENT_ORDER = "document-order"
TOTAL = "total"

STRATEGIES = {
    UNCERTAINTY: "The sentence that the model is least sure about.",
    VARIANCE_REDUCTION: "The sentence that would teach the model most about all the others.",
    MARGIN: "A sentence that lies between two classes, and would teach much about the others.",
    PER_SECOND: "The sentence that would teach the model most for the time it takes to edit.",
    TOTAL: "A weighted random sentence, spread through the job, for quoting its total.",
    "observed-variance": "The sentence with the widest range of likely labels.",
    RANDOM: "Any sentence, at random. The baseline for the others.",
    DOCUMENT_ORDER: "The next sentence in the file.",
}


def strategies_for(targets: Sequence[Target]) -> dict[str, str]:
    """Return the strategies that suit these targets. No targets means editing times."""
    return {name: about for name, about in STRATEGIES.items() if not _lacking(name, targets)}


def default_strategy(targets: Sequence[Target]) -> str:
    if not targets:
        return UNCERTAINTY
    return MARGIN if all(target.classes for target in targets) else VARIANCE_REDUCTION


def reads_labels(strategy: str) -> bool:
    """Return whether a new label can overturn its picks, so that they should not be made early."""
    return strategy == MARGIN


def check_strategy(name: str, targets: Sequence[Target] | None = None) -> None:
    """Refuse an unknown name and, if the targets are given, a strategy that does not suit them."""
    choices = ", ".join(STRATEGIES if targets is None else strategies_for(targets))
    if not isinstance(name, str) or name not in STRATEGIES:
        raise InputError(f"There is no strategy called {name!r}. Choose from: {choices}.")
    if targets is not None and (lacking := _lacking(name, targets)):
        raise InputError(f"The strategy {name} needs {lacking}. Choose from: {choices}.")


def _lacking(name: str, targets: Sequence[Target]) -> str | None:
    if name == MARGIN and not any(len(target.classes) > 1 for target in targets):
        return "a target with two classes or more"
    return "editing times as its target" if targets and name in (PER_SECOND, TOTAL) else None
