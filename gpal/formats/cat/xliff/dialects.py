"""What Trados, memoQ and Phrase add to XLIFF 1.2: locks, statuses, times and inline codes."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from gpal.formats.cat.inline.codes import JOIN, LOCK_UNIT, CodeRole, CodeSyntax
from gpal.formats.cat.markup import XmlFile
from gpal.formats.cat.segments import (
    AttributeChanges,
    EditingTime,
    TargetState,
    limit_of,
    note_of,
    percent_of,
)
from gpal.formats.cat.stream import Node
from gpal.formats.cat.xliff.standard import YES, Dialect


class TradosDialect(Dialect):
    _ROLES = (
        ("bpt", CodeRole.OPENS),
        ("ept", CodeRole.CLOSES),
        ("ph", CodeRole.ALONE),
        ("st", CodeRole.ALONE),
    )
    _MEMORIES = ("tm", "auto-propagated", "auto-aligned", "document-match")
    _STATES: ClassVar = {
        TargetState.REJECTED: "RejectedTranslation",
        TargetState.TRANSLATED: "Translated",
        TargetState.APPROVED: "ApprovedTranslation",
    }

    def __init__(self, document: XmlFile, prefix: str) -> None:
        super().__init__(document, prefix)
        self._natives: dict[tuple[CodeRole, str], str] = {}
        self._unit: Node | None = None
        self._definitions: dict[str, Node] = {}
        self._locked: dict[str, str] = {}
        self._comments: dict[str, str] = {}
        # Either may stand after the unit that refers to it, so they take a pass of their own.
        wanted = {"trans-unit": "xid", "cmt-def": "cmt-def"}
        names = [name for name, sign in wanted.items() if document.mentions(sign)]
        for node in document.units(*names) if names else ():
            if node.name == "cmt-def":
                texts = (each.text() for each in node.under("Comments", "Comment"))
                self._comments[node.get("id")] = note_of(texts) or ""
            elif node.get("id").startswith(LOCK_UNIT) or self._get(node, "locktype"):
                source = node.child("source")
                self._locked[node.get("id")] = source.text() if source else ""

    def define(self, tag: Node) -> None:
        for name, role in self._ROLES:
            for code in tag.under(name):
                self._natives[role, tag.get("id")] = code.text()

    def locked(self, unit: Node, mid: str = "") -> bool:
        definition = self._definition(unit, mid)
        return definition is not None and definition.get("locked").lower() in YES

    def syntax(self, unit: Node) -> CodeSyntax:
        return CodeSyntax(self._natives, locked=self._locked)

    def shares_state(self, unit: Node, mid: str) -> bool:
        return self._definition(unit, mid) is None

    def mark(self, unit: Node, mid: str, state: TargetState, is_changed: bool) -> AttributeChanges:
        if not (definition := self._definition(unit, mid)):
            yield from super().mark(unit, mid, state, is_changed)
            return
        yield definition, {"conf": self._STATES[state]}
        if is_changed:
            gone = dict.fromkeys(("origin-system", "percent", "text-match", "struct-match"))
            yield definition, {"origin": "interactive", **gone}

    def comments(self, unit: Node) -> list[str]:
        return [self._comments.get(each.get("id"), "") for each in unit.under("cmt")]

    def comment(self, marker: Node) -> str:
        return self._comments.get(self._get(marker, "cid"), "")

    def match(self, unit: Node, mid: str, target: Node | None) -> float | None:
        origin = self._definition(unit, mid)
        # Editing a segment moves its origin one step down.
        while origin and origin.get("origin") in ("interactive", "auto-propagated"):
            if not (earlier := origin.under("prev-origin")):
                break
            origin = earlier[0]
        if origin and origin.get("origin") in self._MEMORIES:
            return percent_of(origin.get("percent"))
        return None

    def _own_state(self, unit: Node, mid: str) -> TargetState | None:
        if not (definition := self._definition(unit, mid)):
            return None
        conf = definition.get("conf").replace("SignOff", "Translation")
        for state, name in self._STATES.items():
            if conf == name:
                return state
        is_new = definition.get("origin") in ("source", "not-translated")
        return TargetState.NEW if is_new else TargetState.DRAFT

    def _definition(self, unit: Node, mid: str) -> Node | None:
        if unit is not self._unit:
            self._unit = unit
            self._definitions = {each.get("id"): each for each in unit.under("seg-defs", "seg")}
        # The halves of a split segment are "3 a" and "3 b", with the space escaped in a marker.
        return self._definitions.get(mid) or self._definitions.get(mid.replace("_x0020_", " "))


class MemoQDialect(Dialect):
    #: The first name of each state is the one to write.
    _STATES: ClassVar = {
        "NotStarted": TargetState.NEW,
        "Rejected": TargetState.REJECTED,
        "ManuallyConfirmed": TargetState.TRANSLATED,
        "Confirmed": TargetState.TRANSLATED,
        "Reviewer1Confirmed": TargetState.APPROVED,
        "Reviewer2Confirmed": TargetState.APPROVED,
        "Proofread": TargetState.APPROVED,
    }

    def _own_state(self, unit: Node, mid: str) -> TargetState | None:
        status = self._get(unit, "status")
        return self._STATES.get(status, TargetState.DRAFT) if status else None

    def mark(self, unit: Node, mid: str, state: TargetState, is_changed: bool) -> AttributeChanges:
        yield from super().mark(unit, mid, state, is_changed)
        names = (name for name, each in self._STATES.items() if each is state)
        if self._get(unit, "status"):
            yield unit, {f"{self._prefix}status": next(names, "PartiallyEdited")}
        if is_changed:
            yield unit, {f"{self._prefix}percent": None}

    def comments(self, unit: Node) -> list[str]:
        comments = unit.under("comments", "comment")
        return [each.text() for each in comments if each.get("deleted") != "true"]

    def limit(self, unit: Node, sizes: Mapping[str, str]) -> int | None:
        return limit_of(self._get(unit, "maxlengthchars")) or super().limit(unit, sizes)

    def match(self, unit: Node, mid: str, target: Node | None) -> float | None:
        inserted = unit.under("insertedmatch")[:1]
        if self._get(unit, "status") == "MachineTranslated" or any(
            each.get("matchtype") == "1" or each.get("source").startswith("MT /")
            for each in inserted
        ):
            return None
        rates = [self._get(unit, "percent"), *(each.get("matchrate") for each in inserted)]
        return next(filter(None, map(percent_of, rates)), None)

    def timing(self, unit: Node) -> EditingTime | None:
        commits = [
            (commit.get("username") or self._get(commit, "username"), milliseconds)
            for commit in unit.under("commitinfos", "commitinfo") + unit.under("commitinfo")
            if (
                milliseconds := self._milliseconds(
                    commit, commit.get("editingtime") or self._get(commit, "editingtime")
                )
            )
        ]
        if not commits:
            return None
        # Whoever comes after the first person is reviewing, not post-editing.
        person = commits[0][0]
        drafts = unit.under("insertedmatch", "target") + [
            target
            for version in unit.under("minorversions", "historical-unit")
            if self._get(version, "status") in ("MachineTranslated", "PreTranslated")
            for target in version.under("target")
        ]
        return EditingTime(
            sum(milliseconds for name, milliseconds in commits if name == person) / 1000,
            next((draft for draft in drafts if draft.text().strip()), None),
            person or self._get(unit, "translatorcommitusername") or None,
        )


class PhraseDialect(Dialect):
    # {1}, {1>bold<1}, {b>bold<b}, and {j} where segments were joined.
    _CODE = re.compile(
        r"\{(?P<alone>\d+|j)\}|\{(?P<opens>\d+|[biu_^]{1,5})>|<(?P<closes>\d+|[biu_^]{1,5})\}"
    )

    _OFFERS = (("mt", "machine-trans"), ("tm", "memsource-tm"))

    def __init__(self, document: XmlFile, prefix: str) -> None:
        super().__init__(document, prefix)
        level = self._get(document.root, "level")
        #: The step of the workflow that the file was exported for.
        self._level = int(level) if re.fullmatch("[1-9][0-9]?", level) else 1
        review = max(self._level, 2)  # the first step is translation
        self._steps = {TargetState.APPROVED: review, TargetState.TRANSLATED: self._level}

    @cached_property
    def _users(self) -> dict[str, str]:
        users = self._document.units("user")
        return {user.get("id"): user.get("fullname") or user.get("username") for user in users}

    def syntax(self, unit: Node) -> CodeSyntax:
        natives = {
            (role, mark.get("id")): content.text()
            for mark in unit.under("tunit-metadata", "mark")
            for content in mark.under("content")
            for role in (CodeRole.OPENS, CodeRole.ALONE)
        }
        return CodeSyntax(natives, self._CODE)

    def _own_state(self, unit: Node, mid: str) -> TargetState | None:
        if not (confirmed := self._get(unit, "confirmed")):
            return None
        if confirmed in ("0", "false"):
            is_new = self._get(unit, "trans-origin") in ("", "null")
            return TargetState.NEW if is_new else TargetState.DRAFT
        step = int(confirmed) if re.fullmatch("[0-9]{1,9}", confirmed) else 0
        reached = (state for state, least in self._steps.items() if step >= least)
        return next(reached, TargetState.UNMARKED)

    def mark(self, unit: Node, mid: str, state: TargetState, is_changed: bool) -> AttributeChanges:
        yield from super().mark(unit, mid, state, is_changed)
        values = {"confirmed": str(self._steps.get(state, 0))}
        if is_changed:
            values |= {"score": "0.0", "gross-score": "0.0"}
            # With an editing time, the origin names the offer that the time belongs to.
            values |= {} if unit.under("editing-stats") else {"trans-origin": "null"}
        yield unit, {self._prefix + k: value for k, value in values.items() if self._get(unit, k)}

    def comments(self, unit: Node) -> list[str]:
        return [each.text() for each in unit.under("comment") if each.get("resolved") != "true"]

    def match(self, unit: Node, mid: str, target: Node | None) -> float | None:
        if self._get(unit, "trans-origin").lower() != "tm":
            return None
        return percent_of(self._get(unit, "score") or self._get(unit, "gross-score"), scale=100)

    def timing(self, unit: Node) -> EditingTime | None:
        times = unit.under("editing-stats", "editing-time")
        milliseconds = sum(self._milliseconds(time, time.text().strip()) for time in times)
        # The time of a segment that was left unconfirmed is only part of its time.
        if not milliseconds or self._get(unit, "confirmed") == "0":
            return None
        drafts = {
            offer.get("origin"): target
            for offer in reversed(unit.children("alt-trans"))
            if (target := offer.child("target")) and target.text().strip()
        }
        origin = self._get(unit, "trans-origin").lower()
        used = drafts.get(dict(self._OFFERS).get(origin, ""))
        offered = drafts.get("machine-trans") or next(iter(drafts.values()), None)
        # The time and the offers of a joined segment are those of its first part alone.
        joined = any(JOIN in source.text() for source in unit.children("source"))
        return EditingTime(
            milliseconds / 1000,
            used or offered,
            self._users.get(self._get(unit, "modified-by")) or None,
            post_edited=used is not None and not joined,
        )


_NAMESPACES: dict[str, type[Dialect]] = {
    "http://sdl.com/filetypes/sdlxliff/": TradosDialect,
    "mqxliff": MemoQDialect,
    "http://www.memsource.com/mxlf/": PhraseDialect,
}


def dialect_of(document: XmlFile, file: Node) -> Dialect:
    """Return the dialect by the declared namespaces, since an extension is often changed."""
    for attribute, value in (document.root.attributes | file.attributes).items():
        for namespace, kind in _NAMESPACES.items():
            if attribute.startswith("xmlns:") and value.lower().startswith(namespace):
                return kind(document, attribute.removeprefix("xmlns:") + ":")
    return Dialect(document, "")
