"""What XLIFF 1.2 says about a unit, as it is specified. The tools' dialects build on this."""

import re
from collections.abc import Mapping

from gpal.errors import InputError
from gpal.formats.cat.inline.codes import CodeSyntax
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.segments import (
    PLAIN,
    AttributeChanges,
    EditingTime,
    TargetState,
    limit_of,
    percent_of,
)
from gpal.formats.cat.stream import Node
from gpal.formats.tables.table import excerpt

YES = ("true", "1", "yes", "locked")
#: The `state-qualifier` of a text that was sent back. The standard ones each name a reason.
REJECTED = "x-rejected"

# An origin is free text, so MT is known by its usual names.
_MACHINE = re.compile(r"(?i)(?<![a-z])n?mt(?![a-z])|machine|deepl|google|microsoft|modernmt")
_UNCONFIRMED = re.compile(rf"{_MACHINE.pattern}|^new|needs-|fuzzy|suggestion|draft")
STATE_NAMES = {
    TargetState.NEW: "needs-translation",
    TargetState.REJECTED: "needs-review-translation",
    TargetState.TRANSLATED: "translated",
    TargetState.APPROVED: "signed-off",
}


class Dialect:
    """Plain XLIFF 1.2. `prefix` is that of a tool's namespace; `mid` names a unit's segment."""

    def __init__(self, document: XmlFile, prefix: str) -> None:
        self._document = document
        self._prefix = prefix

    def define(self, tag: Node) -> None:
        """Take in an inline code that the file's header defines."""

    def locked(self, unit: Node, mid: str = "") -> bool:
        return self._get(unit, "locked").lower() in YES

    def syntax(self, unit: Node) -> CodeSyntax:
        return PLAIN

    def state(self, unit: Node, mid: str, target: Node | None) -> TargetState:
        own, specified = self._own_state(unit, mid), _state(unit, target)
        return specified if own is TargetState.DRAFT and specified < own else own or specified

    def shares_state(self, unit: Node, mid: str) -> bool:
        return True

    def mark(self, unit: Node, mid: str, state: TargetState, is_changed: bool) -> AttributeChanges:
        """Yield the changes that give a segment this state, and drop a changed text's origin."""
        (target, *_), name = unit.children("target"), STATE_NAMES.get(state)
        is_own = self._own_state(unit, mid) is not None
        if name and (target.get("state") or not is_own):
            yield target, {"state": name}
        if state is TargetState.REJECTED and not is_own:
            yield target, {"state-qualifier": REJECTED}
        elif is_changed or re.search("(?i)suggestion|reject", target.get("state-qualifier")):
            yield target, {"state-qualifier": None}
        if state is TargetState.APPROVED and not is_own:
            yield unit, {"approved": "yes"}
        elif state is not TargetState.APPROVED and unit.get("approved") == "yes":
            yield unit, {"approved": "no"}

    def timing(self, unit: Node) -> EditingTime | None:
        return None

    def comments(self, unit: Node) -> list[str]:
        """Return the tool's own comments on a whole unit."""
        return []

    def comment(self, marker: Node) -> str:
        """Return the comment that an inline element carries, if any."""
        return marker.get("comment")

    def limit(self, unit: Node, sizes: Mapping[str, str]) -> int | None:
        # With no size-unit, a width is in pixels.
        return limit_of(sizes.get("maxwidth", "")) if sizes.get("size-unit") == "char" else None

    def match(self, unit: Node, mid: str, target: Node | None) -> float | None:
        """Return the percentage of the translation-memory match that the target came from."""
        whole = unit.child("target")
        qualifier = whole.get("state-qualifier") if whole else ""
        if target is None or qualifier in ("mt-suggestion", "leveraged-mt"):
            return None
        used: list[float] = []
        others: list[float] = []
        for offer in unit.children("alt-trans"):
            percent = percent_of(offer.get("match-quality"))
            if percent and offer.get("mid") in ("", mid) and not _is_machine(offer):
                texts = [each.text().strip() for each in offer.children("target")]
                (used if target.text().strip() in texts else others).append(percent)
        if qualifier == "exact-match":
            return max([100.0, *used])
        from_memory = qualifier in ("fuzzy-match", "leveraged-tm")
        return max(used or (others if from_memory else []), default=None)

    def _get(self, node: Node, attribute: str) -> str:
        return node.get(self._prefix + attribute)

    def _own_state(self, unit: Node, mid: str) -> TargetState | None:
        """Return the state that the tool goes by, in place of the standard one."""
        return None

    def _milliseconds(self, node: Node, text: str) -> float:
        if not re.fullmatch(r"([0-9]{1,15}(\.[0-9]+)?)?", text):
            raise InputError(
                f"{self._document.where(node)}: the editing time {excerpt(text)} is not a number "
                "of milliseconds."
            )
        return float(text or 0)


def _state(unit: Node, target: Node | None) -> TargetState:
    whole = unit.child("target")
    state, qualifier = (whole.get(name) if whole else "" for name in ("state", "state-qualifier"))
    if unit.get("approved") == "yes" or state in ("signed-off", "final"):
        return TargetState.APPROVED
    if "reject" in (state + qualifier).lower():
        return TargetState.REJECTED
    if state == "translated":
        return TargetState.TRANSLATED
    if target is None or state in ("new", "needs-translation"):
        return TargetState.NEW
    offers = (offer for offer in unit.children("alt-trans") if _is_machine(offer))
    is_mt = any(each.text() == target.text() for mt in offers for each in mt.children("target"))
    is_draft = is_mt or _UNCONFIRMED.search(f"{state} {qualifier}") or unit.get("approved") == "no"
    return TargetState.DRAFT if is_draft else TargetState.UNMARKED


def _is_machine(offer: Node) -> bool:
    qualifiers = (target.get("state-qualifier") for target in offer.children("target"))
    return bool(_MACHINE.search(" ".join([offer.get("origin"), offer.get("tool-id"), *qualifiers])))
